// Pairing two rankings' rows. Putting each sorted row at its place in the input would miss the cache every time, so rows
// are first dealt to buckets of neighbours, and each bucket is then put in order within the cache.

import { F64, type FloatArray, U32 } from '../../arrays.js';
import type { PairSource } from '../../types.js';
import { STEP_BLOCK } from '../../types.js';
import { Layout, RESULT } from '../memory/heap.js';
import type { Workspace } from '../memory/workspace.js';
import { rankKernels } from './kernels.js';

const BITS = 14;
const BUCKET_ROWS = 1 << BITS;
/** Buckets start this far apart, which keeps their ends off the same cache sets. */
const STRIDE = BUCKET_ROWS + 36;

function layOut(start: number, buckets: number) {
  const layout = new Layout(start);
  const side = () => ({ dealt: layout.take(buckets * STRIDE * 16), places: layout.take(buckets * STRIDE * 2) });
  return {
    pairs: layout.take(STEP_BLOCK * 16),
    rows: layout.take(STEP_BLOCK * 4),
    cursors: layout.take(buckets * 4),
    ordered: layout.take(BUCKET_ROWS * 16),
    weights: layout.take(BUCKET_ROWS * 8),
    staging: layout.take(BUCKET_ROWS * 4),
    sides: [side(), side()],
    end: layout.end,
  };
}

export function sumSquaredGaps(
  workspace: Workspace,
  length: number,
  sources: readonly PairSource[],
  weights: FloatArray | undefined,
  power: 1 | 2,
): Float64Array {
  const buckets = Math.ceil(length / BUCKET_ROWS);
  return workspace.withScratch(layOut(0, buckets).end, ({ heap, start }) => {
    const [at, kernels] = [layOut(start, buckets), rankKernels(heap)];
    for (const [side, { dealt, places }] of at.sides.entries()) {
      for (let bucket = 0; bucket < buckets; bucket++) heap.words[at.cursors / 4 + bucket] = bucket * STRIDE;
      sources[side]((pairs, rows) => {
        heap.write(pairs.subarray(0, 2 * rows.length), at.pairs, F64);
        kernels.dealPairs(at.pairs, heap.write(rows, at.rows, U32), rows.length, BITS, at.cursors, dealt, places);
      });
    }
    const sums = new Float64Array(2);
    for (let bucket = 0, first = 0; first < length; bucket++, first += BUCKET_ROWS) {
      const count = Math.min(BUCKET_ROWS, length - first);
      const [ours, theirs] = at.sides.map(
        ({ dealt, places }) => [dealt + bucket * STRIDE * 16, places + bucket * STRIDE * 2, count, at.ordered] as const,
      );
      if (weights) heap.writeDoubles(weights.subarray(first, first + count), at.weights, at.staging);
      kernels.orderPairs(...ours);
      kernels.sumSquaredGaps(...theirs, at.weights, weights ? power : 0, RESULT);
      for (const area of [0, 1]) sums[area] += heap.doubles[RESULT / 8 + area];
    }
    return sums;
  });
}
