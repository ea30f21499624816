// Numbers and names as sentences and tables print them.

import { printable, showCount } from '../errors/show.js';
import type { Label } from '../label.js';
import { allMetrics } from '../metrics/catalogue.js';
import type { Group } from './types.js';

/** Four decimals, or more where that would round a rate to 0 or 1 that is neither. */
export function showMetric(value: number): string {
  if (Number.isNaN(value)) return 'n/a';
  if (!Number.isFinite(value)) return String(value);
  if (Math.abs(value) >= 1000) return showAmount(value);
  if (value !== 0 && Math.abs(value) < 0.00005) return Math.abs(value) < 1e-14 ? '0.0000' : value.toExponential(1);
  return value.toFixed(value < 1 && value >= 0.99995 ? Math.min(12, Math.ceil(-Math.log10(1 - value)) + 1) : 4);
}

/** A count, or a sum of weights. */
export function showAmount(value: number): string {
  if (Number.isNaN(value)) return 'n/a';
  return showCount(
    Number.isInteger(value)
      ? value
      : Math.abs(value) >= 100
        ? Math.round(value * 10) / 10
        : Number(value.toPrecision(4)),
  );
}

export const formatOf = (metric: string): ((value: number) => string) =>
  allMetrics().get(metric)?.isAmount ? showAmount : showMetric;

export function showPercent(share: number): string {
  const margin = Math.min(share, 1 - share) * 100;
  const digits = margin > 0 && margin < 1 ? Math.min(10, Math.ceil(-Math.log10(margin)) + 1) : 1;
  return `${Number((share * 100).toFixed(digits))}%`;
}

/** Two significant digits. `equals` goes before a value that is not a bound. */
export function showPValue(pValue: number, equals = ''): string {
  if (Number.isNaN(pValue)) return 'n/a';
  return pValue < 0.0001 ? '< 0.0001' : equals + pValue.toPrecision(2);
}

/** The shortest text that gives this threshold back, also for Float32 scores. */
export function showThreshold(threshold: number): string {
  if (Math.fround(threshold) !== threshold || !Number.isFinite(threshold)) return String(threshold);
  let digits = 1;
  while (Math.fround(Number(threshold.toPrecision(digits))) !== threshold) digits++;
  return String(Number(threshold.toPrecision(digits)));
}

export const plural = (count: number, noun: string, nouns = `${noun}s`): string =>
  `${showAmount(count)} ${count === 1 ? noun : nouns}`;

export const showLabel = (label: Label | null): string =>
  label === null ? '(missing)' : label === '' ? '(empty)' : printable(String(label));

export const showGroup = (group: Group): string => Object.values(group).map(showLabel).join(' / ');

/** The names of the columns that rows were grouped by. */
export const showGroupColumns = (group: Group): string => Object.keys(group).map(showLabel).join(' / ');

export const showInterval = (interval: [number, number] | undefined): string =>
  interval ? `${showMetric(interval[0])} to ${showMetric(interval[1])}` : '';
