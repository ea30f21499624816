// Tests of a difference between two models on the same rows.

import { normalFromStudent, normalTails, signTest } from '../distributions.js';
import { type Estimate, reachOf } from '../means.js';
import { around, freedomOf, type Interval, type Settings } from '../settings.js';

export interface Tested {
  interval: Interval;
  pValue: number;
  test: 'mcnemar' | 'delong' | 'bootstrap' | 'influence';
}

/** For rows too few to show how much a difference varies. */
export const untested = (test: Tested['test']): Tested => ({
  interval: [Number.NaN, Number.NaN],
  pValue: Number.NaN,
  test,
});

export const alike = (test: Tested['test']): Tested => ({ interval: [0, 0], pValue: 1, test });

/** Two-sided, from the difference over its standard error. With no spread, only a difference of 0 can be trusted. */
export function testEstimate(estimate: Estimate, test: Tested['test'], { z }: Settings, hasEnoughRows = true): Tested {
  const { value, variance, rows } = estimate;
  if (variance === 0 && value === 0) return alike(test);
  if (!(hasEnoughRows && variance > 1e-28)) return untested(test);
  const pValue = normalTails(normalFromStudent(Math.abs(value) / Math.sqrt(variance), freedomOf(rows)));
  return { interval: around(value, reachOf(estimate, z)), pValue, test };
}

/**
 * McNemar's exact test, from the rows that only the first model gets right and those that only the second does.
 * The interval is Agresti and Min's: Wald's, after adding half a row to each of the four cells.
 */
export function mcnemar(wins: number, losses: number, rows: number, { z }: Settings): Tested {
  if (wins + losses === 0) return alike('mcnemar');
  const size = rows + 2;
  const reach = (z * Math.sqrt(wins + losses + 1 - (wins - losses) ** 2 / size)) / size;
  const [low, high] = around((wins - losses) / size, reach);
  const pValue = signTest(Math.round(wins), Math.round(losses));
  return { interval: [Math.max(-1, low), Math.min(1, high)], pValue, test: 'mcnemar' };
}

/** Holm's step-down adjustment, in the order given. A NaN is no test: it stays, and does not count. */
export function holm(pValues: readonly number[]): number[] {
  const order = [...pValues.keys()].filter((at) => !Number.isNaN(pValues[at])).sort((a, b) => pValues[a] - pValues[b]);
  const adjusted = [...pValues];
  let greatest = 0;
  for (const [rank, at] of order.entries()) {
    greatest = Math.max(greatest, Math.min(1, (order.length - rank) * pValues[at]));
    adjusted[at] = greatest;
  }
  return adjusted;
}
