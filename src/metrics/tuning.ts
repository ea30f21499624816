import { STEP_BLOCK, type Steps } from '../engine/types.js';
import { AciertoError } from '../errors/error.js';
import { show } from '../errors/show.js';
import { say } from '../errors/wording.js';
import type { Goal, Options } from '../options/types.js';
import type { Ranked } from '../ranking/ranked.js';
import { binaryCounts, type Outcomes } from '../tally/class-counts.js';
import type { Coverage } from './averages.js';
import { findMetric, percentageHint, shown } from './catalogue.js';
import type { Metric } from './metric.js';
import type { Rate } from './rates.js';

interface Tuned {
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
  const { requires } = metric;
  const fault =
    requires && metric.interval === 'counts' && requires.option !== 'ordinal'
      ? say`needs ${requires}`
      : 'does not depend on a binary threshold. Choose a metric of the labels, such as f1';
  throw new AciertoError('invalid-option', say`A threshold cannot be chosen by ${show(metric.name)}, which ${fault}.`);
}

/** Values this close, relative to their size, differ by rounding alone. */
const TIE = 1e-13;
/** A wide margin for it, where erring only costs time. */
const ROUNDING = 1e-9;

/**
 * The best threshold among the observed scores and Infinity, which flags nothing. A metric for which lower is better is
 * minimised. A 0/0 meets no constraint. Among equals the highest threshold wins.
 */
export function tune(ranked: Ranked, goal: Goal, given: Options, covered?: Coverage): Tuned {
  const options = withGoal(given, goal);
  const metric = findMetric(goal.maximize ?? 'cost');
  const sign = metric.better === 'lower' ? -1 : 1;
  const formula = asRate(metric, options, covered);
  const objective: Rate = (outcomes) => shown(metric, formula(outcomes), options);
  const constraints = Object.entries(goal.subjectTo ?? {}).map(([name, bound]) => {
    const limited = findMetric(name);
    return {
      name,
      bound,
      better: limited.better,
      sign: limited.better === 'lower' ? -1 : 1,
      rate: asRate(limited, options, covered),
    };
  });

  const { positives, negatives, scores } = ranked;
  const outcomes = { tp: 0, fp: 0, fn: positives, tn: negatives };
  /** The objective, signed so that higher is better. */
  const meritAt = (tp: number, fp: number): number => {
    outcomes.tp = tp;
    outcomes.fp = fp;
    outcomes.fn = positives - tp;
    outcomes.tn = negatives - fp;
    return sign * objective(outcomes);
  };
  /** Of the outcomes last looked at. */
  const isAllowed = (): boolean =>
    constraints.every(({ rate, bound, sign }) => sign * (rate(outcomes) - bound) >= -TIE * Math.abs(bound));

  // A metric with a direction gains by each true positive and loses by each false one. So a block of thresholds can do
  // no better than its last tp with its first fp, and most blocks fall short of what the end of some other one reaches.
  const canSkip =
    scores.length > 8 * STEP_BLOCK && [metric, ...constraints].every(({ better }) => better !== 'neither');
  let reached = -Infinity;
  const reach = ({ count, tp, fp, flagged }: Steps): void => {
    const merit = meritAt(tp[count], fp[count]);
    if (merit > reached && scores[flagged[count] - 1] < Infinity && isAllowed()) reached = merit;
  };
  const isHopeless = ({ count, tp, fp }: Steps): boolean => {
    const [mostFound, fewestAlarms] = [tp[count], fp[0]];
    // At the table's edges some rate is 0/0, and stands outside that order.
    const isInside = tp[0] + fp[0] > 0 && mostFound + fp[count] < positives + negatives;
    const merit = meritAt(mostFound, fewestAlarms);
    const isBarred = constraints.some(
      ({ rate, bound, sign }) => sign * (rate(outcomes) - bound) < -ROUNDING * Math.abs(bound),
    );
    return isInside && (isBarred || merit < reached - ROUNDING * Math.abs(reached));
  };
  if (canSkip) ranked.eachSteps(reach);

  const best = { threshold: Number.NaN, value: Number.NaN, toBeat: -Infinity };
  const consider = (threshold: number, merit: number): void => {
    if (!isAllowed()) return;
    best.threshold = threshold;
    best.value = sign * merit + 0;
    best.toBeat = merit + TIE * Math.abs(merit);
  };
  if (!Number.isNaN(meritAt(0, 0))) consider(Infinity, meritAt(0, 0));
  ranked.eachSteps((steps) => {
    if (canSkip && isHopeless(steps)) return;
    for (let at = 1; at <= steps.count; at++) {
      const merit = meritAt(steps.tp[at], steps.fp[at]);
      // An infinite score cannot serve: as a threshold it flags nothing.
      if (merit > best.toBeat && scores[steps.flagged[at] - 1] < Infinity)
        consider(scores[steps.flagged[at] - 1], merit);
    }
  });
  if (!Number.isNaN(best.threshold)) return { threshold: best.threshold, value: best.value };

  const wanted = constraints.map(({ name, bound, sign }) => `${name} ${sign > 0 ? '>=' : '<='} ${bound}`).join(' and ');
  const hint = constraints.map(({ name, bound }) => percentageHint(findMetric(name), bound)).join('');
  const message = wanted
    ? `No threshold gives ${wanted} with a defined ${metric.name}. ${hint.trim() || 'Loosen the constraint, or use a better model.'}`
    : `${metric.name} is 0/0 at every threshold, so none can be chosen. The rows need both classes.`;
  throw new AciertoError('unmet-constraint', message);
}

/** A goal's own costs and beta come before those of the options. */
export const withGoal = (options: Options, { beta = options.beta, costs = options.costs }: Goal): Options => ({
  ...options,
  beta,
  costs: costs && { ...costs },
});
