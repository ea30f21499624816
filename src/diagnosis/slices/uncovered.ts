import type { Clusters } from '../../dataset/clusters.js';
import type { Dataset } from '../../dataset/dataset.js';
import { take } from '../../dataset/take.js';
import { eachRowsWithin } from '../../engine/diagnosis.js';
import type { CodeRange } from '../../engine/js/diagnosis-types.js';
import { addByCluster, type ClusterSums, emptyClusterSums } from './clusters.js';
import type { Feature } from './features.js';
import { type Losses, lossesAt } from './losses.js';
import { type Cross, EVERY_CODE, tabulateLosses } from './tables.js';

/** What a search is over. */
export interface Space {
  dataset: Dataset;
  features: readonly Feature[];
  crosses: readonly Cross[];
  losses: Losses;
}

/** The rows that no listed slice covers. Each row is taken out of the tables once, so all slices cost one more pass. */
export class Uncovered {
  readonly tables: Float64Array[];
  private readonly covered: Uint8Array;
  private byCluster: ClusterSums | undefined;

  constructor(
    private readonly space: Space,
    all: readonly Float64Array[],
  ) {
    this.tables = all.map((table) => table.slice());
    this.covered = new Uint8Array(space.losses.states.length);
  }

  /** `count` is how many of the slice's rows are not yet covered. */
  cover(slice: readonly CodeRange[], count: number): void {
    const { dataset, features, crosses, losses } = this.space;
    const rows = this.claimRows(slice, count, this.covered);
    const taken = features.map(({ codes, size }) => ({ codes: take(codes, rows), size }));
    for (const [index, table] of tabulateLosses(
      dataset.codebook.engine,
      taken,
      crosses,
      lossesAt(losses, rows),
    ).entries())
      for (let at = 0; at < table.length; at++) this.tables[index][at] -= table[at];
    this.byCluster = undefined;
  }

  /** All `count` rows of a slice, covered or not. */
  rowsOf(slice: readonly CodeRange[], count: number): Uint32Array {
    return this.claimRows(slice, count, new Uint8Array(this.covered.length));
  }

  /** Over a slice's rows that are not covered. */
  sumByCluster(slice: readonly CodeRange[]): ClusterSums {
    const clusters = this.space.dataset.clusters as Clusters;
    const sums = emptyClusterSums(clusters);
    this.eachRows(slice, (rows) => addByCluster(sums, clusters, this.space.losses, rows, this.covered));
    return sums;
  }

  get wholeByCluster(): ClusterSums {
    this.byCluster ??= this.sumByCluster([{ ...EVERY_CODE, codes: this.space.features[0].codes }]);
    return this.byCluster;
  }

  private claimRows(slice: readonly CodeRange[], count: number, covered: Uint8Array): Uint32Array {
    const rows = new Uint32Array(count);
    let filled = 0;
    this.eachRows(slice, (found) => {
      filled = claim(found, covered, rows, filled);
    });
    return rows;
  }

  private eachRows([a, b = a]: readonly CodeRange[], use: (rows: Uint32Array) => void): void {
    eachRowsWithin(this.space.dataset.codebook.engine, a, b, use);
  }
}

/** Covers the rows that were found, and appends those that were not covered before. Returns the new length. */
function claim(found: Uint32Array, covered: Uint8Array, rows: Uint32Array, length: number): number {
  let filled = length;
  for (let at = 0; at < found.length; at++) {
    if (!covered[found[at]]) rows[filled++] = found[at];
    covered[found[at]] = 1;
  }
  return filled;
}
