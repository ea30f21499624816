// Every metric once: its name, direction, range and meaning, and how it is read from the evidence.
// The report, gates, tuning, gaps, intervals and help all go through this list.

import { type Options, suggestion } from '../columns/options.js';
import { AciertoError, show } from '../errors.js';
import type { Cells } from '../tallies/cells.js';
import type { ClassCounts, Outcomes } from '../tallies/class-counts.js';
import { type Moments, momentsAt } from '../tallies/moments.js';
import { IN_TOP_K, LOG_LOSS, SQUARE, SQUARED_ERROR, WEIGHT } from '../tallies/probabilities.js';
import * as agreement from './agreement.js';
import type { Areas } from './areas.js';
import { averaged, averagedOverRows, type ClassAverage, type Coverage, meanOfDefined } from './averages.js';
import * as calibration from './calibration.js';
import * as rates from './rates.js';

/** What is known about some rows. A metric applies when the fields that it reads are there. */
export interface Evidence {
  options: Options;
  covered?: Coverage;
  /** Each class's outcomes. */
  counts?: ClassCounts;
  /** The positive class's. */
  outcomes?: Outcomes;
  /** With one label a row: the cells of (truth, predicted), and for `ordinal` each class's place on the scale. */
  matrix?: { cells: Pick<Cells, 'a' | 'b' | 'weight'>; positions?: number[] };
  /** Multilabel: cells of a row's own (tp, fp, fn). */
  byRow?: Cells;
  /** Binary scores. */
  areas?: Areas;
  /** A score for each class: its ranking against the rest, and its weight in truth. */
  perClass?: { areas: Areas; support: number }[];
  pairwiseRocAuc?: number;
  /** Multilabel scores: all of them as one ranking, and the moments of `addLabelRanks`. */
  pooled?: Areas;
  labelRanks?: Moments[];
  /** Sums as tallies/probabilities.ts lays them out: for the top k, for calibration, and for the losses. */
  topK?: Float64Array;
  calibration?: Float64Array;
  losses?: { sums: Float64Array; shares: number[]; isBinary: boolean };
}

export interface MetricInfo {
  name: string;
  needs: 'labels' | 'a positive class' | 'binary scores' | 'a score matrix' | 'probabilities' | 'multilabel';
  better: 'higher' | 'lower' | 'neither';
  range: readonly [number, number];
  meaning: string;
}

export interface Metric extends MetricInfo {
  /** Undefined if it does not apply, and NaN if it is 0/0. */
  of(evidence: Evidence): number | undefined;
  /** What a report shows for 0/0, if not NaN. */
  fallback?: 'zeroDivision' | 0;
  /** For a metric of the positive class alone: its formula, if the options allow one. */
  rate?(options: Options): rates.Rate | undefined;
  /** For an average over classes. */
  average?: ClassAverage;
  /** What its interval is worked out from. A `biased` metric can have none, and a report says so. */
  interval: 'counts' | 'topK' | 'mean' | AreaName | 'biased' | 'none';
  /** Where it is a plain proportion: the weight of its denominator. */
  trials?(evidence: Evidence): number | undefined;
  /** Where it is the mean of a value that each row has. */
  moments?(evidence: Evidence): Moments | undefined;
}

const UNIT = [0, 1] as const;
const SIGNED = [-1, 1] as const;
const UNBOUNDED = [0, Infinity] as const;
const UP_TO_ONE = [-Infinity, 1] as const;

type Traits = Partial<Omit<Metric, 'name' | 'needs' | 'meaning' | 'of'>>;
const LOWER: Traits = { better: 'lower' };
const FILLED: Traits = { fallback: 'zeroDivision' };
const BIASED: Traits = { interval: 'biased' };
const NO_INTERVAL: Traits = { interval: 'none' };

/** A proportion of the rows with these outcomes. */
const among = (...names: (keyof Outcomes)[]): Traits => ({
  trials: ({ outcomes }) => outcomes && names.reduce((sum, name) => sum + outcomes[name], 0),
});

/** With one label a row and every class covered, these averages are the accuracy. */
const EQUAL_TO_ACCURACY = ['microPrecision', 'microRecall', 'microF1', 'microFBeta', 'weightedRecall'];
const rowsIfAllCovered: Metric['trials'] = ({ matrix, covered, counts }) =>
  matrix && !covered ? counts?.total : undefined;

const meanLoss = (place: number): Traits => ({
  interval: 'mean',
  moments: ({ losses }) => losses && momentsAt(losses.sums, place, losses.sums[WEIGHT], losses.sums[SQUARE]),
});

const define =
  (needs: Metric['needs']) =>
  (name: string, meaning: string, of: Metric['of'], traits: Traits = {}): Metric => ({
    name,
    needs,
    better: 'higher',
    range: UNIT,
    meaning,
    of,
    interval: 'counts',
    ...traits,
  });

