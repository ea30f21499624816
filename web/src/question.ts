// A question as the library's options.

import type { Condition, Costs, Goal, Report } from 'acierto';
import type { Prepared, Question, Result } from './types.js';

export const USUAL_COSTS: Costs = { fp: 1, fn: 5 };

export function pricesOf(question: Question, { isBinary, models }: Prepared): { beta?: number; costs?: Costs } {
  if (!isBinary) return {};
  const { beta, fp, fn, threshold, metric } = question;
  // Costs decide a comparison, so there they count only once they are asked for.
  const hasCosts = models.length === 1 || (fp ?? fn) !== undefined || threshold === 'cost' || metric === 'cost';
  return {
    beta: beta === 1 ? undefined : beta,
    costs: hasCosts ? { fp: fp ?? USUAL_COSTS.fp, fn: fn ?? USUAL_COSTS.fn } : undefined,
  };
}

export function thresholdOf(question: Question, prepared: Prepared, model: string): number | Goal | undefined {
  if (!Object.hasOwn(prepared.scales, model)) return undefined;
  const { beta, costs } = pricesOf(question, prepared);
  const wanted = ownThreshold(question, model) ?? question.threshold ?? (prepared.needsThreshold ? 'fBeta' : undefined);
  if (wanted === 'fBeta') return beta === undefined ? { maximize: 'f1' } : { maximize: 'fBeta', beta };
  return wanted === 'cost' ? { costs } : wanted;
}

export const ownThreshold = ({ thresholds = {} }: Question, model: string): number | undefined =>
  Object.hasOwn(thresholds, model) ? thresholds[model] : undefined;

export const reportOf = (result: Result, model: string): Report => ('models' in result ? result.models[model] : result);

export function describeValues(condition: Condition): string {
  if ('value' in condition) return String(condition.value ?? 'no value');
  const [from, to] = [condition.from, condition.to].map((end) => Number(end.toPrecision(7)));
  if (from === -Infinity) return `under ${to}`;
  return to === Infinity ? `${from} or more` : `${from} to under ${to}`;
}

export const describeCondition = (condition: Condition): string => `${condition.feature}: ${describeValues(condition)}`;
