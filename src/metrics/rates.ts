// One class against the rest. Each is NaN at 0/0; `filled` applies `zeroDivision`.

import type { Costs } from '../options/types.js';
import type { Outcomes } from '../tally/class-counts.js';

export type Rate = (outcomes: Outcomes) => number;

export const precision: Rate = ({ tp, fp }) => tp / (tp + fp);
export const recall: Rate = ({ tp, fn }) => tp / (tp + fn);
export const specificity: Rate = ({ tn, fp }) => tn / (tn + fp);
export const npv: Rate = ({ tn, fn }) => tn / (tn + fn);
export const fpr: Rate = ({ fp, tn }) => fp / (fp + tn);
export const fnr: Rate = ({ fn, tp }) => fn / (fn + tp);
export const jaccard: Rate = ({ tp, fp, fn }) => tp / (tp + fp + fn);
export const prevalence: Rate = ({ tp, fp, fn, tn }) => (tp + fn) / (tp + fp + fn + tn);
export const selectionRate: Rate = ({ tp, fp, fn, tn }) => (tp + fp) / (tp + fp + fn + tn);

/** From counts and not from precision and recall, so it is defined whenever the class occurs at all. */
export function fBeta(beta: number): Rate {
  const weight = beta * beta;
  return ({ tp, fp, fn }) => ((1 + weight) * tp) / ((1 + weight) * tp + weight * fn + fp);
}

export const f1: Rate = /* @__PURE__ */ fBeta(1);

export const youden: Rate = (outcomes) => recall(outcomes) - fpr(outcomes);
export const markedness: Rate = (outcomes) => precision(outcomes) + npv(outcomes) - 1;

// As in scikit-learn, a likelihood ratio over 0 is NaN and not Infinity.
export const positiveLikelihoodRatio: Rate = (outcomes) => recall(outcomes) / (fpr(outcomes) || Number.NaN);
export const negativeLikelihoodRatio: Rate = (outcomes) => fnr(outcomes) / (specificity(outcomes) || Number.NaN);

/** Of a multilabel row's own outcomes: 1 if every label is right. */
export const allRight: Rate = ({ fp, fn }) => +(fp + fn === 0);

export const cost =
  (costs: Costs): Rate =>
  ({ fp, fn }) =>
    costs.fp * fp + costs.fn * fn;

/** Vickers and Elkin's (tp - fp · odds) / n, with a threshold's odds as the price of a false positive. */
export const netBenefit =
  (odds: number): Rate =>
  ({ tp, fp, fn, tn }) =>
    (tp - (fp && fp * odds)) / (tp + fp + fn + tn);

export function oddsOf(threshold: number, logits: boolean | undefined): number {
  const probability = Math.min(1, Math.max(0, threshold));
  return logits ? Math.exp(threshold) : probability / (1 - probability);
}

export const filled = (value: number, zeroDivision = 0): number => (Number.isNaN(value) ? zeroDivision : value);
