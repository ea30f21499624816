// Drives the kernels that give values for each row.

import { type FloatArray, I32, rowsOf, U8 } from '../../arrays.js';
import { rootsOfTwo } from '../../softmax.js';
import type { RowLosses, UseLabelRanks } from '../../types.js';
import { type Heap, Layout, padded } from '../memory/heap.js';
import { WINDOW_BYTES, type Workspace } from '../memory/workspace.js';
import { rankKernels } from './kernels.js';

const MAX_BLOCK_ROWS = 2048;

const blockRows = (scores: FloatArray, rows: number): number =>
  Math.min(rows, MAX_BLOCK_ROWS, Math.ceil((2 * WINDOW_BYTES * rows) / scores.byteLength));

function layOutLosses(start: number, rows: number, width: number) {
  const layout = new Layout(start);
  const perRow = (size: number): number => layout.take(rows * size);
  return {
    roots: layout.take(256 * 8),
    scores: perRow(width * 8),
    truth: perRow(4),
    logLosses: perRow(8),
    squaredErrors: perRow(8),
    confidences: perRow(8),
    ranks: perRow(4),
    highests: perRow(8),
    totals: perRow(8),
    end: layout.end,
  };
}

/** Has `fill` write the likelihoods of each block of rows, and hands over the losses. */
function eachBlock(
  workspace: Workspace,
  scores: FloatArray,
  rows: number,
  use: (block: RowLosses) => void,
  fill: (heap: Heap, at: ReturnType<typeof layOutLosses>, start: number, end: number) => void,
): void {
  const [width, step] = [scores.length / rows, blockRows(scores, rows)];
  workspace.withScratch(layOutLosses(0, step, width).end, ({ heap, start }) => {
    const at = layOutLosses(start, step, width);
    const doubles = (address: number): Float64Array => new Float64Array(heap.buffer, address, step);
    const block: RowLosses = {
      start: 0,
      count: 0,
      logLosses: doubles(at.logLosses),
      squaredErrors: doubles(at.squaredErrors),
      confidences: doubles(at.confidences),
      ranks: new Int32Array(heap.buffer, at.ranks, step),
      highests: doubles(at.highests),
      totals: doubles(at.totals),
    };
    for (; block.start < rows; block.start += step) {
      block.count = Math.min(step, rows - block.start);
      fill(heap, at, block.start, block.start + block.count);
      rankKernels(heap).toLogLosses(at.logLosses, block.count);
      use(block);
    }
  });
}

export function binaryLosses(
  workspace: Workspace,
  scores: FloatArray,
  truth: Uint8Array,
  logits: boolean,
  use: (block: RowLosses) => void,
): void {
  eachBlock(workspace, scores, truth.length, use, (heap, at, start, end) => {
    heap.writeDoubles(rowsOf(scores, start, end), at.scores, at.totals);
    heap.write(rowsOf(truth, start, end), at.truth, U8);
    const outputs = [at.logLosses, at.squaredErrors, at.confidences] as const;
    rankKernels(heap).binaryRows(at.scores, at.truth, padded(end - start), logits, ...outputs);
  });
}

export function matrixLosses(
  workspace: Workspace,
  scores: FloatArray,
  width: number,
  truth: Int32Array,
  logits: boolean,
  use: (block: RowLosses) => void,
): number {
  let furthest = 0;
  eachBlock(workspace, scores, truth.length, use, (heap, at, start, end) => {
    if (logits && start === 0) heap.write(rootsOfTwo(), at.roots);
    heap.write(rowsOf(scores, start * width, end * width), at.scores);
    heap.write(rowsOf(truth, start, end), at.truth, I32);
    const kernels = rankKernels(heap);
    const block = [scores.BYTES_PER_ELEMENT, at.scores, at.truth, end - start, width] as const;
    const outputs = [at.totals, at.logLosses, at.squaredErrors, at.confidences] as const;
    kernels.rankRows(...block, at.highests, at.ranks);
    furthest = Math.max(furthest, kernels.sumRows(...block, logits ? at.roots : 0, at.highests, ...outputs));
  });
  return furthest;
}

export function labelRanks(
  workspace: Workspace,
  truth: Uint8Array,
  scores: FloatArray,
  rows: number,
  use: UseLabelRanks,
): void {
  const [width, size, step] = [scores.length / rows, scores.BYTES_PER_ELEMENT, blockRows(scores, rows)];
  const layout = new Layout(0);
  const offsets = [step * width * size, step * width, width * size, width * 4, step * 24].map((bytes) =>
    layout.take(bytes),
  );
  workspace.withScratch(layout.end, ({ heap, start }) => {
    const [given, labels, sorted, counts, results] = offsets.map((offset) => start + offset);
    for (let first = 0; first < rows; first += step) {
      const count = Math.min(step, rows - first);
      heap.write(rowsOf(scores, first * width, (first + count) * width), given);
      heap.write(rowsOf(truth, first * width, (first + count) * width), labels, U8);
      rankKernels(heap).rankLabels(size, given, labels, count, width, sorted, counts, results);
      use(
        first,
        [0, 1, 2].map((index) => new Float64Array(heap.buffer, results + index * count * 8, count)),
      );
    }
  });
}
