import type { EngineChoice } from '../engine/choice.js';
import { MAX_BINS } from '../engine/engine.js';
import { AciertoError, show } from '../errors.js';
import { keyOf, type Label } from './label.js';

export type Average = 'macro' | 'micro' | 'weighted' | 'samples' | 'none';

/** What one false positive and one false negative cost. */
export interface Costs {
  fp: number;
  fn: number;
}

/** What a threshold is chosen for: the best value of a metric, or the least cost. */
export interface Goal {
  maximize?: string;
  costs?: Costs;
  /** A floor for each metric named; a ceiling where lower is better. */
  subjectTo?: Record<string, number>;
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
  /** How many times more recall matters than precision, for `fBeta`. */
  beta?: number;
  /** Adds `topKAccuracy`. */
  topK?: number;
  /** Adds `cost`. */
  costs?: Costs;
  /** The classes are ordered. Adds `linearKappa` and `quadraticKappa`. */
  ordinal?: boolean;
  /** The number of calibration bins, 10 by default. */
  bins?: number;
  /** Adds confidence intervals. */
  intervals?: boolean | IntervalOptions;
  /** A weight is a number of identical rows. Affects intervals and tests only. */
  frequencyWeights?: boolean;
  /** Rank in fixed memory, with guaranteed bounds. */
  binned?: boolean;
  engine?: EngineChoice;
}

/** Says what a value must be, if it is not that. */
export type Rule = (value: unknown) => string | undefined;
export type Rules = Readonly<Record<string, Rule | undefined>>;

export const rule =
  (holds: (value: unknown) => boolean, expected: string): Rule =>
  (value) =>
    holds(value) ? undefined : expected;

export const oneOf = (...choices: unknown[]): Rule =>
  rule((value) => choices.includes(value), `one of ${choices.map(show).join(', ')}`);

export const wholeNumber = (least: number, most: number): Rule =>
  rule(
    (value) => Number.isInteger(value) && (value as number) >= least && (value as number) <= most,
    `a whole number from ${least} to ${most}`,
  );

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value) && !ArrayBuffer.isView(value);

export const anything: Rule = () => undefined;
export const flag = /* @__PURE__ */ oneOf(true, false);

const isNumber = (value: unknown): value is number => typeof value === 'number' && !Number.isNaN(value);
const isAmount = (value: unknown): value is number => isNumber(value) && value >= 0 && value < Infinity;
const isLabel = (value: unknown): boolean => keyOf(value) !== undefined;
const isLabelList = (value: unknown): boolean =>
  Array.isArray(value) && value.length > 0 && value.every(isLabel) && new Set(value.map(keyOf)).size === value.length;

export const amount = /* @__PURE__ */ rule(isAmount, 'a finite number, 0 or more');
const labelList = /* @__PURE__ */ rule(isLabelList, 'an array of distinct labels');
const costs = /* @__PURE__ */ rule(
  (value) => isRecord(value) && isAmount(value.fp) && isAmount(value.fn) && Object.keys(value).length === 2,
  'a cost of 0 or more for each kind of mistake, as in { fp: 1, fn: 20 }',
);

const GOAL_RULES: Rules = {
  maximize: /* @__PURE__ */ rule((value) => typeof value === 'string', "a metric's name"),
  costs,
  subjectTo: /* @__PURE__ */ rule(
    (value) => isRecord(value) && Object.values(value).every(Number.isFinite),
    'finite bounds on metrics, as in { precision: 0.9 }',
  ),
  beta: amount,
};

const INTERVAL_RULES: Rules = {
  level: /* @__PURE__ */ rule((value) => isNumber(value) && value > 0 && value < 1, 'between 0 and 1, as in 0.95'),
  resamples: /* @__PURE__ */ wholeNumber(20, 1_000_000),
  seed: /* @__PURE__ */ rule(Number.isSafeInteger, 'a whole number'),
};

export const OPTION_RULES: Rules = {
  labels: labelList,
  positive: /* @__PURE__ */ rule(isLabel, 'a label: text, a whole number or a boolean'),
  average: /* @__PURE__ */ oneOf('macro', 'micro', 'weighted', 'samples', 'none'),
  averageOver: labelList,
  ignore: /* @__PURE__ */ rule((value) => isLabel(value) || isLabelList(value), 'a label or an array of labels'),
  missing: /* @__PURE__ */ oneOf('error', 'skip'),
  zeroDivision: /* @__PURE__ */ oneOf(0, 1, Number.NaN),
  threshold: (value) => {
    if (isRecord(value)) return void checkGoal(value);
    const holds = isNumber(value) || (Array.isArray(value) && value.every(isNumber));
    return holds ? undefined : "a number, an array with one for each label, or a goal such as { maximize: 'f1' }";
  },
  logits: flag,
  multilabel: flag,
  labelLists: flag,
  beta: amount,
  topK: /* @__PURE__ */ wholeNumber(1, 1_000_000),
  costs,
  ordinal: flag,
  bins: /* @__PURE__ */ wholeNumber(1, MAX_BINS),
  intervals: (value) =>
    isRecord(value) ? void checkOptions(value, INTERVAL_RULES) : flag(value) && 'true, or { level, resamples, seed }',
  frequencyWeights: flag,
  binned: flag,
  engine: /* @__PURE__ */ rule(
    (value) =>
      value === 'wasm' || value === 'js' || Object.prototype.toString.call(value) === '[object WebAssembly.Module]',
    '"wasm", "js" or a WebAssembly.Module',
  ),
};

/** Refuses an unknown option or a bad value. An option set to `undefined` is not set. */
export function checkOptions<T extends object>(options: T, rules: Rules = OPTION_RULES): T {
  if (!isRecord(options))
    throw new AciertoError('invalid-option', `Options go in an object, but ${show(options)} was given.`);
  for (const name in options) {
    const value = options[name];
    const check = Object.hasOwn(rules, name) ? rules[name] : undefined;
    if (!check)
      throw new AciertoError(
        'invalid-option',
        `There is no option ${show(name)} here. ${suggestion(name, Object.keys(rules))}`,
      );
    const expected = value === undefined ? undefined : check(value);
    if (expected) throw new AciertoError('invalid-option', `\`${name}\` is ${show(value)}, but must be ${expected}.`);
  }
  return options;
}

export function checkGoal(goal: Goal): Goal {
  const { maximize, costs } = checkOptions(goal, GOAL_RULES);
  if ((maximize === undefined) === (costs === undefined)) {
    throw new AciertoError('invalid-option', "A goal takes either { maximize: 'f1' } or { costs: { fp: 1, fn: 20 } }.");
  }
  return goal;
}

export const isGoal = (threshold: Options['threshold']): threshold is Goal => isRecord(threshold);
export const isMultilabel = (options: Options): boolean => Boolean(options.multilabel || options.labelLists);

export function ignoredLabels({ ignore }: Options): readonly Label[] {
  return ignore === undefined ? [] : typeof ignore === 'object' ? ignore : [ignore];
}

/** The way out of an unknown name: the known one with the most letter pairs in common, or else all of them. */
export function suggestion(name: string, known: readonly string[]): string {
  const pairs = (text: string): string[] =>
    Array.from(` ${text}`, (_, at) => ` ${text} `.toLowerCase().slice(at, at + 2));
  const given = pairs(name);
  const likeness = known.map(
    (other) => (2 * pairs(other).filter((pair) => given.includes(pair)).length) / (given.length + other.length + 1),
  );
  const best = Math.max(...likeness);
  return best >= 0.5 ? `Did you mean ${show(known[likeness.indexOf(best)])}?` : `The choices are ${known.join(', ')}.`;
}
