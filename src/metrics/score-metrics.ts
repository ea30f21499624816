import { momentsAt } from '../tally/moments.js';
import { IN_TOP_K, LOG_LOSS, SQUARE, SQUARED_ERROR, WEIGHT } from '../tally/probabilities.js';
import { meanOfDefined } from './averages.js';
import * as calibration from './calibration.js';
import {
  type AreaName,
  BIASED,
  define,
  type Evidence,
  LOWER,
  NO_INTERVAL,
  shownAs,
  type Traits,
  UNBOUNDED,
  UP_TO_ONE,
} from './metric.js';

const meanLoss = (place: number, index: number): Traits => ({
  ...LOWER,
  byRow: { of: 'losses', index },
  interval: 'mean',
  moments: ({ losses }) => losses && momentsAt(losses.sums, place, losses.sums[WEIGHT], losses.sums[SQUARE]),
});

/** Over the covered classes for which the area is defined. */
export function averagedArea(
  { perClass, covered }: Pick<Evidence, 'perClass' | 'covered'>,
  name: AreaName,
  average: 'macro' | 'weighted',
): number | undefined {
  const weightOf = (index: number): number =>
    covered?.[index] === false ? 0 : average === 'macro' ? 1 : (perClass?.[index].support ?? 0);
  return perClass && meanOfDefined(perClass.length, (index) => perClass[index].areas[name], weightOf);
}

export function rankingMetrics() {
  const [binary, matrix] = [define('binary scores'), define('a score matrix')];
  const averaged = <const Name extends string>(
    name: Name,
    meaning: string,
    area: AreaName,
    average: 'macro' | 'weighted',
    traits?: Traits,
  ) =>
    matrix(name, meaning, (evidence) => averagedArea(evidence, area, average), { ...traits, interval: area, average });
  return [
    binary(
      'rocAuc',
      'The chance that a positive row outscores a negative one',
      ({ areas }) => areas?.rocAuc,
      shownAs('ROC AUC', { table: 30, tiles: 6, groups: 20, tests: 20, verdict: 1 }, { interval: 'rocAuc' }),
    ),
    binary(
      'averagePrecision',
      'Precision averaged over the positive rows, each at its own score',
      ({ areas }) => areas?.averagePrecision,
      shownAs('Average precision', { table: 31, tiles: 7, groups: 21, tests: 21 }, { interval: 'averagePrecision' }),
    ),
    binary('ks', 'The widest gap between the score distributions of the two classes', ({ areas }) => areas?.ks, {
      ...BIASED,
      prominence: { table: 32 },
    }),
    binary(
      'equalErrorRate',
      'The error rate where false positive and false negative rates meet',
      ({ areas }) => areas?.equalErrorRate,
      { ...LOWER, ...BIASED, prominence: { table: 33 } },
    ),
    averaged(
      'macroRocAuc',
      'The mean AUC of each class against the rest',
      'rocAuc',
      'macro',
      shownAs('Macro ROC AUC', { table: 34, tiles: 12, groups: 22, tests: 22, verdict: 2 }),
    ),
    averaged('weightedRocAuc', 'As macroRocAuc, weighted by support', 'rocAuc', 'weighted'),
    matrix('pairwiseRocAuc', "Hand and Till's mean AUC over pairs of classes", ({ pairwiseRocAuc }) => pairwiseRocAuc, {
      interval: 'rocAuc',
      prominence: { table: 35 },
    }),
    averaged(
      'macroAveragePrecision',
      'The mean average precision of each class against the rest',
      'averagePrecision',
      'macro',
      shownAs('Macro AP', { table: 36, tiles: 13, tests: 23 }),
    ),
    matrix(
      'topKAccuracy',
      'The share of rows whose class is among the k highest scores',
      ({ topK }) => topK && topK[IN_TOP_K] / topK[WEIGHT],
      {
        interval: 'topK',
        trials: ({ topK }) => topK?.[WEIGHT],
        byRow: { of: 'losses', index: 2 },
        requires: { option: 'topK' },
        prominence: { table: 11 },
      },
    ),
  ];
}

export function probabilityMetrics() {
  const metric = define('probabilities');
  const fitted: Traits = {
    ...NO_INTERVAL,
    better: 'neither',
    range: [-Infinity, Infinity],
    requires: { option: 'calibration' },
  };
  return [
    metric(
      'logLoss',
      'The mean of -ln(the probability given to the true class)',
      ({ losses }) => losses && calibration.logLoss(losses.sums),
      shownAs(
        'Log loss',
        { table: 50, tiles: 18, groups: 23, tests: 30, verdict: 7 },
        { ...meanLoss(LOG_LOSS, 0), range: UNBOUNDED },
      ),
    ),
    metric(
      'brierScore',
      'The mean squared error of the probabilities',
      ({ losses }) => losses && calibration.brierScore(losses.sums),
      shownAs('Brier score', { table: 51, tiles: 19, tests: 31 }, { ...meanLoss(SQUARED_ERROR, 1), range: [0, 2] }),
    ),
    metric(
      'd2LogLoss',
      "The share of log loss saved over predicting the classes' shares",
      ({ losses }) => losses && calibration.d2LogLoss(losses.sums, losses.shares),
      { ...NO_INTERVAL, range: UP_TO_ONE },
    ),
    metric(
      'd2Brier',
      "The share of Brier score saved over predicting the classes' shares",
      ({ losses }) => losses && calibration.d2Brier(losses.sums, losses.shares, losses.isBinary),
      { ...NO_INTERVAL, range: UP_TO_ONE },
    ),
    metric(
      'ece',
      'Expected calibration error: the mean gap between probability and outcome',
      (evidence) => evidence.calibration && calibration.ece(evidence.calibration),
      shownAs('Calibration error', { table: 52, tiles: 16 }, { ...LOWER, ...BIASED }),
    ),
    metric(
      'maxCalibrationError',
      'The widest such gap in any bin',
      (evidence) => evidence.calibration && calibration.maxCalibrationError(evidence.calibration),
      { ...LOWER, ...BIASED },
    ),
    metric(
      'observedToExpected',
      'The positive rows over the sum of the probabilities: 1 if they are right on the whole',
      (evidence) =>
        evidence.calibration && evidence.losses?.isBinary
          ? calibration.observedToExpected(evidence.calibration)
          : undefined,
      { ...NO_INTERVAL, better: 'neither', range: UNBOUNDED, prominence: { table: 53 } },
    ),
    metric(
      'calibrationSlope',
      'Below 1 if the probabilities are too extreme, and above 1 if they are too timid',
      ({ recalibration }) => recalibration?.slope,
      { ...fitted, prominence: { table: 54 } },
    ),
    metric(
      'calibrationIntercept',
      'What the log-odds lack on the whole, with the slope held at 1',
      ({ recalibration }) => recalibration?.intercept,
      { ...fitted, prominence: { table: 55 } },
    ),
  ];
}
