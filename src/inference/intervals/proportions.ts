import type { Evidence, Metric } from '../../metrics/metric.js';
import { bisect } from '../distributions.js';
import type { Interval } from '../settings.js';
import { observed, type Table } from '../tables.js';

/** Wilson's score interval, without continuity correction. */
export function wilson(share: number, rows: number, z: number): Interval {
  const added = (z * z) / rows;
  const reach = Math.sqrt(added * (share * (1 - share) + added / 4));
  return [(share + added / 2 - reach) / (1 + added), (share + added / 2 + reach) / (1 + added)];
}

/** Kish's variance is kept while it is within this factor of the true one. */
const KISH_SLACK = 1.15;

/**
 * Returns a function that gives the interval of any of a table's proportions.
 *
 * Kish's n supposes that hits and misses weigh alike. Where they do not, as for precision with weights by class, a
 * share p has variance p·q·(q·hit + p·miss)/Σw, with `hit` and `miss` each side's Σw²/Σw. The interval is then, as
 * Wilson's is, every p within z of its own standard errors.
 */
export function proportionsOf({ cells, evidenceOf }: Table, z: number): (metric: Metric, of: Evidence) => Interval {
  const [observedSquares, weights, squares] = [observed(cells, cells.square), cells.weight, cells.square].map(
    evidenceOf,
  );
  return (metric, evidence) => {
    const trialsIn = (amounts: Evidence): number => metric.trials?.(amounts) as number;
    const shareIn = (amounts: Evidence): number => metric.of(amounts) as number;
    const [share, weight] = [shareIn(evidence), trialsIn(evidence)];
    const pooled = trialsIn(observedSquares) / weight;
    // The imagined rows say what an empty side would weigh.
    const unit = trialsIn(squares) / trialsIn(weights);
    const hit = (unit * shareIn(squares)) / shareIn(weights) || pooled;
    const miss = (unit * (1 - shareIn(squares))) / (1 - shareIn(weights)) || pooled;
    const unitAt = (p: number): number => (1 - p) * hit + p * miss;

    const excess = unitAt(share) / pooled;
    if (!(excess > KISH_SLACK || excess < 1 / KISH_SLACK)) return wilson(share, weight / pooled, z);
    const isRejected = (p: number): boolean => (p - share) ** 2 * weight >= z * z * p * (1 - p) * unitAt(p);
    return [bisect(share, 0, isRejected), bisect(share, 1, isRejected)];
  };
}
