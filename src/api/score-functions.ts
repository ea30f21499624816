// The one-line functions on scores.

import type { Dataset } from '../dataset/dataset.js';
import { liesInUnitRange } from '../dataset/numbers.js';
import { shareOfPairsWon } from '../engine/rank.js';
import { AciertoError } from '../errors/error.js';
import { guarded } from '../errors/guard.js';
import { option, say } from '../errors/wording.js';
import { coverageOf } from '../metrics/averages.js';
import { logLoss as meanLogLoss, brierScore as meanSquaredError } from '../metrics/calibration.js';
import type { AreaName } from '../metrics/metric.js';
import { averagedArea } from '../metrics/score-metrics.js';
import type { Options } from '../options/types.js';
import { Areas } from '../ranking/areas.js';
import { aucSkippingScores } from '../ranking/masked-auc.js';
import { binaryRowsOf, pooledAreas, summarisePart } from '../ranking/rank-columns.js';
import { areProbabilities } from '../report/evidence.js';
import { whyNotProbabilities } from '../report/notes.js';
import { OrderedTally } from '../tally/ordered-tally.js';
import { addProbabilities, FIRST_BIN } from '../tally/probabilities.js';
import { tallyOf } from '../tally/tally.js';
import type { Input, WeightedOptions } from './bare-columns.js';
import { datasetOfBareColumns } from './bare-columns.js';
import type { Result } from './class-metric.js';

function datasetOfScores(truth: Input, scores: Input, options: WeightedOptions, overrides: Options = {}): Dataset {
  // With a threshold that is not used, two columns need no argmax.
  return datasetOfBareColumns(truth, 'scores', scores, options, (given) => ({
    ...given,
    threshold: 0.5,
    ...overrides,
  }));
}

function tallied(dataset: Dataset): OrderedTally {
  const ordered = new OrderedTally(tallyOf(dataset));
  ordered.classes.positive(ordered.options.positive); // refuses one that is no class
  return ordered;
}

/** The scores are borrowed for the length of the call. */
export const tallyScores = (truth: Input, scores: Input, options: WeightedOptions, overrides?: Options): OrderedTally =>
  tallied(datasetOfScores(truth, scores, options, overrides));

function area(name: AreaName, truth: Input, scores: Input, options: WeightedOptions = {}): number | number[] {
  const dataset = datasetOfScores(truth, scores, options);
  const direct = name === 'rocAuc' ? aucSkippingScores(dataset) : undefined;
  if (direct !== undefined) return direct;
  const ordered = tallied(dataset);
  const { task, whole, classes, engine } = ordered;
  const { average } = options;
  if (task.kind === 'binary') {
    ordered.scoredClass();
    if (average === 'none')
      throw new AciertoError('invalid-option', `Binary scores have one ${name}.`, say`Leave out ${option('average')}.`);
    if (name === 'rocAuc' && whole.rows && !task.weighted) return shareOfPairsWon(engine, binaryRowsOf(ordered, whole));
  }
  if (average === 'samples')
    throw new AciertoError(
      'invalid-option',
      `${name} has no average over rows.`,
      "A report's labelRankingAveragePrecision and rankingLoss are the nearest.",
    );
  const covered = coverageOf(classes, options);
  if (average === 'micro' && task.kind !== 'binary') {
    if (covered)
      throw new AciertoError(
        'invalid-option',
        `A micro ${name} pools all the scores.`,
        say`Leave out ${option('averageOver')}, or drop those columns.`,
      );
    return pooledAreas(ordered, whole)[name];
  }

  const perClass = summarisePart(ordered, whole, { points: 0, pairwise: false }).map(({ areas }) => ({
    areas: Areas.of(areas),
    support: areas.positives,
  }));
  if (task.kind === 'binary') return perClass[0].areas[name];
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
  const ordered = tallyScores(truth, scores, options, { binned: false });
  const { task, engine, scoreFacts, whole } = ordered;
  const rows = whole.rows as NonNullable<typeof whole.rows>;
  if (task.kind === 'multilabel')
    throw new AciertoError(
      'invalid-option',
      `${name} is for one label a row.`,
      say`For ${option('multilabel')}, call it on each column.`,
    );
  if (task.kind === 'binary') ordered.scoredClass();
  const sums = new Float64Array(FIRST_BIN);
  addProbabilities(engine, sums, rows, !!options.logits, {});
  if (areProbabilities(ordered, sums)) return (name === 'logLoss' ? meanLogLoss : meanSquaredError)(sums);
  const why = whyNotProbabilities(scoreFacts.least, scoreFacts.greatest, liesInUnitRange(scoreFacts));
  throw new AciertoError(
    'not-probabilities',
    say`${why} ${name} needs probabilities; if these are logits, set ${option('logits')}.`,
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
