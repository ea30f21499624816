// What the catalogue says of a metric, and the evidence that its formula reads.

import type { OptionMention } from '../errors/wording.js';
import type { Options } from '../options/types.js';
import type { Areas } from '../ranking/areas.js';
import type { Cells } from '../tally/cells.js';
import type { ClassCounts, Outcomes } from '../tally/class-counts.js';
import type { Moments } from '../tally/moments.js';
import type { ClassAverage, Coverage } from './averages.js';
import type { ReliabilityBin } from './calibration.js';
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
  /** Where labels come from a threshold on probabilities: its odds, p/(1 - p). */
  odds?: number;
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
  calibration?: ReliabilityBin[];
  /** Sums as tally/probabilities.ts lays them out: for the top k, and for the losses. */
  topK?: Float64Array;
  losses?: { sums: Float64Array; shares: number[]; isBinary: boolean };
  /** With `calibration`: the logistic regression of the truth on the logits of binary probabilities. */
  recalibration?: { slope: number; intercept: number };
}

export type AreaName = 'rocAuc' | 'averagePrecision';

export interface MetricInfo<Name extends string = string> {
  name: Name;
  needs: 'labels' | 'a positive class' | 'binary scores' | 'a score matrix' | 'probabilities' | 'multilabel';
  better: 'higher' | 'lower' | 'neither';
  range: readonly [number, number];
  meaning: string;
}

/** The lists that pick a few metrics, each with its own order: the lowest number comes first. */
export interface Prominence {
  /** The table of main metrics. */
  table?: number;
  /** The tiles that lead a page. */
  tiles?: number;
  /** The columns of a table of groups. */
  groups?: number;
  /** What `compare` tests without being asked. */
  tests?: number;
  /** What decides a comparison, if the caller has no goal. */
  verdict?: number;
}

export interface Metric<Name extends string = string> extends MetricInfo<Name> {
  /** For headings and axes, where the name will not do. */
  title?: string;
  prominence?: Prominence;
  /** The option without which it is absent. */
  requires?: OptionMention;
  /** It is a total, and not a rate. */
  isAmount?: boolean;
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
  /** Which value that is: of `eachLosses` (log loss, squared error, in the top k), or of `eachLabelRanks`. */
  byRow?: { of: 'losses' | 'labelRanks'; index: number };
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
  <const Name extends string>(name: Name, meaning: string, of: Metric['of'], traits: Traits = {}): Metric<Name> => ({
    name,
    needs,
    better: 'higher',
    range: UNIT,
    meaning,
    of,
    interval: 'counts',
    ...traits,
  });

/** `traits` with a title, and places in the lists. */
export const shownAs = (title: string | undefined, prominence: Prominence, traits: Traits = {}): Traits => ({
  ...traits,
  title,
  prominence,
});
