// The one-line functions on labels.

import { AciertoError } from '../errors/error.js';
import { guarded } from '../errors/guard.js';
import { option, say } from '../errors/wording.js';
import * as agreement from '../metrics/agreement.js';
import { averagedOverRows, coverageOf } from '../metrics/averages.js';
import * as rates from '../metrics/rates.js';
import { isMultilabel } from '../options/types.js';
import type { Cells } from '../tally/cells.js';
import { marginsOf } from '../tally/margins.js';
import type { Input, WeightedOptions } from './bare-columns.js';
import { datasetOfBareColumns } from './bare-columns.js';
import { classMetric, fBetaRate, type Result } from './class-metric.js';

function oneNumber(
  name: string,
  rateFor: (options: WeightedOptions) => rates.Rate,
  truth: Input,
  predicted: Input,
  options: WeightedOptions = {},
): number | number[] {
  return guarded(() => {
    const dataset = datasetOfBareColumns(truth, 'predicted', predicted, options);
    const rate = rateFor(options);
    if (isMultilabel(options) && options.average === undefined && options.positive === undefined) {
      throw new AciertoError(
        'positive-needed',
        say`With ${option('multilabel')}, ${name} needs an ${option('average')}, or one label as ${option('positive')}.`,
      );
    }
    const isOverRows = isMultilabel(options) && options.average === 'samples';
    const margins = marginsOf(dataset, isOverRows);
    if (!isOverRows) return classMetric(name, rate, margins, options, options.zeroDivision);
    if (coverageOf(margins.classes, options)) {
      throw new AciertoError(
        'invalid-option',
        say`${option('average', 'samples')} covers all of a row's labels.`,
        say`Leave out ${option('averageOver')} and ${option('ignore')}, or drop those columns.`,
      );
    }
    return averagedOverRows(rate, margins.byRow as Cells, options.zeroDivision);
  });
}

/** The share of rows that are right. For multilabel, in every label. */
export function accuracy(truth: Input, predicted: Input, options: WeightedOptions = {}): number {
  return guarded(() => {
    const { classes, counts, byRow } = marginsOf(datasetOfBareColumns(truth, 'predicted', predicted, options), true);
    classes.positive(options.positive); // refuses one that is no class
    if (byRow) return averagedOverRows(rates.allRight, byRow, 0);
    return (options.spans ? agreement.tokenAccuracy : agreement.accuracy)(counts);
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
