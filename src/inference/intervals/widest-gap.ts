// An interval for the distance between the highest and the lowest of several independent estimates. Chance picks those two
// as well, so every pair gets an interval, at a level that holds for all the pairs at once (Bonferroni). The widest true
// gap then lies between the greatest of their lower ends and the greatest of their upper ends.

import { normalReach } from '../distributions.js';
import type { Interval, Settings } from '../settings.js';

interface Estimated {
  value: number;
  interval: Interval;
}

/** Only this many at each end can be in the pair that sets a bound. */
const CONTENDERS = 32;

export function widestGapInterval(
  estimates: readonly Estimated[],
  [least, greatest]: readonly [number, number],
  { level, z }: Settings,
): Interval {
  const pairs = (estimates.length * (estimates.length - 1)) / 2;
  const stretch = normalReach(1 - (1 - level) / pairs) / z;
  /** `side` is 1 for the upper end, and -1 for the lower. A pair's reach is Zou and Donner's, from the two that point that way. */
  const end = (side: number): number => {
    const reach = ({ value, interval }: Estimated, way: number): number =>
      stretch * Math.abs(interval[+(way > 0)] - value);
    const furthest = (way: number): Estimated[] => {
      const lead = (one: Estimated): number => way * one.value + side * reach(one, way * side);
      return estimates.toSorted((a, b) => lead(b) - lead(a)).slice(0, CONTENDERS);
    };
    const lows = furthest(-1);
    const ends = furthest(1).flatMap((high) =>
      lows
        .filter((low) => low !== high)
        .map((low) => high.value - low.value + side * Math.hypot(reach(high, side), reach(low, -side))),
    );
    return Math.min(Math.max(0, ...ends), greatest - least);
  };
  return [end(-1), end(1)];
}
