import type { GroupValue } from '../dataset/groups.js';
import type { Change } from '../diagnosis/changes.js';
import type { Wording } from '../errors/wording.js';
import type { Label } from '../label.js';
import type { ReliabilityBin } from '../metrics/calibration.js';
import type { Costs, Goal } from '../options/types.js';
import type { Bounds } from '../ranking/areas.js';
import type { ThresholdTable } from '../ranking/threshold-table.js';

/** One class against the rest. Where scores give no labels (see the note `not-probabilities`), counts and rates are NaN. */
export interface ClassRow {
  label: Label;
  support: number;
  tp: number;
  fp: number;
  fn: number;
  tn: number;
  precision: number;
  recall: number;
  specificity: number;
  f1: number;
  /** Also called IoU. */
  jaccard: number;
  /** With `abstain`: its rows that have no answer. They are among `fn`. */
  unanswered?: number;
  rocAuc?: number;
  averagePrecision?: number;
}

export interface Confusion {
  truth: Label;
  predicted: Label;
  count: number;
}

export interface Note {
  code: string;
  message: string;
  /** Where the message mentions options: the same with those as data, for an interface that has its own names for them. */
  wording?: Wording;
}

/** Thinned, for plots. Areas come from all rows. */
export interface Curves {
  /** The scored class's threshold table, or each class's if there are at most 20. */
  rankings: (ThresholdTable<number[]> & { label: Label })[];
  reliability?: ReliabilityBin[];
}

export type Group = Record<string, GroupValue>;

export interface Gap {
  difference: number;
  /** The lowest value over the highest. NaN if the lowest is negative. */
  ratio: number;
  /** With `intervals`: of the difference, allowing for chance in which groups came out lowest and highest. */
  interval?: [number, number];
  lowest: Group;
  highest: Group;
}

/** Each metric in each fold, in the order of `names`. A fold where it is 0/0 has NaN, and no part in the mean. */
export interface Folds {
  count: number;
  names: GroupValue[];
  /** `sd` is the sample standard deviation. */
  metrics: Record<string, { mean: number; sd: number; values: number[] }>;
  /** If the threshold is tuned: the one that each fold was judged at, chosen on the other folds. */
  thresholds?: (number | number[])[];
}

/** Plain data: it survives `structuredClone`. */
export interface Report {
  task: 'binary' | 'multiclass' | 'multilabel';
  /** Rows evaluated. */
  samples: number;
  /** Rows left out by `ignore` or `missing: 'skip'`. */
  skipped: number;
  /** Multilabel cells left out in the same ways, from rows that were evaluated. Absent if there are none. */
  masked?: number;
  /** With the column `clusters`: how many there are. */
  clusters?: number;
  labels: Label[];
  positive?: Label;
  threshold?: number | number[];
  /** What the threshold was chosen for, if it was tuned. */
  goal?: Goal;
  /** The options of these names, where they were given. `level` is that of the intervals. */
  beta?: number;
  costs?: Costs;
  prevalence?: number;
  spans?: 'bio';
  elementwise?: boolean;
  level?: number;
  /** Rows are truth and columns are predictions. Up to 256 classes. */
  matrix?: number[][];
  /** The 20 commonest mistakes. */
  confusions?: Confusion[];
  classes: ClassRow[];
  /** A metric that does not apply is absent. */
  metrics: Record<string, number>;
  /** The metrics whose value stands in for a 0/0. Gates and gaps treat them as having none. */
  undefinedMetrics?: string[];
  /** With `intervals`. One that would not hold its level is absent; see the note `no-interval`. */
  intervals?: Record<string, [number, number]>;
  /** With `binned`: the exact value lies within these. */
  bounds?: Bounds;
  curves?: Curves;
  folds?: Folds;
  /** Sorted, each with the labels, positive class and threshold of the whole. */
  groups?: GroupReport[];
  /** Over the groups where the metric is defined. */
  gaps?: Record<string, Gap>;
  notes: Note[];
}

export type GroupReport = Report & { group: Group };

/** Two models on one metric. Where the rows are too few for a test, the interval and p-values are NaN. */
export interface Difference {
  a: string;
  b: string;
  metric: string;
  /** a - b */
  difference: number;
  interval: [number, number];
  /** Two-sided. */
  pValue: number;
  /** By Holm's method, over the pairs of models on this metric. */
  adjustedPValue: number;
  test: 'mcnemar' | 'delong' | 'bootstrap' | 'influence';
}

export interface Verdict {
  /** The metric that decides, or null if the models have none in common. */
  metric: string | null;
  /** Null where no model is shown to be better than every other. */
  winner: string | null;
}

/** Plain data, as a report is. */
export interface Comparison {
  models: Record<string, Report>;
  /** Every pair of models in the order given, on each tested metric that has a value for both. */
  differences: Difference[];
  verdict: Verdict;
  /** The model that the others are shown against, where the command was given one. */
  baseline?: string;
  /** For each pair of models that label the same classes, the rows that only one of the two gets right. */
  changes: Change[];
  /** Of the intervals. */
  level: number;
  /** What each model's threshold was chosen for, if thresholds were tuned. */
  goal?: Goal;
  notes: Note[];
}
