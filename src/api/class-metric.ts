// One number from class counts, as the one-line functions and `ConfusionMatrix` give it.

import { AciertoError } from '../errors/error.js';
import { option, say } from '../errors/wording.js';
import { averaged, coverageOf } from '../metrics/averages.js';
import { fBeta, filled, type Rate } from '../metrics/rates.js';
import type { Options } from '../options/types.js';
import type { Margins } from '../tally/margins.js';

/** An array for `average: 'none'`, and otherwise a number. */
export type Result<O> = O extends { average: 'none' } ? number[] : number;

/** A rate of the positive class, of each class, or averaged. `fallback` is its value at 0/0. */
export function classMetric(
  name: string,
  rate: Rate,
  { classes, counts }: Margins,
  options: Options,
  fallback: number | undefined,
): number | number[] {
  const { average } = options;
  const positive = classes.positive(options.positive);
  if (average === 'none') return classes.labels.map((_, index) => filled(rate(counts.classes[index]), fallback));
  if (average === 'samples')
    throw new AciertoError(
      'invalid-option',
      say`${option('average', 'samples')} is for ${option('multilabel')} rows.`,
      "With one label a row, use 'micro'.",
    );
  if (average) return filled(averaged(rate, counts, average, coverageOf(classes, options), fallback), fallback);
  if (options.averageOver)
    throw new AciertoError(
      'invalid-option',
      say`${option('averageOver')} needs an average to take, such as ${option('average', 'macro')}.`,
    );
  if (positive < 0) throw classes.positiveNeeded(name, true);
  return filled(rate(counts.classes[positive]), fallback);
}

export function fBetaRate({ beta }: Options): Rate {
  if (beta === undefined)
    throw new AciertoError(
      'invalid-option',
      say`fBeta needs ${option('beta')}: above 1 favours recall, and below 1 precision.`,
    );
  return fBeta(beta);
}
