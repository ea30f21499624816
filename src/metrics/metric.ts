// What the catalogue says of a metric, and the evidence that its formula reads.

import type { Options } from '../options/types.js';
import type { Areas } from '../ranking/areas.js';
import type { Cells } from '../tally/cells.js';
import type { ClassCounts, Outcomes } from '../tally/class-counts.js';
import type { Moments } from '../tally/moments.js';
import type { ClassAverage, Coverage } from './averages.js';
import type * as rates from './rates.js';

/** What is known about some rows. A metric applies when the fields that it reads are there. */
export interface Evidence {
  options: Options;
  covered?: Coverage;
  /** Each class's outcomes. */
  counts?: ClassCounts;
  /** The positive class's. */
  outcomes?: Outcomes;
  /** With one label a row: the cells of (truth, predicted), and for `ordinal` each class's place on the scale. */
  matrix?: { cells: Pick<Cells, 'a' | 'b' | 'weight'>; positions?: number[] };
  /** Multilabel: cells of a row's own (tp, fp, fn). */
  byRow?: Cells;
  /** Binary scores. */
  areas?: Areas;
  /** A score for each class: its ranking against the rest, and its weight in truth. */
  perClass?: { areas: Areas; support: number }[];
  pairwiseRocAuc?: number;
  /** Multilabel scores: all of them as one ranking, and the moments of `addLabelRanks`. */
  pooled?: Areas;
  labelRanks?: Moments[];
  /** Sums as tallies/probabilities.ts lays them out: for the top k, for calibration, and for the losses. */
  topK?: Float64Array;
  calibration?: Float64Array;
  losses?: { sums: Float64Array; shares: number[]; isBinary: boolean };
}

export type AreaName = 'rocAuc' | 'averagePrecision';

export interface MetricInfo {
  name: string;
  needs: 'labels' | 'a positive class' | 'binary scores' | 'a score matrix' | 'probabilities' | 'multilabel';
  better: 'higher' | 'lower' | 'neither';
  range: readonly [number, number];
  meaning: string;
}

export interface Metric extends MetricInfo {
  /** Undefined if it does not apply, and NaN if it is 0/0. */
  of(evidence: Evidence): number | undefined;
  /** What a report shows for 0/0, if not NaN. */
  fallback?: 'zeroDivision' | 0;
  /** For a metric of the positive class alone: its formula, if the options allow one. */
  rate?(options: Options): rates.Rate | undefined;
  /** For an average over classes. */
  average?: ClassAverage;
  /** What its interval is worked out from. A `biased` metric can have none, and a report says so. */
  interval: 'counts' | 'topK' | 'mean' | AreaName | 'biased' | 'none';
  /** Where it is a plain proportion: the weight of its denominator. */
  trials?(evidence: Evidence): number | undefined;
  /** Where it is the mean of a value that each row has. */
  moments?(evidence: Evidence): Moments | undefined;
}

const UNIT = [0, 1] as const;
export const SIGNED = [-1, 1] as const;
export const UNBOUNDED = [0, Infinity] as const;
export const UP_TO_ONE = [-Infinity, 1] as const;

export type Traits = Partial<Omit<Metric, 'name' | 'needs' | 'meaning' | 'of'>>;
export const LOWER: Traits = { better: 'lower' };
export const FILLED: Traits = { fallback: 'zeroDivision' };
export const BIASED: Traits = { interval: 'biased' };
export const NO_INTERVAL: Traits = { interval: 'none' };

export const define =
  (needs: Metric['needs']) =>
  (name: string, meaning: string, of: Metric['of'], traits: Traits = {}): Metric => ({
    name,
    needs,
    better: 'higher',
    range: UNIT,
    meaning,
    of,
    interval: 'counts',
    ...traits,
  });
