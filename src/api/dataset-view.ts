// A dataset's rows under one threshold: what every selection of them has in common, and the report on any.

import { withDictionary } from '../dataset/axis.js';
import { Codebook } from '../dataset/codebook.js';
import { Dataset } from '../dataset/dataset.js';
import type { ScoreFacts } from '../dataset/encode-rows.js';
import type { EncodedRows } from '../dataset/encoded-rows.js';
import { liesInUnitRange } from '../dataset/numbers.js';
import { taskOf } from '../dataset/task.js';
import type { Model } from '../diagnosis/decisions.js';
import type { Chosen, HeldRows } from '../diagnosis/held-rows.js';
import { type Mask, maskOf } from '../diagnosis/mask.js';
import { ScoreOrder } from '../diagnosis/score-order.js';
import { type CellCounter, cellCounterOf } from '../diagnosis/selected-cells.js';
import { AciertoError } from '../errors/error.js';
import { option, say, type Wording } from '../errors/wording.js';
import { fixOptions } from '../options/kept.js';
import type { Options } from '../options/types.js';
import { buildReport } from '../report/build.js';
import { contextOf, type ReportContext } from '../report/context.js';
import { areProbabilities, hasLabels, sumsOf } from '../report/evidence.js';
import { whyNotProbabilities } from '../report/notes.js';
import { statePrevalence, weighedForPrevalence } from '../report/prevalence.js';
import { analyseScores } from '../report/score-analysis.js';
import type { ClassRow, Report } from '../report/types.js';
import { OrderedTally, type Superset } from '../tally/ordered-tally.js';
import { Tally, tallyOf } from '../tally/tally.js';

/** The same counts, to be read under another codebook's options. */
const retold = (tally: Tally, codebook: Codebook): Tally => Object.assign(new Tally(codebook), tally, { codebook });

/** A prevalence is that of all the rows, so they are weighed once. */
function weighed(dataset: Dataset): Dataset {
  const { prevalence } = dataset.codebook.options;
  if (prevalence === undefined) return dataset;
  const [roles, options] = weighedForPrevalence(tallyOf(dataset), prevalence);
  return Dataset.of(roles, new Codebook(options));
}

/** Rows of a single fold have no spread over folds to report. The codebook must be the dataset's alone. */
function withoutLoneFold(dataset: Dataset): Dataset {
  const { columns, codebook, task } = dataset;
  // The dictionary starts with an entry for missing values.
  if (!columns.folds || withDictionary(codebook.engine, columns.folds).dictionary?.length !== 2) return dataset;
  codebook.task = { ...task, folded: false };
  return Dataset.of({ ...columns, folds: undefined }, codebook);
}

const notProbabilities = (facts: ScoreFacts, advice: Wording): AciertoError =>
  new AciertoError(
    'not-probabilities',
    whyNotProbabilities(facts.least, facts.greatest, liesInUnitRange(facts)),
    advice,
  );

/** A default threshold means nothing on such scores. */
export const scoresWithoutLabels = (facts: ScoreFacts): AciertoError =>
  notProbabilities(facts, say`Give a ${option('threshold')}, or if they are logits, set ${option('logits')}.`);

export class DatasetView {
  /** Its threshold is a number or a list, also where that was tuned. */
  readonly context: ReportContext;
  readonly model: Model;
  private knownCounter: CellCounter | undefined;
  private knownProbabilities: boolean | undefined;

  /** `order` is there for binary scores. */
  private constructor(
    private readonly held: HeldRows,
    private readonly counted: Dataset,
    private readonly whole: Tally,
    readonly order: ScoreOrder | undefined,
  ) {
    const context = contextOf(new OrderedTally(whole));
    const { ordered } = context;
    const tuned = ordered.isTuned && analyseScores(context, { ...ordered.whole, sorted: this.sorter(undefined) });
    this.context = tuned ? { ...context, threshold: tuned.threshold } : context;
    this.model = { ...this.context, dataset: counted };
  }

  static of(held: HeldRows): DatasetView {
    const counted = weighed(held.counted);
    const { codebook, task } = counted;
    const whole = tallyOf(counted);
    held.addSkipped(whole);
    // This refuses a dataset that makes no sense before any time goes into sorting it.
    const { ordered } = contextOf(new OrderedTally(whole));
    const rows = task.kind === 'binary' && (ordered.whole.rows as EncodedRows);
    return new DatasetView(
      held,
      counted,
      whole,
      rows ? new ScoreOrder(codebook.engine, rows, whole.scoreFacts) : undefined,
    );
  }

