import { option, say } from '../errors/wording.js';
import type { Options } from '../options/types.js';
import { ignoredLabels } from '../options/types.js';
import type { Cells } from '../tally/cells.js';
import type { ClassCounts, Outcomes } from '../tally/class-counts.js';
import type { Classes } from '../tally/classes.js';
import { filled, type Rate } from './rates.js';

export type ClassAverage = 'macro' | 'micro' | 'weighted';

/** Whether each class counts in averages. Undefined when all do. */
export type Coverage = readonly boolean[] | undefined;

export function coverageOf(classes: Classes, options: Options): Coverage {
  const { averageOver } = options;
  const ignored = ignoredLabels(options).map((label) => classes.find(label));
  if (!averageOver && !ignored.some((index) => index >= 0) && classes.labels.length === classes.keys.length)
    return undefined;
  const covered = classes.keys.map((_, index) => !averageOver && index < classes.labels.length);
  for (const label of averageOver ?? []) covered[classes.indexOf(label, say`${option('averageOver')}`)] = true;
  for (const index of ignored) if (index >= 0) covered[index] = false;
  return covered;
}

export const occurs = ({ tp, fp, fn }: Outcomes): boolean => tp + fp + fn > 0;

/** The mean of the values that are not NaN. `weightOf` is 0 for a value to be left out. */
export function meanOfDefined(
  count: number,
  valueAt: (index: number) => number,
  weightOf: (index: number) => number,
): number {
  let sum = 0;
  let weights = 0;
  for (let index = 0; index < count; index++) {
    const weight = weightOf(index);
    const value = weight > 0 ? valueAt(index) : Number.NaN;
    if (Number.isNaN(value)) continue;
    sum += weight * value;
    weights += weight;
  }
  return sum / weights;
}

/** Over the covered classes that occur in truth or predictions. NaN if it is 0/0. */
export function averaged(
  rate: Rate,
  { classes }: ClassCounts,
  average: ClassAverage,
  covered: Coverage,
  zeroDivision: number | undefined,
): number {
  const pooled = { tp: 0, fp: 0, fn: 0, tn: 0 };
  let sum = 0;
  let weights = 0;
  for (let index = 0; index < classes.length; index++) {
    const outcomes = classes[index];
    if (!occurs(outcomes) || (covered && !covered[index])) continue;
    if (average === 'micro') {
      pooled.tp += outcomes.tp;
      pooled.fp += outcomes.fp;
      pooled.fn += outcomes.fn;
      pooled.tn += outcomes.tn;
      continue;
    }
    const value = filled(rate(outcomes), zeroDivision);
    if (Number.isNaN(value)) continue;
    const weight = average === 'macro' ? 1 : outcomes.tp + outcomes.fn;
    sum += weight * value;
    weights += weight;
  }
  return average === 'micro' ? rate(pooled) : sum / weights;
}

/** The mean over multilabel rows of each row's own rate, from cells of a row's (tp, fp, fn). */
export function averagedOverRows(rate: Rate, { a, b, c, weight }: Cells, zeroDivision: number | undefined): number {
  return meanOfDefined(
    weight.length,
    (at) => filled(rate({ tp: a[at], fp: b[at], fn: c[at], tn: 0 }), zeroDivision),
    (at) => weight[at],
  );
}
