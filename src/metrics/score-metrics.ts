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
  type Metric,
  NO_INTERVAL,
  type Traits,
  UNBOUNDED,
  UP_TO_ONE,
} from './metric.js';

const meanLoss = (place: number): Traits => ({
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

export function scoreMetrics(): Metric[] {
  const [binary, matrix, probability] = [define('binary scores'), define('a score matrix'), define('probabilities')];
  const averaged = (name: string, meaning: string, area: AreaName, average: 'macro' | 'weighted'): Metric =>
    matrix(name, meaning, (evidence) => averagedArea(evidence, area, average), { interval: area, average });
  return [
    binary('rocAuc', 'The chance that a positive row outscores a negative one', ({ areas }) => areas?.rocAuc, {
      interval: 'rocAuc',
    }),
    binary(
      'averagePrecision',
      'Precision averaged over the positive rows, each at its own score',
      ({ areas }) => areas?.averagePrecision,
      { interval: 'averagePrecision' },
    ),
    binary('ks', 'The widest gap between the score distributions of the two classes', ({ areas }) => areas?.ks, BIASED),
    binary(
      'equalErrorRate',
      'The error rate where false positive and false negative rates meet',
      ({ areas }) => areas?.equalErrorRate,
      { ...LOWER, ...BIASED },
    ),
    averaged('macroRocAuc', 'The mean AUC of each class against the rest', 'rocAuc', 'macro'),
    averaged('weightedRocAuc', 'As macroRocAuc, weighted by support', 'rocAuc', 'weighted'),
    matrix('pairwiseRocAuc', "Hand and Till's mean AUC over pairs of classes", ({ pairwiseRocAuc }) => pairwiseRocAuc, {
      interval: 'rocAuc',
    }),
    averaged(
      'macroAveragePrecision',
      'The mean average precision of each class against the rest',
      'averagePrecision',
      'macro',
    ),
    matrix(
      'topKAccuracy',
      'The share of rows whose class is among the k highest scores',
      ({ topK }) => topK && topK[IN_TOP_K] / topK[WEIGHT],
      { interval: 'topK', trials: ({ topK }) => topK?.[WEIGHT] },
    ),
    probability(
      'logLoss',
      'The mean of -ln(the probability given to the true class)',
      ({ losses }) => losses && calibration.logLoss(losses.sums),
      { ...LOWER, ...meanLoss(LOG_LOSS), range: UNBOUNDED },
    ),
    probability(
      'brierScore',
      'The mean squared error of the probabilities',
      ({ losses }) => losses && calibration.brierScore(losses.sums),
      { ...LOWER, ...meanLoss(SQUARED_ERROR), range: [0, 2] },
    ),
    probability(
      'd2LogLoss',
      "The share of log loss saved over predicting the classes' shares",
      ({ losses }) => losses && calibration.d2LogLoss(losses.sums, losses.shares),
      { ...NO_INTERVAL, range: UP_TO_ONE },
    ),
    probability(
      'd2Brier',
      "The share of Brier score saved over predicting the classes' shares",
      ({ losses }) => losses && calibration.d2Brier(losses.sums, losses.shares, losses.isBinary),
      { ...NO_INTERVAL, range: UP_TO_ONE },
    ),
    probability(
      'ece',
      'Expected calibration error: the mean gap between probability and outcome',
      (evidence) => evidence.calibration && calibration.ece(evidence.calibration),
      { ...LOWER, ...BIASED },
    ),
    probability(
      'maxCalibrationError',
      'The widest such gap in any bin',
      (evidence) => evidence.calibration && calibration.maxCalibrationError(evidence.calibration),
      { ...LOWER, ...BIASED },
    ),
  ];
}