const fBetaRate = ({ beta }: Options): rates.Rate | undefined => (beta === undefined ? undefined : rates.fBeta(beta));

/** The rates that are also averaged, as [name in an average, name in a sentence, formula]. */
const AVERAGED: [string, string, NonNullable<Metric['rate']>][] = [
  ['Precision', 'precision', () => rates.precision],
  ['Recall', 'recall', () => rates.recall],
  ['F1', 'F1', () => rates.f1],
  ['FBeta', 'F-beta', fBetaRate],
  ['Jaccard', 'Jaccard index', () => rates.jaccard],
];

function labelMetrics(): Metric[] {
  const metric = define('labels');
  const ofMatrix =
    (formula: (counts: ClassCounts) => number): Metric['of'] =>
    ({ matrix, counts }) =>
      matrix && counts && formula(counts);
  const ordinal =
    (power: 1 | 2): Metric['of'] =>
    ({ matrix, counts }) =>
      matrix?.positions && counts && agreement.weightedKappa(counts, matrix.cells, matrix.positions, power);
  const averages: [ClassAverage, string][] = [
    ['macro', "The mean of the classes' #, each counting the same"],
    ['micro', 'The # of all classes pooled'],
    ['weighted', "The mean of the classes' #, weighted by their support"],
  ];
  return [
    metric(
      'accuracy',
      'The share of rows that are right; for multilabel, in every label',
      (evidence) =>
        evidence.byRow ? averagedOverRows(rates.allRight, evidence.byRow, 0) : ofMatrix(agreement.accuracy)(evidence),
      { trials: ({ counts }) => counts?.total },
    ),
    metric('balancedAccuracy', 'The mean recall of the classes in truth', ofMatrix(agreement.balancedAccuracy), {
      average: 'macro',
    }),
    metric(
      'majorityAccuracy',
      'The accuracy of always answering the commonest class',
      ofMatrix(agreement.majorityAccuracy),
      { ...NO_INTERVAL, better: 'neither' },
    ),
    metric('mcc', 'Matthews correlation between truth and predictions', ofMatrix(agreement.mcc), {
      range: SIGNED,
      fallback: 0,
    }),
    metric('kappa', "Cohen's kappa: agreement beyond chance", ofMatrix(agreement.kappa), { range: SIGNED }),
    metric('linearKappa', 'Kappa with mistakes weighted by their distance', ordinal(1), { range: SIGNED }),
    metric('quadraticKappa', 'Kappa with mistakes weighted by their squared distance', ordinal(2), { range: SIGNED }),
    ...averages.flatMap(([average, meaning]) =>
      AVERAGED.map(([suffix, noun, rateFor]) => {
        const of: Metric['of'] = ({ counts, covered, options }) => {
          const rate = rateFor(options);
          return counts && rate && averaged(rate, counts, average, covered, options.zeroDivision);
        };
        const trials = EQUAL_TO_ACCURACY.includes(average + suffix) ? rowsIfAllCovered : undefined;
        return metric(average + suffix, meaning.replace('#', noun), of, { ...FILLED, average, trials });
      }),
    ),
  ];
}

function positiveClassMetrics(): Metric[] {
  const withOptions = (name: string, meaning: string, rate: NonNullable<Metric['rate']>, traits: Traits): Metric =>
    define('a positive class')(name, meaning, ({ outcomes, options }) => outcomes && rate(options)?.(outcomes), {
      ...traits,
      rate,
    });
  const metric = (name: string, meaning: string, rate: rates.Rate, traits: Traits): Metric =>
    withOptions(name, meaning, () => rate, traits);
  const shareOfAll: Traits = { better: 'neither', ...among('tp', 'fp', 'fn', 'tn') };
  return [
    metric('precision', 'The share of flagged rows that are positive', rates.precision, {
      ...FILLED,
      ...among('tp', 'fp'),
    }),
    metric('recall', 'The share of positive rows that are flagged', rates.recall, { ...FILLED, ...among('tp', 'fn') }),
    metric('f1', 'The harmonic mean of precision and recall', rates.f1, FILLED),
    withOptions('fBeta', 'As F1, with recall beta times as important as precision', fBetaRate, FILLED),
    metric('specificity', 'The share of negative rows that are not flagged', rates.specificity, {
      ...FILLED,
      ...among('tn', 'fp'),
    }),
    metric('npv', 'The share of unflagged rows that are negative', rates.npv, { ...FILLED, ...among('tn', 'fn') }),
    metric('fpr', 'The share of negative rows that are flagged', rates.fpr, { ...LOWER, ...among('tn', 'fp') }),
    metric('fnr', 'The share of positive rows that are missed', rates.fnr, { ...LOWER, ...among('tp', 'fn') }),
    metric('jaccard', 'The overlap of flagged rows and positive rows', rates.jaccard, {
      ...FILLED,
      ...among('tp', 'fp', 'fn'),
    }),
    metric('youden', "Youden's J: recall + specificity - 1", rates.youden, { range: SIGNED }),
    metric('markedness', 'Precision + NPV - 1', rates.markedness, { range: SIGNED }),
    metric(
      'positiveLikelihoodRatio',
      'How much a flag multiplies the odds of being positive',
      rates.positiveLikelihoodRatio,
      { range: UNBOUNDED },
    ),
    metric(
      'negativeLikelihoodRatio',
      'How much no flag multiplies the odds of being positive',
      rates.negativeLikelihoodRatio,
      { ...LOWER, range: UNBOUNDED },
    ),
    metric('prevalence', 'The share of rows that are positive', rates.prevalence, shareOfAll),
    metric('selectionRate', 'The share of rows that are flagged', rates.selectionRate, shareOfAll),
    withOptions('cost', 'The total cost of all mistakes', ({ costs }) => costs && rates.cost(costs), {
      ...LOWER,
      range: UNBOUNDED,
    }),
  ];
}

