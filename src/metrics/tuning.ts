import type { Goal, Options } from '../columns/options.js';
import { AciertoError, show } from '../errors.js';
import { binaryCounts, type Outcomes } from '../tallies/class-counts.js';
import type { Ranked } from '../tallies/ranked.js';
import type { Coverage } from './averages.js';
import { findMetric, type Metric, shown } from './catalogue.js';
import type { Rate } from './rates.js';

export interface Tuned {
  threshold: number;
  /** The goal's metric there. */
  value: number;
}

/** A catalogue metric as a function of the positive class's outcomes. `covered` is for [negative, positive]. */
function asRate(metric: Metric, options: Options, covered: Coverage): Rate {
  const own = metric.rate?.(options);
  if (own) return own;
  const matrix = { cells: { a: new Int32Array(), b: new Int32Array(), weight: new Float64Array() } };
  const rate = (outcomes: Outcomes): number | undefined =>
    metric.of({ options, covered, matrix, counts: binaryCounts(outcomes, 1) });
  if (rate({ tp: 1, fp: 1, fn: 1, tn: 1 }) !== undefined) return rate as Rate;
  const option = metric.name === 'cost' ? '`costs`' : metric.name.toLowerCase().endsWith('fbeta') && '`beta`';
  const fault = option
    ? `needs ${option}`
    : 'does not depend on a binary threshold. Choose a metric of the labels, such as f1';
  throw new AciertoError('invalid-option', `A threshold cannot be chosen by ${show(metric.name)}, which ${fault}.`);
}

/** Values this close, relative to their size, differ by rounding alone. */
const TIE = 1e-13;

/**
 * The best threshold among the observed scores and Infinity, which flags nothing. A metric for which lower is better is
 * minimised. A 0/0 meets no constraint. Among equals the highest threshold wins.
 */
export function tune(ranked: Ranked, goal: Goal, given: Options, covered?: Coverage): Tuned {
  const options = { ...given, beta: goal.beta ?? given.beta, costs: goal.costs ?? given.costs };
  const metric = findMetric(goal.maximize ?? 'cost');
  const sign = metric.better === 'lower' ? -1 : 1;
  const formula = asRate(metric, options, covered);
  const objective: Rate = (outcomes) => shown(metric, formula(outcomes), options);
  const constraints = Object.entries(goal.subjectTo ?? {}).map(([name, bound]) => {
    const limited = findMetric(name);
    return { name, bound, sign: limited.better === 'lower' ? -1 : 1, rate: asRate(limited, options, covered) };
  });

  const { positives, negatives, scores } = ranked;
  const outcomes = { tp: 0, fp: 0, fn: positives, tn: negatives };
  const best = { threshold: Number.NaN, value: Number.NaN, toBeat: -Infinity };
  const consider = (threshold: number, value: number): void => {
    for (const { rate, bound, sign } of constraints)
      if (!(sign * (rate(outcomes) - bound) >= -TIE * Math.abs(bound))) return;
    best.threshold = threshold;
    best.value = value;
    best.toBeat = sign * value + TIE * Math.abs(value);
  };

  if (!Number.isNaN(objective(outcomes))) consider(Infinity, objective(outcomes));
  ranked.eachSteps(({ count, tp, fp, flagged }) => {
    for (let at = 1; at <= count; at++) {
      outcomes.tp = tp[at];
      outcomes.fp = fp[at];
      outcomes.fn = positives - tp[at];
      outcomes.tn = negatives - fp[at];
      const value = objective(outcomes);
      // An infinite score cannot serve: as a threshold it flags nothing.
      if (sign * value > best.toBeat && scores[flagged[at] - 1] < Infinity) consider(scores[flagged[at] - 1], value);
    }
  });
  if (!Number.isNaN(best.threshold)) return { threshold: best.threshold, value: best.value };

  const wanted = constraints.map(({ name, bound, sign }) => `${name} ${sign > 0 ? '>=' : '<='} ${bound}`).join(' and ');
  const message = wanted
    ? `No threshold gives ${wanted} with a defined ${metric.name}. Loosen the constraint, or use a better model.`
    : `${metric.name} is 0/0 at every threshold, so none can be chosen. The rows need both classes.`;
  throw new AciertoError('unmet-constraint', message);
}