  at(threshold: Options['threshold']): DatasetView {
    const { codebook } = this.whole;
    const spelt = (given: unknown): string =>
      JSON.stringify(given, (_, value: unknown) => (typeof value === 'number' ? String(value) : value));
    if (spelt(threshold) === spelt(codebook.options.threshold)) return this;
    const options = fixOptions({ ...codebook.options, threshold });
    taskOf(this.counted.columns, options); // refuses a threshold that does not fit the scores
    const counted = this.counted.with({}, codebook.withOptions(options));
    return new DatasetView(this.held, counted, retold(this.whole, counted.codebook), this.order);
  }

  get countCells(): CellCounter {
    this.knownCounter ??= cellCounterOf(this.model);
    return this.knownCounter;
  }

  /** Whether all the scores are probabilities. For a matrix, that takes a pass over its rows. */
  get probabilities(): boolean {
    const { ordered } = this.context;
    const sums = () => (ordered.task.kind === 'matrix' ? sumsOf(this.context, ordered.whole) : undefined);
    this.knownProbabilities ??=
      areProbabilities(ordered, undefined) &&
      (!!ordered.options.logits || areProbabilities(ordered, sums()?.vectors.probabilities));
    return this.knownProbabilities;
  }

  /** The model, for a question about its labels. */
  withLabels(): Model {
    if (hasLabels(this.context, false) || this.probabilities) return this.model;
    throw scoresWithoutLabels(this.whole.scoreFacts);
  }

  /** The model, for a question about its log loss. */
  withLosses(): Model {
    const { kind } = this.model.dataset.task;
    if (kind !== 'binary' && kind !== 'matrix')
      throw new AciertoError('invalid-option', say`logLoss needs ${option('scores')}, and one true label a row.`);
    if (this.probabilities) return this.model;
    throw notProbabilities(this.whole.scoreFacts, say`If they are logits, set ${option('logits')}.`);
  }

  /** Of all rows, if none are chosen. */
  report(chosen: Chosen | undefined): Report {
    if (chosen?.counted.selection.count === 0) return this.emptyReport(chosen.skipped?.count ?? 0);
    const tally = chosen ? this.tallyOf(chosen) : retold(this.whole, this.whole.codebook);
    const report = buildReport(this.withSuperset(tally, chosen?.counted));
    const { prevalence } = this.held.counted.codebook.options;
    if (prevalence !== undefined) statePrevalence(report, prevalence);
    return report;
  }

  private tallyOf({ counted, skipped }: Chosen): Tally {
    const { ordered, threshold } = this.context;
    const codebook = this.whole.codebook.withOptions({
      ...ordered.options,
      ...(ordered.isTuned && { threshold }),
      // Folds are counted anew, and would lose any class that the selection lacks.
      ...(ordered.task.folded && { labels: ordered.classes.labels }),
    });
    const tally = tallyOf(withoutLoneFold(this.counted.with({}, codebook).select(counted.selection)));
    this.held.addSkipped(tally, skipped);
    return tally;
  }

  private sorter(mask: Mask | undefined): Superset['sorted'] {
    const { order } = this;
    return order && ((keepRows) => order.sorted(mask, keepRows));
  }

  private withSuperset(tally: Tally, mask: Mask | undefined): Tally {
    const { classes, indexOfId, scoreFacts } = this.context.ordered;
    // Rows that do not sum to 1 make the scores no probabilities, also where none of them is selected.
    const facts = mask && !this.probabilities ? { ...scoreFacts, pairsSumToOne: false } : scoreFacts;
    const superset: Superset = { classes, indexOfId, scoreFacts: facts, sorted: this.sorter(mask) };
    return Object.assign(tally, { superset });
  }

  /** The report on one row shows which metrics apply. */
  private emptyReport(skipped: number): Report {
    const { rows, codebook } = this.model.dataset;
    const counted = maskOf(codebook.engine, new Uint8Array(rows).fill(1, 0, 1));
    const { task, labels, positive, threshold, matrix, confusions, classes, metrics, groups } = this.report({
      counted,
    });
    const blank = (values: object) => Object.fromEntries(Object.keys(values).map((name) => [name, Number.NaN]));
    const counts = { support: 0, tp: 0, fp: 0, fn: 0, tn: 0 };
    return {
      ...{ task, samples: 0, skipped, labels },
      ...(positive !== undefined && { positive }),
      ...(threshold !== undefined && { threshold }),
      ...(matrix && { matrix: matrix.map((row) => row.fill(0)) }),
      ...(confusions && { confusions: [] }),
      classes: classes.map((row) => ({ ...blank(row), ...counts, label: row.label }) as ClassRow),
      metrics: blank(metrics),
      undefinedMetrics: Object.keys(metrics),
      ...(groups && { groups: [], gaps: {} }),
      notes: [],
    };
  }
}
