// The catalogue's entries for labels, for a positive class, and for multilabel rows.

import type { ClassCounts, Outcomes } from '../tally/class-counts.js';
import * as agreement from './agreement.js';
import type { ClassAverage } from './averages.js';
import { averaged, averagedOverRows } from './averages.js';
import type { Metric, Traits } from './metric.js';
import { define, FILLED, LOWER, NO_INTERVAL, SIGNED, shownAs, UNBOUNDED, UP_TO_ONE } from './metric.js';
import * as rates from './rates.js';

/** A proportion of the rows with these outcomes. */
const among = (...names: (keyof Outcomes)[]): Traits => ({
  trials: ({ outcomes }) => outcomes && names.reduce((sum, name) => sum + outcomes[name], 0),
});

/** With one label a row and every class covered, these averages are the accuracy. */
const EQUAL_TO_ACCURACY = ['microPrecision', 'microRecall', 'microF1', 'microFBeta', 'weightedRecall'];
const rowsIfAllCovered: Metric['trials'] = ({ matrix, covered, counts }) =>
  matrix && !covered ? counts?.total : undefined;

type RateFor = NonNullable<Metric['rate']>;

const fBetaRate: RateFor = ({ beta }) => (beta === undefined ? undefined : rates.fBeta(beta));
const WITH_BETA: Traits = { requires: { option: 'beta' } };

/** The rates that are also averaged, as [name in an average, name in a sentence, formula, traits]. */
const AVERAGED: ['Precision' | 'Recall' | 'F1' | 'FBeta' | 'Jaccard', string, RateFor, Traits?][] = [
  ['Precision', 'precision', () => rates.precision],
  ['Recall', 'recall', () => rates.recall],
  ['F1', 'F1', () => rates.f1],
  ['FBeta', 'F-beta', fBetaRate, WITH_BETA],
  ['Jaccard', 'Jaccard index', () => rates.jaccard],
];

const ofMatrix =
  (formula: (counts: ClassCounts) => number): Metric['of'] =>
  ({ matrix, counts, options }) =>
    options.spans ? undefined : matrix && counts && formula(counts);

export function labelMetrics() {
  const metric = define('labels');
  const ordinal =
    (power: 1 | 2): Metric['of'] =>
    ({ matrix, counts }) =>
      matrix?.positions && counts && agreement.weightedKappa(counts, matrix.cells, matrix.positions, power);
  const ordered: Traits = { range: SIGNED, requires: { option: 'ordinal' } };
  return [
    metric(
      'accuracy',
      'The share of rows that are right; for multilabel, in every label; for spans, of tokens',
      ({ byRow, matrix, counts, options }) => {
        if (byRow) return averagedOverRows(rates.allRight, byRow, 0);
        return matrix && counts && (options.spans ? agreement.tokenAccuracy : agreement.accuracy)(counts);
      },
      shownAs(
        'Accuracy',
        { table: 10, tiles: 8, groups: 10, tests: 1, verdict: 5 },
        { trials: ({ counts, options }) => counts && (options.spans ? agreement.tokensIn(counts) : counts.total) },
      ),
    ),
    metric(
      'balancedAccuracy',
      'The mean recall of the classes in truth',
      ofMatrix(agreement.balancedAccuracy),
      shownAs('Balanced accuracy', { table: 14, tiles: 10, groups: 11 }, { average: 'macro' }),
    ),
    metric(
      'majorityAccuracy',
      'The accuracy of always answering the commonest class',
      ofMatrix(agreement.majorityAccuracy),
      { ...NO_INTERVAL, better: 'neither' },
    ),
    metric(
      'mcc',
      'Matthews correlation between truth and predictions',
      ofMatrix(agreement.mcc),
      shownAs('MCC', { table: 20, tiles: 11, tests: 8, verdict: 6 }, { range: SIGNED, fallback: 0 }),
    ),
    metric(
      'kappa',
      "Cohen's kappa: agreement beyond chance",
      ofMatrix(agreement.kappa),
      shownAs('Kappa', { table: 21, tiles: 17 }, { range: SIGNED }),
    ),
    metric('linearKappa', 'Kappa with mistakes weighted by their distance', ordinal(1), {
      ...ordered,
      prominence: { table: 22 },
    }),
    metric('quadraticKappa', 'Kappa with mistakes weighted by their squared distance', ordinal(2), {
      ...ordered,
      prominence: { table: 23 },
    }),
    ...averages('macro', "The mean of the classes' #, each counting the same", {
      F1: shownAs('Macro F1', { table: 15, tiles: 9, tests: 3, verdict: 4 }),
      FBeta: { prominence: { table: 16, tests: 5 } },
    }),
    ...averages('micro', 'The # of all classes pooled', { F1: shownAs('Micro F1', { tiles: 14, groups: 9 }) }),
    ...averages('weighted', "The mean of the classes' #, weighted by their support"),
  ];
}

function averages<Average extends ClassAverage>(average: Average, meaning: string, own: Record<string, Traits> = {}) {
  return AVERAGED.map(([suffix, noun, rateFor, traits]) => {
    const of: Metric['of'] = ({ counts, covered, options }) => {
      const rate = rateFor(options);
      return counts && rate && averaged(rate, counts, average, covered, options.zeroDivision);
    };
    const trials = EQUAL_TO_ACCURACY.includes(average + suffix) ? rowsIfAllCovered : undefined;
    const all = { ...FILLED, ...traits, ...own[suffix], average, trials };
    return define('labels')(`${average}${suffix}`, meaning.replace('#', noun), of, all);
  });
}

