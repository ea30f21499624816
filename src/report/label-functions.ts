// The one-line functions on labels.

import { isMultilabel } from '../columns/options.js';
import { selectCounter } from '../engine/select-counter.js';
import { AciertoError, guarded } from '../errors.js';
import * as agreement from '../metrics/agreement.js';
import { averagedOverRows, coverageOf } from '../metrics/averages.js';
import * as rates from '../metrics/rates.js';
import { countClasses } from '../tallies/class-counts.js';
import { countLabelSetClasses } from '../tallies/label-set-counts.js';
import { type Input, readBareColumns, type WeightedOptions } from './bare-columns.js';
import { classMetric, fBetaRate, type Result } from './class-metric.js';

function oneNumber(
  name: string,
  rateFor: (options: WeightedOptions) => rates.Rate,
  truth: Input,
  predicted: Input,
  options: WeightedOptions = {},
): number | number[] {
  return guarded(() => {
    const batch = readBareColumns(truth, 'predicted', predicted, options);
    const rate = rateFor(options);
    const engine = selectCounter(options.engine);
    if (!isMultilabel(options))
      return classMetric(name, rate, countClasses(engine, batch, options), options, options.zeroDivision);

    if (options.average === undefined && options.positive === undefined) {
      throw new AciertoError(
        'positive-needed',
        `With \`multilabel\`, ${name} needs an \`average\`, or one label as \`positive\`.`,
      );
    }
    const counted = countLabelSetClasses(engine, batch, options, options.average === 'samples');
    if (options.average !== 'samples') return classMetric(name, rate, counted, options, options.zeroDivision);
    if (coverageOf(counted.classes, options)) {
      throw new AciertoError(
        'invalid-option',
        "`average: 'samples'` covers all of a row's labels. Leave out `averageOver` and `ignore`, or drop those columns.",
      );
    }
    return averagedOverRows(rate, counted.byRow, options.zeroDivision);
  });
}

/** The share of rows that are right. For multilabel, in every label. */
export function accuracy(truth: Input, predicted: Input, options: WeightedOptions = {}): number {
  return guarded(() => {
    const batch = readBareColumns(truth, 'predicted', predicted, options);
    const engine = selectCounter(options.engine);
    const sets = isMultilabel(options) ? countLabelSetClasses(engine, batch, options, true) : undefined;
    const { classes, counts } = sets ?? countClasses(engine, batch, options);
    classes.positive(options.positive); // refuses one that is no class
    return sets ? averagedOverRows(rates.allRight, sets.byRow, 0) : agreement.accuracy(counts);
  });
}

/** TP / (TP + FP): the share of flagged rows that are positive. */
export function precision<const O extends WeightedOptions>(truth: Input, predicted: Input, options?: O): Result<O> {
  return oneNumber('precision', () => rates.precision, truth, predicted, options) as Result<O>;
}

/** TP / (TP + FN): the share of positive rows that are flagged. */
export function recall<const O extends WeightedOptions>(truth: Input, predicted: Input, options?: O): Result<O> {
  return oneNumber('recall', () => rates.recall, truth, predicted, options) as Result<O>;
}

/** 2TP / (2TP + FN + FP): the harmonic mean of precision and recall. */
export function f1<const O extends WeightedOptions>(truth: Input, predicted: Input, options?: O): Result<O> {
  return oneNumber('f1', () => rates.f1, truth, predicted, options) as Result<O>;
}

/** (1+b²)TP / ((1+b²)TP + b²FN + FP): as F1, with recall `beta` times as important as precision. */
export function fBeta<const O extends WeightedOptions & { beta: number }>(
  truth: Input,
  predicted: Input,
  options: O,
): Result<O> {
  return oneNumber('fBeta', fBetaRate, truth, predicted, options) as Result<O>;
}
