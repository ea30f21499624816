import { Codebook } from '../dataset/codebook.js';
import { flatColumn } from '../dataset/column.js';
import { readColumn } from '../dataset/inputs/read.js';
import type { MatrixInput } from '../dataset/inputs/types.js';
import { checkOrdered } from '../dataset/labels.js';
import { AciertoError } from '../errors/error.js';
import { guarded } from '../errors/guard.js';
import { showCount } from '../errors/show.js';
import { option, say } from '../errors/wording.js';
import { keyOf, type Label } from '../label.js';
import * as agreement from '../metrics/agreement.js';
import * as rates from '../metrics/rates.js';
import type { Rules } from '../options/check.js';
import { checkOptions, oneOf } from '../options/check.js';
import { checkSameOptions, fixOptions } from '../options/kept.js';
import { amount, OPTION_RULES } from '../options/rules.js';
import type { Options } from '../options/types.js';
import { isMultilabel } from '../options/types.js';
import { cellsOf } from '../ranking/two-classes.js';
import { denseMatrix } from '../report/part.js';
import { type Cells, total } from '../tally/cells.js';
import { classCounts, noRows, type Outcomes } from '../tally/class-counts.js';
import { Classes } from '../tally/classes.js';
import type { Margins } from '../tally/margins.js';
import { OrderedTally } from '../tally/ordered-tally.js';
import { tallyOfMatrix } from '../tally/saved-matrix.js';
import { Tally, tallyOf } from '../tally/tally.js';
import type { Input, WeightedOptions } from './bare-columns.js';
import { datasetOfBareColumns } from './bare-columns.js';
import { classMetric, fBetaRate, type Result } from './class-metric.js';

/** Each falls back on the options that the matrix was made with. */
export type MetricOptions = Pick<Options, 'positive' | 'average' | 'averageOver' | 'zeroDivision' | 'beta' | 'costs'>;

const METRIC_OPTIONS = ['positive', 'average', 'averageOver', 'zeroDivision', 'beta', 'costs'] as const;
const MAX_DENSE_CLASSES = 4096;

/** Rows are truth and columns are predictions. It never changes; only cells that hold rows are stored. */
export class ConfusionMatrix {
  readonly labels: readonly Label[];
  /** The number of rows, or their weight. */
  readonly total: number;
  readonly #counted: Margins;
  readonly #cells: Cells;
  readonly #options: Options;

  /** @internal Use `confusionMatrix` or `ConfusionMatrix.fromCounts`. */
  constructor(classes: Classes, cells: Cells, options: Options) {
    this.#counted = { classes, counts: classCounts(cells, classes.keys.length, cells.weight) };
    this.#cells = cells;
    this.#options = options;
    this.labels = Object.freeze(classes.labels);
    this.total = total(cells.weight);
    classes.positive(options.positive);
  }

  /** A binary matrix with the labels 0 and 1. */
  static fromCounts(counts: Outcomes): ConfusionMatrix {
    const { tp, fp, fn, tn } = checkOptions(counts, { tp: amount, fp: amount, fn: amount, tn: amount });
    if (Number.isNaN(tp + fp + fn + tn))
      throw new AciertoError('invalid-option', 'fromCounts needs all four of { tp, fp, fn, tn }.');
    if (tp + fp + fn + tn === 0) throw noRows(false);
    return new ConfusionMatrix(new Classes([0, 1], (key) => key), cellsOf(counts, counts, 1), {});
  }

  /** From a saved matrix, with a row for each truth and a column for each prediction. The labels are 0, 1, ... unless given. */
  static fromArray(rows: MatrixInput, options: Options = {}): ConfusionMatrix {
    return guarded(() => {
      const counts = readColumn(rows, 'matrix', 'number');
      const { labels = Array.from({ length: counts.rows }, (_, label) => label) } = checkOptions(options, OPTION_RULES);
      return matrixOf(tallyOfMatrix(counts, fixOptions({ ...options, labels })));
    });
  }

