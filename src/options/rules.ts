// What each of the library's options may be.

import { AciertoError } from '../errors/error.js';
import { show } from '../errors/show.js';
import { keyOf } from '../label.js';
import type { Rules } from './check.js';
import { checkOptions, flag, isRecord, oneOf, rule, wholeNumber } from './check.js';
import type { Goal } from './types.js';
import { MAX_BINS } from './types.js';

const isNumber = (value: unknown): value is number => typeof value === 'number' && !Number.isNaN(value);
const isAmount = (value: unknown): value is number => isNumber(value) && value >= 0 && value < Infinity;
const isShare = (value: unknown): boolean => isNumber(value) && value > 0 && value < 1;
const isLabel = (value: unknown): boolean => keyOf(value) !== undefined;
const isLabelList = (value: unknown): boolean =>
  Array.isArray(value) && value.length > 0 && value.every(isLabel) && new Set(value.map(keyOf)).size === value.length;

export const amount = /* @__PURE__ */ rule(isAmount, 'a finite number, 0 or more');
const binCountRule = /* @__PURE__ */ wholeNumber(1, MAX_BINS);
const labelList = /* @__PURE__ */ rule(isLabelList, 'an array of distinct labels');
const costs = /* @__PURE__ */ rule(
  (value) => isRecord(value) && isAmount(value.fp) && isAmount(value.fn) && Object.keys(value).length === 2,
  'a cost of 0 or more for each kind of mistake, as in { fp: 1, fn: 20 }',
);

export const METRIC_RULE = /* @__PURE__ */ rule((value) => typeof value === 'string', "a metric's name");

const GOAL_RULES: Rules = {
  maximize: METRIC_RULE,
  costs,
  subjectTo: /* @__PURE__ */ rule(
    (value) => isRecord(value) && Object.values(value).every(Number.isFinite),
    'finite bounds on metrics, as in { precision: 0.9 }',
  ),
  beta: amount,
};

const INTERVAL_RULES: Rules = {
  level: /* @__PURE__ */ rule(isShare, 'between 0 and 1, as in 0.95'),
  resamples: /* @__PURE__ */ wholeNumber(20, 1_000_000),
  seed: /* @__PURE__ */ rule(Number.isSafeInteger, 'a whole number'),
};

function namesRule(value: unknown): string | undefined {
  const entries = typeof value === 'object' && value ? Object.entries(value) : [];
  if (entries.length === 0 || !entries.every(([key, name]) => /^-?\d+$/.test(key) && typeof name === 'string'))
    return "text for each class's number, as in ['cat', 'dog']";
  const met = new Set<string>();
  const twice = entries.find(([, name]) => met.size === met.add(name).size);
  return twice && `distinct, and ${show(twice[1])} names two classes`;
}

export const OPTION_RULES: Rules = {
  labels: labelList,
  names: namesRule,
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
  elementwise: flag,
  classAxis: /* @__PURE__ */ wholeNumber(-32, 32),
  spans: /* @__PURE__ */ oneOf('bio'),
  abstain: flag,
  beta: amount,
  topK: /* @__PURE__ */ wholeNumber(1, 1_000_000),
  costs,
  ordinal: flag,
  bins: (value) => {
    if (!isRecord(value)) return binCountRule(value);
    const { count, by } = checkOptions(value, { count: binCountRule, by: oneOf('quantile') });
    return count && by ? undefined : "a number, or { count: 10, by: 'quantile' }";
  },
  calibration: flag,
  prevalence: /* @__PURE__ */ rule(isShare, 'a share between 0 and 1, as in 0.02'),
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

export function checkGoal(goal: Goal): Goal {
  const { maximize, costs } = checkOptions(goal, GOAL_RULES);
  if ((maximize === undefined) === (costs === undefined)) {
    throw new AciertoError('invalid-option', "A goal takes either { maximize: 'f1' } or { costs: { fp: 1, fn: 20 } }.");
  }
  return goal;
}
