// One number from class counts, as the one-line functions and `ConfusionMatrix` give it.

import type { Options } from '../columns/options.js';
import { AciertoError } from '../errors.js';
import { averaged, coverageOf } from '../metrics/averages.js';
import { fBeta, filled, type Rate } from '../metrics/rates.js';
import type { ClassCounts } from '../tallies/class-counts.js';
import type { Classes } from '../tallies/classes.js';

/** An array for `average: 'none'`, and otherwise a number. */
export type Result<O> = O extends { average: 'none' } ? number[] : number;

export interface Counted {
  classes: Classes;
  counts: ClassCounts;
}

/** A rate of the positive class, of each class, or averaged. `fallback` is its value at 0/0. */
export function classMetric(
  name: string,
  rate: Rate,
  { classes, counts }: Counted,
  options: Options,
  fallback: number | undefined,
): number | number[] {
  const { average } = options;
  const positive = classes.positive(options.positive);
  if (average === 'none') return counts.classes.map((outcomes) => filled(rate(outcomes), fallback));
  if (average === 'samples')
    throw new AciertoError(
      'invalid-option',
      "`average: 'samples'` is for `multilabel` rows. With one label a row, use 'micro'.",
    );
  if (average) return filled(averaged(rate, counts, average, coverageOf(classes, options), fallback), fallback);
  if (options.averageOver)
    throw new AciertoError('invalid-option', "`averageOver` needs an average to take, such as `average: 'macro'`.");
  if (positive < 0) throw classes.positiveNeeded(name, true);
  return filled(rate(counts.classes[positive]), fallback);
}

export function fBetaRate({ beta }: Options): Rate {
  if (beta === undefined)
    throw new AciertoError('invalid-option', 'fBeta needs `beta`: above 1 favours recall, and below 1 precision.');
  return fBeta(beta);
}