  /** The rows with this truth and this prediction. */
  count(truth: Label, predicted: Label): number {
    const [row, column] = [
      this.#counted.classes.indexOf(truth, 'truth'),
      this.#counted.classes.indexOf(predicted, 'predicted'),
    ];
    const { a, b, weight } = this.#cells;
    let low = 0;
    for (let high = a.length; low < high; ) {
      const middle = (low + high) >> 1;
      if ((a[middle] - row || b[middle] - column) < 0) low = middle + 1;
      else high = middle;
    }
    return a[low] === row && b[low] === column ? weight[low] : 0;
  }

  /** One class against the rest: the positive class, unless another is named. */
  outcomes(label = this.#options.positive): Outcomes {
    const { classes, counts } = this.#counted;
    const index = classes.positive(label);
    if (index < 0) throw classes.positiveNeeded('outcomes', false);
    return { ...counts.classes[index] };
  }

  toArray(): number[][] {
    if (this.labels.length <= MAX_DENSE_CLASSES) return denseMatrix(this.#cells, this.labels.length);
    const size = `${showCount(MAX_DENSE_CLASSES)} classes, and this matrix has ${showCount(this.labels.length)}`;
    throw new AciertoError(
      'limit-exceeded',
      `toArray holds at most ${size}.`,
      "Use count(), or a report's confusions.",
    );
  }

  /** A new matrix with the rows of both. */
  merge(other: ConfusionMatrix): ConfusionMatrix {
    if (!(other instanceof ConfusionMatrix))
      throw new AciertoError('incompatible', 'merge takes another ConfusionMatrix.');
    const counting = ({ labels, ignore }: Options): Options => ({ labels, ignore });
    checkSameOptions(counting(this.#options), counting(other.#options));
    return guarded(() => {
      const tally = new Tally(new Codebook(this.#options));
      for (const matrix of [this, other]) {
        const { a, b, weight } = matrix.#cells;
        tally.addBatch({
          truth: { argument: 'truth', ...flatColumn(a, matrix.labels) },
          predicted: { argument: 'predicted', ...flatColumn(b, matrix.labels) },
          weights: { argument: 'weights', ...flatColumn(weight) },
        });
      }
      return matrixOf(tally);
    });
  }

  accuracy(): number {
    return agreement.accuracy(this.#counted.counts);
  }

  balancedAccuracy(): number {
    return agreement.balancedAccuracy(this.#counted.counts);
  }

  majorityAccuracy(): number {
    return agreement.majorityAccuracy(this.#counted.counts);
  }

  /** Matthews correlation: 0 where its denominator is. */
  mcc(): number {
    return rates.filled(agreement.mcc(this.#counted.counts));
  }

  /** Cohen's kappa. With a weighting, numeric labels are as far apart as their values. */
  kappa(options: { weighting?: 'none' | 'linear' | 'quadratic' } = {}): number {
    const { weighting = 'none' } = checkOptions(options, { weighting: oneOf('none', 'linear', 'quadratic') });
    const { classes, counts } = this.#counted;
    if (weighting === 'none') return agreement.kappa(counts);
    checkOrdered(classes.keys, this.#options);
    return agreement.weightedKappa(
      counts,
      this.#cells,
      agreement.scalePositions(classes.keys),
      weighting === 'linear' ? 1 : 2,
    );
  }

  precision<const O extends MetricOptions>(options?: O): Result<O> {
    return this.#filled('precision', rates.precision, options);
  }

  recall<const O extends MetricOptions>(options?: O): Result<O> {
    return this.#filled('recall', rates.recall, options);
  }

  f1<const O extends MetricOptions>(options?: O): Result<O> {
    return this.#filled('f1', rates.f1, options);
  }

  fBeta<const O extends MetricOptions>(options?: O): Result<O> {
    return this.#filled('fBeta', fBetaRate(this.#with(options)), options);
  }

  jaccard<const O extends MetricOptions>(options?: O): Result<O> {
    return this.#filled('jaccard', rates.jaccard, options);
  }

  specificity<const O extends MetricOptions>(options?: O): Result<O> {
    return this.#filled('specificity', rates.specificity, options);
  }

  npv<const O extends MetricOptions>(options?: O): Result<O> {
    return this.#filled('npv', rates.npv, options);
  }

  fpr<const O extends MetricOptions>(options?: O): Result<O> {
    return this.#raw('fpr', rates.fpr, options);
  }

  fnr<const O extends MetricOptions>(options?: O): Result<O> {
    return this.#raw('fnr', rates.fnr, options);
  }

  youden<const O extends MetricOptions>(options?: O): Result<O> {
    return this.#raw('youden', rates.youden, options);
  }

  markedness<const O extends MetricOptions>(options?: O): Result<O> {
    return this.#raw('markedness', rates.markedness, options);
  }

  positiveLikelihoodRatio<const O extends MetricOptions>(options?: O): Result<O> {
    return this.#raw('positiveLikelihoodRatio', rates.positiveLikelihoodRatio, options);
  }

  negativeLikelihoodRatio<const O extends MetricOptions>(options?: O): Result<O> {
    return this.#raw('negativeLikelihoodRatio', rates.negativeLikelihoodRatio, options);
  }

  prevalence<const O extends MetricOptions>(options?: O): Result<O> {
    return this.#raw('prevalence', rates.prevalence, options);
  }

  selectionRate<const O extends MetricOptions>(options?: O): Result<O> {
    return this.#raw('selectionRate', rates.selectionRate, options);
  }

  /** The total cost of the mistakes. */
  cost<const O extends MetricOptions>(options?: O): Result<O> {
    const { costs } = this.#with(options);
    if (!costs)
      throw new AciertoError('invalid-option', say`cost needs ${option('costs')}, as in { costs: { fp: 1, fn: 20 } }.`);
    return this.#raw('cost', rates.cost(costs), options);
  }

  #with(options: MetricOptions = {}): Options {
    const rules: Rules = Object.fromEntries(METRIC_OPTIONS.map((name) => [name, OPTION_RULES[name]]));
    const given = Object.entries(checkOptions(options, rules)).filter(([, value]) => value !== undefined);
    // Naming a class here overrides an average that the matrix was made with.
    const own =
      keyOf(options.positive) === undefined
        ? this.#options
        : { ...this.#options, average: undefined, averageOver: undefined };
    return { ...own, ...Object.fromEntries(given) };
  }

  #filled<O extends MetricOptions>(name: string, rate: rates.Rate, given: O | undefined): Result<O> {
    const options = this.#with(given);
    return classMetric(name, rate, this.#counted, options, options.zeroDivision) as Result<O>;
  }

  #raw<O extends MetricOptions>(name: string, rate: rates.Rate, given: O | undefined): Result<O> {
    return classMetric(name, rate, this.#counted, this.#with(given), Number.NaN) as Result<O>;
  }
}

function matrixOf(tally: Tally): ConfusionMatrix {
  const { classes, whole, options } = new OrderedTally(tally);
  return new ConfusionMatrix(classes, whole.cells, options);
}

/** Counts each pair of truth and prediction. */
export function confusionMatrix(truth: Input, predicted: Input, options: WeightedOptions = {}): ConfusionMatrix {
  return guarded(() => {
    const dataset = datasetOfBareColumns(truth, 'predicted', predicted, options, fixOptions);
    if (options.spans)
      throw new AciertoError(
        'invalid-option',
        'Whole entities make no confusion matrix.',
        "evaluate() gives each type's tp, fp and fn.",
      );
    if (isMultilabel(options)) {
      throw new AciertoError(
        'invalid-option',
        'A confusion matrix has one label a row.',
        say`With ${option('multilabel')}, evaluate() gives each label's tp, fp, fn and tn.`,
      );
    }
    return matrixOf(tallyOf(dataset));
  });
}
