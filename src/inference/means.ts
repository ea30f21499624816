import type { Moments } from '../tally/moments.js';
import { studentFromNormal } from './distributions.js';
import { around, effectiveRows, freedomOf, type Interval, type Omission, type Settings } from './settings.js';

/** A variance from fewer rows than this is too uncertain to use. */
export const LEAST_ROWS = 10;

/** An estimate, its variance, and the effective number of rows that the variance rests on. */
export interface Estimate {
  value: number;
  variance: number;
  rows: number;
}

/** The mean, with variance Σw²(x - mean)²/(Σw)² times n/(n - 1). Without weights that is s²/n. */
export function estimateMean(moments: Moments, { frequencyWeights }: Settings): Estimate {
  const { w, wx } = moments;
  const [ww, wwx, wwxx] = frequencyWeights ? [w, wx, moments.wxx] : [moments.ww, moments.wwx, moments.wwxx];
  const value = wx / w;
  const spread = wwxx - 2 * value * wwx + value * value * ww;
  // What rounding leaves of a constant is no spread.
  const variance = spread > 1e-12 * wwxx ? spread / (w * w - ww) : 0;
  return { value, variance, rows: effectiveRows(w, ww) };
}

export const reachOf = ({ variance, rows }: Estimate, z: number): number =>
  studentFromNormal(z, freedomOf(rows)) * Math.sqrt(variance);

/** Symmetric on the scale of ln(p/(1 - p)), so it reaches further towards ½ than away from it. */
export function aroundOnLogits(share: number, reach: number): Interval {
  const factor = Math.exp(reach / (share * (1 - share)));
  return [share / (share + (1 - share) * factor), share / (share + (1 - share) / factor)];
}

/** Past this ratio of standard error to the distance from a bound, a few large terms dominate and a mean is skewed. */
const SKEWED = 0.1;

/** Mean ± z·SE; for a skewed mean, the same on the scale of logarithms, or of logits if it cannot pass 1. */
export function meanInterval(moments: Moments, greatest: number, settings: Settings): Interval | Omission {
  const estimate = estimateMean(moments, settings);
  const { value, variance, rows } = estimate;
  if (rows < LEAST_ROWS) return 'few-rows';
  if (variance === 0) return 'zero-width';
  const reach = reachOf(estimate, settings.z);
  if (Math.sqrt(variance) <= SKEWED * Math.min(value, greatest - value)) return around(value, reach);
  if (greatest === 1) return aroundOnLogits(value, reach);
  return [value * Math.exp(-reach / value), value * Math.exp(reach / value)];
}
