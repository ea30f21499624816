// The catalogue's entries for labels, for a positive class, and for multilabel rows.

import type { Options } from '../options/types.js';
import type { ClassCounts, Outcomes } from '../tally/class-counts.js';
import * as agreement from './agreement.js';
import { averaged, averagedOverRows, type ClassAverage } from './averages.js';
import { define, FILLED, LOWER, type Metric, NO_INTERVAL, SIGNED, type Traits, UNBOUNDED } from './metric.js';
import * as rates from './rates.js';

/** A proportion of the rows with these outcomes. */
const among = (...names: (keyof Outcomes)[]): Traits => ({
  trials: ({ outcomes }) => outcomes && names.reduce((sum, name) => sum + outcomes[name], 0),
});

/** With one label a row and every class covered, these averages are the accuracy. */
const EQUAL_TO_ACCURACY = ['microPrecision', 'microRecall', 'microF1', 'microFBeta', 'weightedRecall'];
const rowsIfAllCovered: Metric['trials'] = ({ matrix, covered, counts }) =>
  matrix && !covered ? counts?.total : undefined;

const fBetaRate = ({ beta }: Options): rates.Rate | undefined => (beta === undefined ? undefined : rates.fBeta(beta));

/** The rates that are also averaged, as [name in an average, name in a sentence, formula]. */
const AVERAGED: [string, string, NonNullable<Metric['rate']>][] = [
  ['Precision', 'precision', () => rates.precision],
  ['Recall', 'recall', () => rates.recall],
  ['F1', 'F1', () => rates.f1],
  ['FBeta', 'F-beta', fBetaRate],
  ['Jaccard', 'Jaccard index', () => rates.jaccard],
];

export function labelMetrics(): Metric[] {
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

export function positiveClassMetrics(): Metric[] {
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

export function multilabelMetrics(): Metric[] {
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
