import type { StepSums, Steps } from '../engine/types.js';
import { LAST_OF_SCORE } from '../engine/types.js';
import type { Ranked } from './ranked.js';

/** Takes the threshold table block by block, so that one sweep serves several of these. */
export interface Sweeper {
  visit(steps: Steps): void;
}

/** The weights of a ranking's two classes. */
export interface ClassWeights {
  readonly positives: number;
  readonly negatives: number;
}

/** A threshold table that comes block by block. */
export interface StepSource extends ClassWeights {
  eachSteps(visit: (steps: Steps) => void): void;
}

export function sweep(ranked: StepSource, ...sweepers: (Sweeper | undefined)[]): void {
  ranked.eachSteps((steps) => {
    for (const sweeper of sweepers) sweeper?.visit(steps);
  });
}

/** All that `Areas` holds, as plain data. */
export interface AreaSums extends ClassWeights, StepSums {
  equalErrorRate: number;
}

/** The summary numbers of a ranking. Each is NaN without the classes that it needs. */
export class Areas implements Sweeper {
  readonly sums: AreaSums;

  /** Starts a sweep, or takes up the sums of one. */
  constructor({ positives, negatives }: ClassWeights, sums?: AreaSums) {
    this.sums = sums ?? {
      positives,
      negatives,
      doubledArea: 0,
      precisions: 0,
      remainders: 0,
      widestGap: 0,
      equalErrorRate: Number.NaN,
    };
  }

  static of(sums: AreaSums): Areas {
    return new Areas(sums, sums);
  }

  /** Trapezoids, so ties share credit. */
  get rocAuc(): number {
    const { doubledArea, positives, negatives } = this.sums;
    return Math.min(1, doubledArea / (2 * positives * negatives));
  }

  /** The step sum Σ Δrecall · precision, with no interpolation. */
  get averagePrecision(): number {
    return Math.min(1, (this.sums.precisions + this.sums.remainders) / this.sums.positives);
  }

  /** The two-sample Kolmogorov-Smirnov statistic: the greatest |TPR - FPR|. */
  get ks(): number {
    const { widestGap, positives, negatives } = this.sums;
    return widestGap / (positives * negatives);
  }

  /** Where the ROC polyline meets FPR = FNR. */
  get equalErrorRate(): number {
    return this.sums.equalErrorRate;
  }

  visit(steps: Steps): void {
    this.absorb(steps.sum(this.sums.positives, this.sums.negatives));
    if (Number.isNaN(this.sums.equalErrorRate)) this.findEqualError(steps);
  }

  /** Adds the sums of the steps that come next. */
  absorb(next: StepSums & Partial<AreaSums>): void {
    const { sums } = this;
    sums.doubledArea += next.doubledArea;
    sums.precisions += next.precisions;
    sums.remainders += next.remainders;
    sums.widestGap = Math.max(sums.widestGap, next.widestGap);
    if (Number.isNaN(sums.equalErrorRate)) sums.equalErrorRate = next.equalErrorRate ?? Number.NaN;
  }

  private findEqualError({ count, tp, fp }: Steps): void {
    const { positives, negatives } = this.sums;
    const excess = (at: number): number => fp[at] / negatives + tp[at] / positives - 1;
    if (!(excess(count) >= 0)) return;
    let at = 1;
    while (excess(at) < 0) at++;
    const share = -excess(at - 1) / (excess(at) - excess(at - 1));
    this.sums.equalErrorRate = (fp[at - 1] + share * (fp[at] - fp[at - 1])) / negatives;
  }
}

export function areasOf(ranked: StepSource): Areas {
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
