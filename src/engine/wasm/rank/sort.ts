// Drives assembly/rank/partition.ts and assembly/rank/sort.ts, which describe the method.

import { type FloatArray, U8 } from '../../arrays.js';
import type { Extent, Payload, ScoredRows, SortedRows } from '../../types.js';
import { type Heap, Layout, padded, RESULT } from '../memory/heap.js';
import type { Workspace } from '../memory/workspace.js';
import { floatsAt, rankKernels } from './kernels.js';

const WINDOW = 4096;
const MAX_BIN_BITS = 16;
/** Up to this many rows are sorted as one bucket. */
const BUCKET_ROWS = 2 ** 15;

/** Bucket sizes are estimated from the first 128 rows of each window, and given room for 1/16 more and one window:
 * six standard errors on shuffled rows, and the most that sorted ones can be off. */
const SAMPLE = 128;
const MIN_SAMPLED_ROWS = 2 ** 20;
const MAX_SAMPLED_ROWS = 2 ** 27;
const roomFor = (sampled: number): number => Math.ceil(sampled * (WINDOW / SAMPLE) * 1.0625) + WINDOW;

/** Balances two costs: a partition into more streams misses the cache, and so does sorting a larger bucket. */
const bucketRows = (count: number): number => Math.max(BUCKET_ROWS, Math.ceil(10 * Math.sqrt(count)));

function layOut(start: number, { scores }: ScoredRows, payload: Payload) {
  const { length: count, BYTES_PER_ELEMENT: size } = scores;
  const payloadSize = payload === 'rows' ? 4 : (payload?.BYTES_PER_ELEMENT ?? 0);
  const binBits = count <= BUCKET_ROWS ? 1 : Math.min(MAX_BIN_BITS, 32 - Math.clz32(count) - 5);
  const bins = (1 << binBits) + 1;
  const sampled = count >= MIN_SAMPLED_ROWS && count <= MAX_SAMPLED_ROWS;
  // Two neighbouring buckets hold more than one's target, but for the pair that the change of sign parts.
  const buckets = Math.ceil((2 * count) / bucketRows(count)) + 4;
  const places = sampled ? roomFor(count / (WINDOW / SAMPLE) + SAMPLE) + buckets * roomFor(1) : count;
  const layout = new Layout(start);
  return {
    binBits,
    sampled,
    payloadSize,
    scores: layout.take(WINDOW * size),
    truth: layout.take(WINDOW),
    payload: layout.take(WINDOW * payloadSize),
    bins: layout.take(WINDOW * 4),
    counters: layout.take(2 ** 13),
    classCounts: layout.take(16),
    above: layout.take(8),
    binCounts: layout.take(bins * 4),
    binBuckets: layout.take(bins * 2),
    plan: layout.take(buckets * 8),
    cursors: layout.take(buckets * 4),
    limits: layout.take(buckets * 4),
    keys: layout.take(places * size),
    marks: layout.take(count),
    payloads: layout.take(places * payloadSize),
    // Only as much of these is touched as the largest bucket needs.
    spareKeys: layout.take(count * size),
    sparePayloads: layout.take(count * payloadSize),
    end: layout.end,
  };
}

class Sorting {
  private readonly size: number;
  private readonly count: number;
  private readonly bins: number;
  private buckets = 0;

  constructor(
    private readonly heap: Heap,
    private readonly at: ReturnType<typeof layOut>,
    private readonly input: ScoredRows,
    private readonly payload: Payload,
  ) {
    ({ length: this.count, BYTES_PER_ELEMENT: this.size } = input.scores);
    this.bins = rankKernels(heap).planBins(this.size, input.extent.least, input.extent.greatest, at.binBits);
    heap.bytes.fill(0, at.binCounts, at.binCounts + this.bins * 4);
  }

  run(): SortedRows {
    const { heap, at, payload } = this;
    // A sample saves a pass over the rows. If it misled, they are counted exactly.
    if (!(at.sampled && this.partition(SAMPLE))) this.partition(WINDOW);
    const count = this.sortBuckets();
    return {
      scores: floatsAt(heap, this.size, at.keys, count),
      marks: new Uint8Array(heap.buffer, at.marks, count),
      positives: heap.words[at.classCounts / 4 + 3],
      above: this.input.range && { rows: heap.words[at.above / 4], positives: heap.words[at.above / 4 + 1] },
      rows: payload === 'rows' ? new Uint32Array(heap.buffer, at.payloads, count) : undefined,
      weights: typeof payload === 'object' ? floatsAt(heap, at.payloadSize, at.payloads, count) : undefined,
    };
  }