export function positiveClassMetrics() {
  const ofPositive = define('a positive class');
  const withOptions = <const Name extends string>(name: Name, meaning: string, rate: RateFor, traits: Traits) =>
    ofPositive(name, meaning, ({ outcomes, options }) => outcomes && rate(options)?.(outcomes), { ...traits, rate });
  const metric = <const Name extends string>(name: Name, meaning: string, rate: rates.Rate, ...traits: Traits[]) =>
    withOptions(name, meaning, () => rate, Object.assign({}, ...traits));
  const shareOfAll: Traits = { better: 'neither', ...among('tp', 'fp', 'fn', 'tn') };
  return [
    metric(
      'precision',
      'The share of flagged rows that are positive',
      rates.precision,
      FILLED,
      among('tp', 'fp'),
      shownAs('Precision', { table: 1, tiles: 1, groups: 2, tests: 6 }),
    ),
    metric(
      'recall',
      'The share of positive rows that are flagged',
      rates.recall,
      FILLED,
      among('tp', 'fn'),
      shownAs('Recall', { table: 2, tiles: 2, groups: 3, tests: 7 }),
    ),
    metric(
      'f1',
      'The harmonic mean of precision and recall',
      rates.f1,
      FILLED,
      shownAs('F1', { table: 3, tiles: 4, groups: 1, tests: 2, verdict: 3 }),
    ),
    withOptions(
      'fBeta',
      'As F1, with recall beta times as important as precision',
      fBetaRate,
      shownAs('F-beta', { table: 4, tiles: 3, tests: 4 }, { ...FILLED, ...WITH_BETA }),
    ),
    metric(
      'specificity',
      'The share of negative rows that are not flagged',
      rates.specificity,
      FILLED,
      among('tn', 'fp'),
      { prominence: { table: 5 } },
    ),
    metric('npv', 'The share of unflagged rows that are negative', rates.npv, FILLED, among('tn', 'fn'), {
      prominence: { table: 6 },
    }),
    metric('fpr', 'The share of negative rows that are flagged', rates.fpr, LOWER, among('tn', 'fp'), {
      prominence: { groups: 4 },
    }),
    metric('fnr', 'The share of positive rows that are missed', rates.fnr, LOWER, among('tp', 'fn')),
    metric('jaccard', 'The overlap of flagged rows and positive rows', rates.jaccard, FILLED, among('tp', 'fp', 'fn')),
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
      LOWER,
      { range: UNBOUNDED },
    ),
    metric('prevalence', 'The share of rows that are positive', rates.prevalence, shareOfAll),
    metric('selectionRate', 'The share of rows that are flagged', rates.selectionRate, shareOfAll, {
      prominence: { groups: 5 },
    }),
    withOptions(
      'cost',
      'The total cost of all mistakes',
      ({ costs }) => costs && rates.cost(costs),
      shownAs(
        'Total cost',
        { table: 7, tiles: 5, tests: 9 },
        { ...LOWER, range: UNBOUNDED, isAmount: true, requires: { option: 'costs' } },
      ),
    ),
    define('probabilities')(
      'netBenefit',
      "True positives less false ones at the threshold's odds, for each row",
      ({ outcomes, odds }) => (outcomes && odds !== undefined ? rates.netBenefit(odds)(outcomes) : undefined),
      { range: UP_TO_ONE },
    ),
  ];
}

export function multilabelMetrics() {
  const metric = define('multilabel');
  const hammingLoss: Metric['of'] = ({ byRow, counts }) =>
    byRow &&
    counts &&
    averagedOverRows(({ fp, fn }) => fp + fn, byRow, 0) / (counts.classes.length - (counts.maskedPerRow ?? 0));
  const labelRank = <const Name extends string>(name: Name, meaning: string, index: number, traits?: Traits) =>
    metric(name, meaning, ({ labelRanks }) => labelRanks && labelRanks[index].wx / labelRanks[index].w, {
      ...traits,
      interval: 'mean',
      moments: ({ labelRanks }) => labelRanks?.[index],
      byRow: { of: 'labelRanks', index },
    });
  return [
    metric(
      'hammingLoss',
      'The share of all labels of all rows that are wrong',
      hammingLoss,
      shownAs('Hamming loss', { table: 24, tiles: 15 }, LOWER),
    ),
    ...AVERAGED.map(([suffix, noun, rateFor, traits]) => {
      const of: Metric['of'] = ({ byRow, covered, options }) => {
        const rate = covered ? undefined : rateFor(options);
        return byRow && rate && averagedOverRows(rate, byRow, options.zeroDivision);
      };
      return metric(`samples${suffix}`, `The mean of each row's own ${noun}`, of, { ...FILLED, ...traits });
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
      prominence: { table: 41 },
    }),
    labelRank('rankingLoss', "The share of a row's (true, false) label pairs that are out of order", 1, {
      ...LOWER,
      prominence: { table: 42 },
    }),
    labelRank('labelRankingAveragePrecision', "The mean average precision of each row's ranking of its labels", 2, {
      prominence: { table: 40 },
    }),
  ];
}
