// Rows that are checked and sorted once, and then asked many questions.

import { Codebook } from '../dataset/codebook.js';
import type { NamedColumn } from '../dataset/column.js';
import { Dataset } from '../dataset/dataset.js';
import { readColumn, readColumns } from '../dataset/inputs/read.js';
import type { ColumnInput, Columns } from '../dataset/inputs/types.js';
import { type Chosen, HeldRows } from '../diagnosis/held-rows.js';
import { MISTAKE_RULES, type Mistake, MistakeCollector, type MistakeQuery } from '../diagnosis/mistakes.js';
import { featureOf } from '../diagnosis/slices/features.js';
import { checkFeatureCount, findSlices, SLICE_RULES, type Slice, type SliceQuery } from '../diagnosis/slices/search.js';
import type { Engine } from '../engine/engine.js';
import { AciertoError } from '../errors/error.js';
import { guarded } from '../errors/guard.js';
import { option, say } from '../errors/wording.js';
import { findMetric, type MetricName } from '../metrics/catalogue.js';
import { anything, checkOptions, isRecord, type Rules } from '../options/check.js';
import { fixOptions } from '../options/kept.js';
import { OPTION_RULES } from '../options/rules.js';
import type { Options } from '../options/types.js';
import { metricsOn } from './dataset-metrics.js';
import { DatasetView } from './dataset-view.js';
import { checkEvaluationOptions } from './evaluator.js';
import type { Report } from './typed-report.js';

/** What every question to a dataset may say. */
export interface Question {
  /** The rows to look at: a boolean, or 1 or 0, for each row. All of them by default. */
  where?: ColumnInput;
  /** In place of the dataset's own. A goal is met on all the rows. */
  threshold?: Options['threshold'];
}

export interface SlicesQuestion extends Question, SliceQuery {
  /** The columns to search, each under its name. */
  features: Record<string, ColumnInput>;
}

/** Its labels, positive class and threshold are those of all the rows, whichever are selected. */
export class QueryableDataset {
  readonly #held: HeldRows;
  readonly #own: DatasetView;
  /** Under the threshold that was last asked for. */
  #latest: DatasetView;

  /** @internal */
  constructor(given: Dataset) {
    this.#held = new HeldRows(given);
    this.#own = DatasetView.of(this.#held);
    this.#latest = this.#own;
  }

  /** The report that `evaluate` gives on the selected rows. */
  report(question: Question = {}): Report {
    return this.#answer(question, {}, (view, chosen) => view.report(chosen));
  }

  /** Some of that report's metrics, with no work on the others. */
  metrics<const Name extends MetricName>(names: readonly Name[], question: Question = {}): Record<Name, number> {
    if (!Array.isArray(names) || !names.every((name) => typeof name === 'string'))
      throw new AciertoError('invalid-option', "metrics takes an array of names, as in ['f1', 'rocAuc'].");
    const metrics = names.map(findMetric);
    return this.#answer(question, {}, (view, chosen) => metricsOn(view, metrics, chosen));
  }

  /** The rows that the model gets wrong, the surest mistakes first. */
  errors(question: Question & MistakeQuery = {}): Mistake[] {
    return this.#answer(question, MISTAKE_RULES, (view, chosen) => {
      const [model, collector] = [view.withLabels(), new MistakeCollector<number>(question)];
      const places = this.#held.placesInInput();
      collector.add(model, (row) => places?.[row] ?? row, chosen?.counted.bytes);
      return collector.list(model).map(({ attached, ...mistake }) => ({ row: attached, ...mistake }));
    });
  }

  /** The values and ranges of features, alone and in pairs, on which the model is weak. */
  slices(question: SlicesQuestion): Slice[] {
    return this.#answer(question, { ...SLICE_RULES, features: anything }, (view, chosen) => {
      const model = question.metric === 'logLoss' ? view.withLosses() : view.withLabels();
      const selection = chosen?.counted.selection;
      const features = readFeatures(model.ordered.engine, question.features).map(
        ([name, column]): [string, NamedColumn] => {
          const counted = this.#held.countedPartOf(column);
          return [name, selection?.ofColumn(counted) ?? counted];
        },
      );
      const dataset = selection ? model.dataset.select(selection) : model.dataset;
      return findSlices({ ...model, dataset }, new Map(features), question);
    });
  }

  #answer<T>(question: Question, rules: Rules, use: (view: DatasetView, chosen: Chosen | undefined) => T): T {
    return guarded(() => {
      const { where, threshold } = checkOptions(question, {
        where: anything,
        threshold: OPTION_RULES.threshold,
        ...rules,
      });
      const chosen = where === undefined ? undefined : this.#held.choose(readColumn(where, 'where', 'label'));
      if (threshold === undefined) return use(this.#own, chosen);
      this.#latest = this.#latest.at(threshold);
      return use(this.#latest, chosen);
    });
  }
}

const FIRST_ROWS = 2 ** 12;

function readFeatures(engine: Engine, features: SlicesQuestion['features']): [string, NamedColumn][] {
  if (!isRecord(features))
    throw new AciertoError('invalid-option', 'slices needs the columns to search, as in { features: { region } }.');
  checkFeatureCount(Object.keys(features).length);
  return Object.entries(features).map(([name, input]) => {
    const read = (values: unknown): NamedColumn => readColumn(values, `features.${name}`, 'label');
    // Numbering millions of distinct texts takes seconds, and the first of them are enough to refuse an id.
    if (Array.isArray(input) && typeof input[0] === 'string') featureOf(engine, name, read(input.slice(0, FIRST_ROWS)));
    return [name, read(input)];
  });
}

/** Checks the columns, copies them and sorts binary scores. The caller's arrays may be reused afterwards. */
export function dataset(columns: Columns, options: Options = {}): QueryableDataset {
  return guarded(() => {
    const codebook = new Codebook(fixOptions(checkEvaluationOptions(options)));
    if (options.binned) {
      const reason = say`A dataset keeps its rows, and ${option('binned')} keeps none.`;
      throw new AciertoError('invalid-option', reason, 'Leave it out.');
    }
    return new QueryableDataset(Dataset.of(readColumns(columns), codebook));
  });
}
