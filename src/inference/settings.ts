import type { Options } from '../options/types.js';
import { normalReach } from './distributions.js';

export type Interval = [number, number];

/** Why a metric that has a value has no interval. */
export type Omission =
  | 'biased'
  | 'few-rows'
  | 'rare-classes'
  | 'zero-width'
  | 'rows-not-kept'
  | 'few-clusters'
  | 'many-classes'
  | 'elements-not-kept';

/** The options of intervals and tests, with their defaults filled in. */
export interface Settings {
  level: number;
  /** How many standard errors reach `level`. */
  z: number;
  /** Absent if the size of the table is to decide. */
  resamples: number | undefined;
  seed: number;
  /** Whether a row of weight w adds w to a variance, as w rows would, and not w². */
  frequencyWeights: boolean;
}

export function settingsOf({ intervals, frequencyWeights = false }: Options): Settings {
  const { level = 0.95, resamples, seed = 0 } = typeof intervals === 'object' ? intervals : {};
  return { level, z: normalReach(level), resamples, seed, frequencyWeights };
}

/**
 * Kish's (Σw)²/Σw²: how many rows of equal weight would say as much. It is rounded to 24 bits so that the order of a
 * sum, or the scale of the weights, cannot tip it over a limit.
 */
export const effectiveRows = (weight: number, square: number): number =>
  weight > 0 ? Math.fround(weight * (weight / square)) : 0;

/** The degrees of freedom of a variance that rests on this many rows. From 30 rows the normal distribution serves. */
export const freedomOf = (rows: number): number => (rows < 30 ? rows - 1 : Infinity);

export const around = (centre: number, reach: number): Interval => [centre - reach, centre + reach];