  /** Plans buckets from `looked` rows of each window, and fills them. False if one overflows. */
  private partition(looked: number): boolean {
    const { heap, at, count, size, payload } = this;
    const [kernels, { words }] = [rankKernels(heap), heap];
    for (let from = 0; from < count; from += WINDOW)
      kernels.countKeys(at.bins, this.binRows(from, looked), at.binCounts, 0);
    this.buckets = kernels.planBuckets(
      at.binCounts,
      this.bins,
      (bucketRows(count) * looked) / WINDOW,
      at.binBuckets,
      at.plan,
    );
    for (let bucket = 0, place = 0; bucket < this.buckets; bucket++) {
      const seen = words[at.plan / 4 + 2 * bucket];
      words[at.cursors / 4 + bucket] = place;
      place += looked < WINDOW ? roomFor(seen) : seen;
      words[at.limits / 4 + bucket] = place;
    }
    heap.bytes.fill(0, at.classCounts, at.above + 8);
    for (let from = 0; from < count; from += WINDOW) {
      heap.write(this.input.truth.subarray(from, Math.min(count, from + WINDOW)), at.truth, U8);
      const rows = this.binRows(from, WINDOW);
      if (rows === 0) continue;
      if (!kernels.claimPlaces(at.bins, rows, at.binBuckets, at.cursors, at.limits, this.buckets)) return false;
      kernels.countBinary(at.truth, at.truth, rows, at.classCounts);
      kernels.fillPlaces(size, at.scores, at.bins, rows, at.keys);
      if (!payload) continue;
      if (payload === 'rows') kernels.numberRows(from, rows, at.payload);
      else heap.write(payload.subarray(from, from + rows), at.payload);
      kernels.fillPlaces(at.payloadSize, at.payload, at.bins, rows, at.payloads);
    }
    return true;
  }

  private binRows(from: number, most: number): number {
    const { heap, at, size, input } = this;
    const kernels = rankKernels(heap);
    let rows = Math.min(most, this.count - from);
    heap.write(input.scores.subarray(from, from + rows), at.scores);
    if (input.range) {
      rows = kernels.keepRange(size, at.scores, at.truth, rows, input.range.least, input.range.ceiling, at.above);
      if (rows % 64) kernels.pad(at.truth, rows, 1);
    }
    kernels.binScores(size, at.scores, at.truth, padded(rows), at.bins);
    return rows;
  }

  /** Sorting also closes the gaps between buckets. Returns the number of rows. */
  private sortBuckets(): number {
    const { at } = this;
    const [kernels, { words }] = [rankKernels(this.heap), this.heap];
    kernels.prepareSort(at.spareKeys, at.sparePayloads, at.counters);
    // As `Carrying` in assembly/rank/partition.ts numbers them.
    const carrying = (this.size === 4 ? 0 : 3) + at.payloadSize / 4;
    let to = 0;
    for (let bucket = 0, from = 0, firstBin = 0; bucket < this.buckets; bucket++) {
      const rows = words[at.cursors / 4 + bucket] - from;
      const lastBin = words[at.plan / 4 + 2 * bucket + 1];
      if (rows) kernels.sortBucket(carrying, at.keys, at.payloads, at.marks, from, to, rows, firstBin, lastBin);
      from = words[at.limits / 4 + bucket];
      to += rows;
      firstBin = lastBin + 1;
    }
    return to;
  }
}

export function sort<T>(
  workspace: Workspace,
  input: ScoredRows,
  payload: Payload,
  use: (sorted: SortedRows, heap: Heap) => T,
): T {
  return workspace.withScratch(layOut(0, input, payload).end, ({ heap, start }) =>
    use(new Sorting(heap, layOut(start, input, payload), input, payload).run(), heap),
  );
}

export const rocAuc = (workspace: Workspace, rows: ScoredRows): number =>
  sort(workspace, rows, undefined, ({ marks }, heap) =>
    rankKernels(heap).shareOfPairsWon(marks.byteOffset, marks.length),
  );

export function extentOfPresent(workspace: Workspace, scores: FloatArray): Extent {
  const [kernels, { at, doubles }, size] = [rankKernels(workspace), workspace, scores.BYTES_PER_ELEMENT];
  const whole = { least: Infinity, greatest: -Infinity };
  for (let from = 0; from < scores.length; from += WINDOW) {
    const window = scores.subarray(from, from + WINDOW);
    workspace.write(window, at.weights);
    const rows = kernels.keepRange(size, at.weights, at.keys, window.length, -Infinity, Number.NaN, RESULT);
    if (rows === 0) continue;
    if (rows % 64) kernels.pad(at.weights, rows, size);
    kernels.floatExtent(size, at.weights, padded(rows), RESULT);
    whole.least = Math.min(whole.least, doubles[RESULT / 8]);
    whole.greatest = Math.max(whole.greatest, doubles[RESULT / 8 + 1]);
  }
  return whole;
}
