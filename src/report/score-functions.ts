// The one-line functions on scores.

import { readNumbers } from '../columns/numbers.js';
import { checkOptions, OPTION_RULES, type Options } from '../columns/options.js';
import type { FloatArray } from '../engine/arrays.js';
import { selectEngine } from '../engine/select.js';
import { AciertoError, guarded } from '../errors.js';
import { areasOf } from '../metrics/areas.js';
import { coverageOf } from '../metrics/averages.js';
import { logLoss as meanLogLoss, brierScore as meanSquaredError } from '../metrics/calibration.js';
import type { AreaName, Evidence } from '../metrics/metric.js';
import { averagedArea } from '../metrics/score-metrics.js';
import { addProbabilities, FIRST_BIN } from '../tallies/probabilities.js';
import { liesInUnitRange } from '../tallies/read-rows.js';
import { Summary } from '../tallies/summary.js';
import { Tally } from '../tallies/tally.js';
import { type Input, readBareColumns, type WeightedOptions } from './bare-columns.js';
import type { Result } from './class-metric.js';
import { areProbabilities } from './measure.js';
import { whyNotProbabilities } from './notes.js';

/** The scores are borrowed for the length of the call. */
export function summarise(truth: Input, scores: Input, options: WeightedOptions, overrides: Options = {}): Summary {
  const batch = readBareColumns(truth, 'scores', scores, options);
  // With a threshold that is not used, two columns need no argmax.
  const tally = new Tally({ ...options, threshold: 0.5, ...overrides });
  tally.addBatch(batch, true);
  const summary = new Summary(tally);
  summary.classes.positive(options.positive); // refuses one that is no class
  return summary;
}

function area(name: AreaName, truth: Input, scores: Input, options: WeightedOptions = {}): number | number[] {
  const summary = summarise(truth, scores, options);
  const { form, whole, classes, engine, scoreFacts } = summary;
  const { average } = options;
  if (form.kind === 'binary') {
    summary.scoredClass();
    if (average === 'none')
      throw new AciertoError('invalid-option', `Binary scores have one ${name}. Leave out \`average\`.`);
    if (name === 'rocAuc' && whole.rows && !form.weighted) {
      return engine.rocAuc({
        scores: whole.rows.scores as FloatArray,
        truth: whole.rows.truth as Uint8Array,
        extent: scoreFacts,
      });
    }
  }
  if (average === 'samples')
    throw new AciertoError(
      'invalid-option',
      `${name} has no average over rows. A report's labelRankingAveragePrecision and rankingLoss are the nearest.`,
    );
  const covered = coverageOf(classes, options);
  if (average === 'micro' && form.kind !== 'binary') {
    if (covered)
      throw new AciertoError(
        'invalid-option',
        `A micro ${name} pools all the scores. Leave out \`averageOver\`, or drop those columns.`,
      );
    return summary.withPooledRanking(whole, areasOf)[name];
  }

  const perClass: NonNullable<Evidence['perClass']> = [];
  summary.eachRanking(whole, false, (_, ranked) =>
    perClass.push({ areas: areasOf(ranked), support: ranked.positives }),
  );
  if (form.kind === 'binary') return perClass[0].areas[name];
  if (average === 'none') return perClass.map(({ areas }) => areas[name]);
  const positive = options.positive === undefined ? -1 : classes.positive(options.positive);
  if (positive >= 0 && !average) return perClass[positive].areas[name];
  return averagedArea({ perClass, covered }, name, average === 'weighted' ? average : 'macro') as number;
}

/** The area under the ROC curve, exactly. For a matrix, each class against the rest, and `'macro'` unless `average` says otherwise. */
export function rocAuc<const O extends WeightedOptions>(truth: Input, scores: Input, options?: O): Result<O> {
  return guarded(() => area('rocAuc', truth, scores, options)) as Result<O>;
}

/** The step sum under the precision-recall curve. A matrix is averaged as in `rocAuc`. */
export function averagePrecision<const O extends WeightedOptions>(truth: Input, scores: Input, options?: O): Result<O> {
  return guarded(() => area('averagePrecision', truth, scores, options)) as Result<O>;
}

function loss(name: 'logLoss' | 'brierScore', truth: Input, scores: Input, options: WeightedOptions): number {
  const summary = summarise(truth, scores, options, { binned: false });
  const { form, engine, scoreFacts, whole } = summary;
  const rows = whole.rows as NonNullable<typeof whole.rows>;
  if (form.kind === 'multilabel')
    throw new AciertoError(
      'invalid-option',
      `${name} is for one label a row. For \`multilabel\`, call it on each column.`,
    );
  if (form.kind === 'binary') summary.scoredClass();
  const sums = new Float64Array(FIRST_BIN);
  addProbabilities(engine, sums, rows, !!options.logits, {});
  if (areProbabilities(summary, sums)) return (name === 'logLoss' ? meanLogLoss : meanSquaredError)(sums);
  const why = whyNotProbabilities(scoreFacts.least, scoreFacts.greatest, liesInUnitRange(scoreFacts));
  throw new AciertoError(
    'not-probabilities',
    `${why} ${name} needs probabilities; if these are logits, set \`logits\`.`,
  );
}

/** The mean of -ln(the probability given to the true class). */
export function logLoss(truth: Input, scores: Input, options: WeightedOptions = {}): number {
  return guarded(() => loss('logLoss', truth, scores, options));
}

/** The mean squared error of the positive class's probability; for more than two classes, summed over them. */
export function brierScore(truth: Input, scores: Input, options: WeightedOptions = {}): number {
  return guarded(() => loss('brierScore', truth, scores, options));
}

/** Each row's first highest column. */
export function argmax(scores: Input, options: Pick<Options, 'engine'> = {}): Int32Array {
  return guarded(() => {
    const { data, width, rows } = readNumbers(scores, 'scores');
    if (width === 1 && rows > 0)
      throw new AciertoError(
        'invalid-column',
        'argmax needs a matrix of two or more columns: { data, shape }, or an array of rows.',
      );
    const columns = selectEngine(checkOptions(options, { engine: OPTION_RULES.engine }).engine).argmax(data, width);
    if (columns) return columns;
    const at = data.findIndex(Number.isNaN);
    throw new AciertoError('missing-value', 'is NaN, so its row has no highest column. Fill it in, or drop the row.', {
      argument: 'scores',
      row: Math.floor(at / width),
      column: at % width,
    });
  });
}
