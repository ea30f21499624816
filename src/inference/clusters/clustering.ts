// Variances where the rows of a cluster are not independent. Each cluster's influences are summed, and the variance is that
// of those sums: the sandwich estimate, which for AUC is Obuchowski's.

import type { Dataset } from '../../dataset/dataset.js';
import type { FloatArray } from '../../engine/arrays.js';
import { total } from '../../tally/cells.js';
import type { RowValues } from '../by-row/influences.js';
import { effectiveRows } from '../settings.js';
import { addUnweighted, addWeighted } from './sums.js';

/** With fewer clusters, or fewer degrees of freedom, no interval or test holds its level. */
export const LEAST_CLUSTERS = 10;
const LEAST_FREEDOM = 3;

/** Values that rows share by code are summed by code once, for up to this many codes. */
const FEW_CODES = 9;
/** With this many clusters behind every code, the degrees of freedom no longer matter. */
const MANY_CLUSTERS = 500;

export interface Spread {
  variance: number;
  freedom: number;
  /** Of the estimate: Σs³ / (Σs²)^1.5, over the clusters' sums. */
  skewness: number;
}

/** Each cluster's weight under each code, and the products of those summed over the clusters. */
interface ByCode {
  totals: Float64Array;
  products: Float64Array;
  /** What each code's rows would add to a variance, if they were independent. */
  masses: Float64Array;
  areMany: boolean;
}

export class Clustering {
  /** The clusters that have rows. */
  readonly count: number;
  /** By how much the variance would grow if the rows of each cluster were all alike. */
  readonly greatestEffect: number;
  private readonly ids: Int32Array;
  private readonly weights: FloatArray | undefined;
  private readonly clusterWeights: Float64Array;
  private readonly weight: number;
  private readonly byCodes = new Map<Int32Array, ByCode>();

  /** Without clusters, each row is its own. */
  constructor(
    dataset: Dataset,
    private readonly frequencyWeights: boolean,
  ) {
    const { ids, size } = dataset.clusters ?? {
      ids: new Int32Array(dataset.rows).map((_, row) => row),
      size: dataset.rows,
    };
    const weights = dataset.columns.weights?.values;
    const clusterWeights = new Float64Array(size);
    let count = 0;
    let weight = 0;
    let mass = 0;
    let square = 0;
    for (let row = 0; row < ids.length; row++) {
      const own = weights ? weights[row] : 1;
      clusterWeights[ids[row]] += own;
      mass += frequencyWeights ? own : own * own;
    }
    for (let id = 0; id < size; id++) {
      count += +(clusterWeights[id] > 0);
      weight += clusterWeights[id];
      square += clusterWeights[id] * clusterWeights[id];
    }
    [this.ids, this.weights, this.clusterWeights, this.count, this.weight] = [
      ids,
      weights,
      clusterWeights,
      count,
      weight,
    ];
    this.greatestEffect = square / mass;
  }

  isEnough({ freedom }: Spread): boolean {
    return this.count >= LEAST_CLUSTERS && freedom >= LEAST_FREEDOM;
  }

  /** Of a metric, and `independent`: the variance that it would have if the rows were. */
  spreadOf(influences: RowValues): Spread & { independent: number } {
    const { values, codes } = influences;
    const byCode = codes && values.length <= FEW_CODES ? this.sumByCode(codes, values.length) : undefined;
    if (!byCode?.areMany) {
      const { sums, independent } = this.sumByCluster(influences);
      return { ...this.spreadOfSums(sums), independent };
    }
    const mean = total(values.map((value, code) => value * byCode.totals[code])) / this.weight;
    const centred = values.map((value) => value - mean);
    const { length } = values;
    const square = total(
      byCode.products.map((product, at) => product * centred[at % length] * centred[Math.floor(at / length)]),
    );
    const independent = total(centred.map((value, code) => value * value * byCode.masses[code]));
    return { variance: (square * this.count) / (this.count - 1), freedom: Infinity, skewness: 0, independent };
  }

  /** Of one model's metric less another's, whose rows are in `other`. */
  spreadOfDifference(ours: RowValues, theirs: RowValues, other: Clustering): Spread {
    const [{ sums }, { sums: others }] = [this.sumByCluster(ours), other.sumByCluster(theirs)];
    for (let id = 0; id < sums.length; id++) sums[id] -= others[id];
    return this.spreadOfSums(sums);
  }

  /**
   * The degrees of freedom are Satterthwaite's, 2·E²/Var of the sum of squares, so that a few large clusters, or the few
   * that hold a rare class, count as few. Sums about a mean that they themselves set are too small by 1/freedom.
   */
  private spreadOfSums(sums: Float64Array): Spread {
    let [square, cube, fourth] = [0, 0, 0];
    for (let id = 0; id < sums.length; id++) {
      const own = sums[id] * sums[id];
      square += own;
      cube += own * sums[id];
      fourth += own * own;
    }
    const freedom = Math.min(
      this.count - 1,
      (2 * square * square) / Math.max(0, fourth - (square * square) / this.count) || Infinity,
    );
    return { variance: square * (1 + 1 / freedom), freedom, skewness: cube / square ** 1.5 || 0 };
  }

  /** Each cluster's sum of centred influences. */
  private sumByCluster(influences: RowValues): { sums: Float64Array; independent: number } {
    const { ids, weights, clusterWeights, frequencyWeights } = this;
    const sums = new Float64Array(clusterWeights.length);
    const { sum, mass, massTimesValue, massTimesSquare } = weights
      ? addWeighted(sums, ids, influences, weights, frequencyWeights)
      : addUnweighted(sums, ids, influences);
    const mean = sum / this.weight;
    for (let id = 0; id < sums.length; id++) sums[id] -= mean * clusterWeights[id];
    const independent = massTimesSquare - 2 * mean * massTimesValue + mean * mean * mass;
    // What rounding leaves of a constant is no spread.
    return independent > 1e-9 * massTimesSquare ? { sums, independent } : { sums: sums.fill(0), independent: 0 };
  }

  private sumByCode(codes: Int32Array, width: number): ByCode {
    const known = this.byCodes.get(codes);
    if (known) return known;
    const { ids, weights: rowWeights, frequencyWeights } = this;
    const weights = new Float64Array(this.clusterWeights.length * width);
    const [totals, masses, products] = [width, width, width * width].map((length) => new Float64Array(length));
    for (let row = 0; row < ids.length; row++) {
      const weight = rowWeights ? rowWeights[row] : 1;
      weights[ids[row] * width + codes[row]] += weight;
      masses[codes[row]] += frequencyWeights ? weight : weight * weight;
    }
    for (let first = 0; first < weights.length; first += width) {
      for (let code = 0; code < width; code++) {
        const own = weights[first + code];
        if (own === 0) continue;
        totals[code] += own;
        for (let other = 0; other < width; other++) products[code * width + other] += own * weights[first + other];
      }
    }
    const areMany = totals.every((sum, code) => effectiveRows(sum, products[code * width + code]) >= MANY_CLUSTERS);
    const byCode = { totals, products, masses, areMany };
    this.byCodes.set(codes, byCode);
    return byCode;
  }
}
