// What a small class does to an average over classes.

import { occurs } from '../metrics/averages.js';
import type { Evidence, Metric } from '../metrics/metric.js';
import type { ClassSize } from './tables.js';

/** Resampling a class of fewer rows finds neither its spread nor its bias. */
export const RARE_CLASS = 5;

/** The effective rows of each class that averages cover. */
export function coveredRows({ counts, covered }: Evidence, sizes: readonly ClassSize[]): number[] {
  return (counts?.classes ?? []).flatMap((outcomes, index) =>
    occurs(outcomes) && covered?.[index] !== false ? [sizes[index].rows] : [],
  );
}

export const isClassAverage = ({ average }: Metric): boolean => average === 'macro' || average === 'weighted';

/**
 * In a macro average one rare class counts as much as any other. In a weighted one each brings a bias of the order of
 * 1/n, against a standard error of the order of 1/√n.
 */
export function hasRareClasses({ average }: Metric, rows: readonly number[]): boolean {
  const rare = rows.filter((count) => count < RARE_CLASS).length;
  if (average === 'macro') return rare > 0;
  return average === 'weighted' && rare > Math.sqrt(rows.reduce((sum, count) => sum + count, 0)) / 2;
}

/**
 * Resamples give a rate over n rows the variance p·q/(n + 1), where p·q/(n - 1) is unbiased. The imagined rows make
 * that up for two classes, but not for many. This is the factor by which the average's spread falls short.
 */
export function shortfallOf({ average }: Metric, rows: readonly number[]): number {
  let [unbiased, resampled] = [0, 0];
  for (const count of rows) {
    if (count < RARE_CLASS) continue;
    const influence = average === 'macro' ? 1 : count * count;
    unbiased += influence / (count - 1);
    resampled += influence / (count + 1);
  }
  return rows.length > 2 && resampled > 0 ? Math.sqrt(unbiased / resampled) : 1;
}
