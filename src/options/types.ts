import type { Label } from '../label.js';
import { NO_ANSWER, NO_ENTITY, WRONG_TAG } from '../label.js';
import type { MetricName } from '../metrics/catalogue.js';
import { isRecord } from './check.js';

/** A `WebAssembly.Module` is `acierto/engine.wasm`, compiled by a host that forbids compiling bytes. */
export type EngineChoice = 'wasm' | 'js' | WebAssembly.Module;

export const MAX_BINS = 10_000;

export type Average = 'macro' | 'micro' | 'weighted' | 'samples' | 'none';

/** What one false positive and one false negative cost. */
export interface Costs {
  fp: number;
  fn: number;
}

/** What a threshold is chosen for: the best value of a metric, or the least cost. */
export interface Goal {
  maximize?: MetricName;
  costs?: Costs;
  /** A floor for each metric named; a ceiling where lower is better. */
  subjectTo?: { [Name in MetricName]?: number };
  /** For `fBeta`. */
  beta?: number;
}

export interface IntervalOptions {
  /** 0.95 by default. */
  level?: number;
  /** 1,000 by default. */
  resamples?: number;
  /** Fixed by default, so that a run can be repeated. */
  seed?: number;
}

export interface Options {
  /** The full set of classes and their order, which is also the order of score columns. */
  labels?: readonly Label[];
  /** What results call the classes 0, 1 and so on: a list, or an object such as a model's `id2label`. */
  names?: Readonly<Record<number, string>>;
  /** The class that binary metrics describe; among more than two, that class against the rest. */
  positive?: Label;
  /** How a one-number metric covers several classes. `'none'` gives an array in label order. */
  average?: Average;
  /** Average over these classes only, keeping every row. */
  averageOver?: readonly Label[];
  /** Leave out rows with this truth, and leave that label out of averages. */
  ignore?: Label | readonly Label[];
  /** What a null, undefined or NaN label, score or weight does. `'error'` by default. */
  missing?: 'error' | 'skip';
  /** The value of a 0/0 precision, recall or F: 0 (default), 1, or NaN to leave it out of averages. */
  zeroDivision?: number;
  /** Flag a row when its score is at least this: 0.5 by default, or 0 with `logits`. Or a goal to choose it by. */
  threshold?: number | readonly number[] | Goal;
  /** Scores are logits, not probabilities. */
  logits?: boolean;
  /** Rows hold several labels, as 0/1 indicators or lists of text. */
  multilabel?: boolean;
  /** Multilabel, where lists of numbers are the labels themselves. */
  labelLists?: boolean;
  /** Every element of a tensor, or of a row's list, is a sample. */
  elementwise?: boolean;
  /** With `elementwise`: the axis of the scores that has the classes, where the shapes do not show it. */
  classAxis?: number;
  /** Rows are sequences of tags in BIO, IOB1 or BIOES, and the classes are the types of whole entities. */
  spans?: 'bio';
  /** A prediction that is missing, or is no class, is a miss and not an error. */
  abstain?: boolean;
  /** How many times more recall matters than precision, for `fBeta`. */
  beta?: number;
  /** Adds `topKAccuracy`. */
  topK?: number;
  /** Adds `cost`. */
  costs?: Costs;
  /** The classes are ordered. Adds `linearKappa` and `quadraticKappa`. */
  ordinal?: boolean;
  /** The number of calibration bins, 10 by default. They are equal in width, or by `'quantile'` in mass. */
  bins?: number | { count: number; by: 'quantile' };
  /** Adds `calibrationSlope` and `calibrationIntercept`. */
  calibration?: boolean;
  /** Weigh the two classes so that the positive one has this share. */
  prevalence?: number;
  /** Adds confidence intervals. */
  intervals?: boolean | IntervalOptions;
  /** A weight is a number of identical rows. Affects intervals and tests only. */
  frequencyWeights?: boolean;
  /** Rank in fixed memory, with guaranteed bounds. */
  binned?: boolean;
  engine?: EngineChoice;
}

export const binCount = ({ bins = 10 }: Options): number => (typeof bins === 'number' ? bins : bins.count);

/** The classes that come after the caller's own, in this order. */
export const hiddenClasses = ({ abstain, spans }: Options): string[] =>
  spans ? [NO_ENTITY, WRONG_TAG] : abstain ? [NO_ANSWER] : [];

export const isGoal = (threshold: Options['threshold']): threshold is Goal => isRecord(threshold);
export const isMultilabel = (options: Options): boolean => Boolean(options.multilabel || options.labelLists);

export function ignoredLabels({ ignore }: Options): readonly Label[] {
  return ignore === undefined ? [] : typeof ignore === 'object' ? ignore : [ignore];
}
