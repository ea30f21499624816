// How each multilabel row ranks its own labels.

import type { EncodedRows } from '../dataset/encoded-rows.js';
import type { FloatArray } from '../engine/arrays.js';
import type { Engine } from '../engine/engine.js';
import { addMoments, eachLabelRanks } from '../engine/rank.js';
import { MOMENT_PLACES } from './moments.js';

/** Adds the moments of each row's coverage error, ranking loss and label ranking average precision. */
export function addLabelRanks(
  engine: Engine,
  sums: Float64Array,
  { truth, scores, length, weights }: EncodedRows,
): void {
  eachLabelRanks(engine, truth as Uint8Array, scores as FloatArray, length, (start, blocks) => {
    for (const [index, block] of blocks.entries())
      addMoments(engine, sums, index * MOMENT_PLACES, block, weights?.subarray(start, start + block.length));
  });
}
