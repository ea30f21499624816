// Drives assembly/rank/lookup.ts, which describes the method.

import { I32, U8 } from '../../arrays.js';
import type { Corners, Lookup } from '../../types.js';
import { type Heap, Layout } from '../memory/heap.js';
import type { Workspace } from '../memory/workspace.js';
import { floatsAt, rankKernels } from './kernels.js';

const WINDOW = 4096;
const MAX_REGION_BITS = 10;

function layOut(start: number, { scores, weights, sorted, classes, keepsSlots }: Lookup) {
  const [count, size] = [sorted.marks.length, scores.BYTES_PER_ELEMENT];
  const regionBits = Math.min(MAX_REGION_BITS, 33 - Math.clz32(count));
  const [slotCount, listed] = [2 * count + 2, keepsSlots ? scores.length : WINDOW];
  const layout = new Layout(start);
  return {
    regionBits,
    scores: layout.take(WINDOW * size),
    masks: layout.take(WINDOW),
    weights: layout.take(weights ? WINDOW * 8 : 0),
    classes: layout.take(WINDOW * 4),
    pairsLost: layout.take(16 * (classes?.count ?? 0)),
    pivots: layout.take(count * size),
    found: layout.take((count + 1) * 8),
    regions: layout.take(8 << regionBits),
    bins: layout.take((slotCount + (1 << regionBits)) * 4),
    amounts: layout.take(slotCount * (weights ? 8 : 4)),
    rows: layout.take(listed * 4),
    slots: layout.take(listed * 4),
    // Until the corners are listed, these three are room for making the index.
    tp: layout.take(slotCount * 8),
    fp: layout.take(slotCount * 8),
    cornerSlots: layout.take(slotCount * 4),
    end: layout.end,
  };
}

type Addresses = ReturnType<typeof layOut>;

/** Returns the number of pivots. */
function indexPositives(heap: Heap, at: Addresses, { scores, marks, weights }: Lookup['sorted']): number {
  const [kernels, size] = [rankKernels(heap), scores.BYTES_PER_ELEMENT];
  const weighed = weights ? heap.writeDoubles(weights, at.tp, at.fp) : 0;
  heap.write(scores, at.pivots);
  const count = kernels.listPivots(size, at.pivots, heap.write(marks, at.fp, U8), weighed, marks.length, at.found);
  kernels.indexPivots(size, at.pivots, count, at.regionBits, at.fp, at.regions, at.bins);
  return count;
}

/** Sums the negatives by slot and by class. Returns how many were looked up: the rest are below every pivot. */
function tallyNegatives(heap: Heap, at: Addresses, column: Lookup, floor: number, positiveWeight: number): number {
  const { scores, weights, positives, classes, keepsSlots, masks } = column;
  const [kernels, size] = [rankKernels(heap), scores.BYTES_PER_ELEMENT];
  const window = floatsAt(heap, size, at.scores, WINDOW);
  let listed = 0;
  for (let first = 0, next = 0; first < scores.length; first += WINDOW) {
    const end = Math.min(scores.length, first + WINDOW);
    window.set(scores.subarray(first, end));
    if (masks) kernels.maskScores(size, at.scores, heap.write(masks.subarray(first, end), at.masks, U8), end - first);
    while (next < positives.length && positives[next] < end) window[positives[next++] - first] = Number.NaN;
    const [rows, slots] = keepsSlots ? [at.rows + 4 * listed, at.slots + 4 * listed] : [at.rows, at.slots];
    const count = kernels.findSlots(size, at.scores, end - first, first, floor, rows, slots);
    if (count === 0) continue;
    listed += count;
    const weighed = weights ? heap.writeDoubles(weights.subarray(first, end), at.weights, at.classes) : 0;
    if (weighed) kernels.weighSlots(rows, slots, count, first, weighed, at.amounts);
    else kernels.countKeys(slots, count, at.amounts, 0);
    if (!classes) continue;
    heap.write(classes.ofRow.subarray(first, end), at.classes, I32);
    kernels.sumPairsLost(rows, slots, count, first, weighed, at.classes, at.found, positiveWeight, at.pairsLost);
  }
  return listed;
}

function cornersOf(heap: Heap, at: Addresses, column: Lookup): Corners {
  const { scores, weights, positives, sorted, classes, keepsSlots, masked = 0 } = column;
  const [kernels, { buffer, bytes, words, doubles }] = [rankKernels(heap), heap];
  const pivots = floatsAt(heap, scores.BYTES_PER_ELEMENT, at.pivots, indexPositives(heap, at, sorted));
  const lastSlot = 2 * pivots.length;
  bytes.fill(0, at.amounts, at.amounts + (lastSlot + 1) * (weights ? 8 : 4));
  bytes.fill(0, at.pairsLost, at.pivots);

  // A good model puts most negatives below every positive. If only their number matters, they need no looking up.
  const floor = weights || keepsSlots ? -Infinity : pivots[pivots.length - 1];
  const listed = tallyNegatives(heap, at, column, floor, doubles[at.found / 8 + pivots.length]);
  if (!weights) words[at.amounts / 4 + lastSlot] += scores.length - masked - positives.length - listed;

  const count = kernels.listCorners(!!weights, at.amounts, at.found, lastSlot, at.tp, at.fp, at.cornerSlots);
  const lost = at.pairsLost / 8;
  return {
    count,
    tp: new Float64Array(buffer, at.tp, count + 1),
    fp: new Float64Array(buffer, at.fp, count + 1),
    slots: new Int32Array(buffer, at.cornerSlots, count + 1),
    pivots,
    pairsLost: Array.from(
      { length: classes?.count ?? 0 },
      (_, of) => doubles[lost + 2 * of] + doubles[lost + 2 * of + 1],
    ),
    rowsIn(slots) {
      bytes.fill(0, at.amounts, at.amounts + lastSlot + 1);
      for (const slot of slots) bytes[at.amounts + slot] = 1;
      return new Uint32Array(buffer, at.rows, kernels.keepSlots(at.rows, at.slots, listed, at.amounts));
    },
  };
}

export const lookUp = <T>(workspace: Workspace, column: Lookup, use: (corners: Corners) => T): T =>
  workspace.withScratch(layOut(0, column).end, ({ heap, start }) =>
    use(cornersOf(heap, layOut(start, column), column)),
  );