export type AreaName = 'rocAuc' | 'averagePrecision';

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

function scoreMetrics(): Metric[] {
  const [binary, matrix, probability] = [define('binary scores'), define('a score matrix'), define('probabilities')];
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
    matrix(
      'macroRocAuc',
      'The mean AUC of each class against the rest',
      (evidence) => averagedArea(evidence, 'rocAuc', 'macro'),
      { interval: 'rocAuc', average: 'macro' },
    ),
    matrix(
      'weightedRocAuc',
      'As macroRocAuc, weighted by support',
      (evidence) => averagedArea(evidence, 'rocAuc', 'weighted'),
      { interval: 'rocAuc', average: 'weighted' },
    ),
    matrix('pairwiseRocAuc', "Hand and Till's mean AUC over pairs of classes", ({ pairwiseRocAuc }) => pairwiseRocAuc, {
      interval: 'rocAuc',
    }),
    matrix(
      'macroAveragePrecision',
      'The mean average precision of each class against the rest',
      (evidence) => averagedArea(evidence, 'averagePrecision', 'macro'),
      { interval: 'averagePrecision', average: 'macro' },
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

function multilabelMetrics(): Metric[] {
  const metric = define('multilabel');
  const hammingLoss: Metric['of'] = ({ byRow, counts }) =>
    byRow && counts && averagedOverRows(({ fp, fn }) => (fp + fn) / counts.classes.length, byRow, 0);
  const labelRank = (name: string, meaning: string, index: number, traits?: Traits): Metric =>
    metric(name, meaning, ({ labelRanks }) => labelRanks && labelRanks[index].wx / labelRanks[index].w, {
      ...traits,
      interval: 'mean',
      moments: ({ labelRanks }) => labelRanks?.[index],
    });
  return [
    metric('hammingLoss', 'The share of all labels of all rows that are wrong', hammingLoss, LOWER),
    ...AVERAGED.map(([suffix, noun, rateFor]) => {
      const of: Metric['of'] = ({ byRow, covered, options }) => {
        const rate = covered ? undefined : rateFor(options);
        return byRow && rate && averagedOverRows(rate, byRow, options.zeroDivision);
      };
      return metric(`samples${suffix}`, `The mean of each row's own ${noun}`, of, FILLED);
    }),
    metric(
      'microAveragePrecision',
      'The average precision of all scores as one ranking',
      ({ pooled }) => pooled?.averagePrecision,
      { interval: 'averagePrecision', average: 'micro' },
    ),
    labelRank('coverageError', "How far down a row's ranking its last true label lies", 0, {
      ...LOWER,
      range: UNBOUNDED,
    }),
    labelRank('rankingLoss', "The share of a row's (true, false) label pairs that are out of order", 1, LOWER),
    labelRank('labelRankingAveragePrecision', "The mean average precision of each row's ranking of its labels", 2),
  ];
}

let catalogue: Map<string, Metric> | undefined;

/** By name, in the order that reports list them. */
export function allMetrics(): ReadonlyMap<string, Metric> {
  catalogue ??= new Map(
    [...labelMetrics(), ...positiveClassMetrics(), ...scoreMetrics(), ...multilabelMetrics()].map((metric) => [
      metric.name,
      metric,
    ]),
  );
  return catalogue;
}

export function findMetric(name: string): Metric {
  const metric = allMetrics().get(name);
  if (metric) return metric;
  throw new AciertoError(
    'invalid-option',
    `There is no metric ${show(name)}. ${suggestion(name, [...allMetrics().keys()])}`,
  );
}

/** What a report shows for a metric's value. */
export function shown({ fallback }: Metric, value: number, options: Options): number {
  return fallback === undefined ? value : rates.filled(value, fallback === 0 ? 0 : options.zeroDivision);
}

/** Every metric's name, direction, range and meaning. */
export function listMetrics(): MetricInfo[] {
  return [...allMetrics().values()].map(({ name, needs, better, range, meaning }) => ({
    name,
    needs,
    better,
    range: [...range],
    meaning,
  }));
}
