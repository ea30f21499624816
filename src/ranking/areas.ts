import type { Steps } from '../engine/types.js';
import { LAST_OF_SCORE } from '../engine/types.js';
import type { Ranked } from './ranked.js';

/** Takes the threshold table block by block, so that one sweep serves several of these. */
export interface Sweeper {
  visit(steps: Steps): void;
}

export function sweep(ranked: Ranked, ...sweepers: (Sweeper | undefined)[]): void {
  ranked.eachSteps((steps) => {
    for (const sweeper of sweepers) sweeper?.visit(steps);
  });
}

/** The ordered numbers of a ranking. Each is NaN without the classes that it needs. */
export class Areas implements Sweeper {
  /** Where the ROC polyline meets FPR = FNR. */
  equalErrorRate = Number.NaN;
  private doubledArea = 0;
  private precisions = 0;
  private widestGap = 0;
  private readonly positives: number;
  private readonly negatives: number;

  constructor({ positives, negatives }: Ranked) {
    this.positives = positives;
    this.negatives = negatives;
  }

  /** Trapezoids, so ties share credit. */
  get rocAuc(): number {
    return Math.min(1, this.doubledArea / (2 * this.positives * this.negatives));
  }

  /** The step sum Σ Δrecall · precision, with no interpolation. */
  get averagePrecision(): number {
    return Math.min(1, this.precisions / this.positives);
  }

  /** The two-sample Kolmogorov-Smirnov statistic: the greatest |TPR - FPR|. */
  get ks(): number {
    return this.widestGap / (this.positives * this.negatives);
  }

  visit(steps: Steps): void {
    const { doubledArea, precisions, widestGap } = steps.sum(this.positives, this.negatives);
    this.doubledArea += doubledArea;
    this.precisions += precisions;
    this.widestGap = Math.max(this.widestGap, widestGap);
    if (Number.isNaN(this.equalErrorRate)) this.findEqualError(steps);
  }

  private findEqualError({ count, tp, fp }: Steps): void {
    const excess = (at: number): number => fp[at] / this.negatives + tp[at] / this.positives - 1;
    if (!(excess(count) >= 0)) return;
    let at = 1;
    while (excess(at) < 0) at++;
    const share = -excess(at - 1) / (excess(at) - excess(at - 1));
    this.equalErrorRate = (fp[at - 1] + share * (fp[at] - fp[at - 1])) / this.negatives;
  }
}

export function areasOf(ranked: Ranked): Areas {
  const areas = new Areas(ranked);
  sweep(ranked, areas);
  return areas;
}

/** The area up to `maxFpr`, standardised after McClish so that chance is 0.5 and perfection 1. */
export function partialRocAuc(ranked: Ranked, maxFpr: number): number {
  const limit = maxFpr * ranked.negatives;
  let area = 0;
  ranked.eachSteps(({ count, tp, fp }) => {
    for (let at = 1; at <= count && fp[at - 1] < limit; at++) {
      const width = Math.min(fp[at], limit) - fp[at - 1];
      if (width > 0) area += width * (tp[at - 1] + ((tp[at] - tp[at - 1]) * width) / (fp[at] - fp[at - 1]) / 2);
    }
  });
  const chance = maxFpr ** 2 / 2;
  return 0.5 * (1 + (area / (ranked.positives * ranked.negatives) - chance) / (maxFpr - chance));
}

export interface Bounds {
  rocAuc: [number, number];
  averagePrecision: [number, number];
}

/**
 * What AUC and AP could be under any order within each step. For AP the best case is a step's positives tied ahead of
 * its negatives, and the worst is below the integral of precision over positives that come one by one after them.
 */
export function boundsOf(ranked: Ranked): Bounds {
  let [won, tied, low, high] = [0, 0, 0, 0];
  ranked.eachSteps(({ count, tp, fp }) => {
    for (let at = 1; at <= count; at++) {
      const [found, alarms] = [tp[at] - tp[at - 1], fp[at] - fp[at - 1]];
      won += alarms * tp[at - 1];
      tied += alarms * found;
      if (found === 0) continue;
      high += (found * tp[at]) / (tp[at] + fp[at - 1]);
      low += found - (fp[at] && fp[at] * Math.log1p(found / (tp[at - 1] + fp[at])));
    }
  });
  const pairs = ranked.positives * ranked.negatives;
  return {
    rocAuc: [won / pairs, (won + tied) / pairs],
    averagePrecision: [low / ranked.positives, high / ranked.positives],
  };
}

/**
 * For one class's ranking, its AUC against each other class alone: Hand and Till's A(i|j). `classOfRow` is indexed by
 * `ranked.rows`. A class with no rows gets NaN.
 */
export function aucAgainstEach(ranked: Ranked, classOfRow: Int32Array, classCount: number): Float64Array {
  const { marks, weights } = ranked;
  const rows = ranked.rows as Uint32Array;
  const [losses, sizes] = [new Float64Array(classCount), new Float64Array(classCount)];
  ranked.eachSteps(({ count, tp, flagged }) => {
    for (let at = flagged[0], step = 1; step <= count; at++) {
      const weight = weights ? weights[at] : 1;
      const other = classOfRow[rows[at]];
      losses[other] += weight * (tp[step - 1] + tp[step]);
      sizes[other] += weight;
      step += (marks[at] & LAST_OF_SCORE) >> 1;
    }
  });
  return losses.map((lost, other) => lost / (2 * ranked.positives * sizes[other]));
}
