// Drives assembly/rank/columns.ts.

import { arrayLike, bytesOf, concatenate, type FloatArray, I32, type NumericArray, U8 } from '../../arrays.js';
import type { ColumnRange, Readable } from '../../types.js';
import { type Heap, Layout } from '../memory/heap.js';
import { WINDOW_BYTES, WINDOW_ROWS, type Workspace } from '../memory/workspace.js';
import { floatsAt, rankKernels } from './kernels.js';

/** Columns are transposed a strip at a time. A strip takes this much memory, or a quarter of the matrix within the limit. */
const STRIP_BYTES = { usual: 96 * 2 ** 20, most: 2 ** 30 };
/** A block of this many columns and rows stays in the cache, and gives each column a few whole lines. */
const MAX_STRIP_COLUMNS = 1024;
const MIN_BLOCK_ROWS = 64;
/** Copying this much costs about as much as a call to copy. */
const CALL_BYTES = 512;
/** The normalisers of this many rows take 1 GiB. More would not fit beside a column and its log-softmax, so they take turns. */
const NORMALISED_ROWS = 2 ** 26;

function layOutStrip(start: number, { scores, width, from, to, normalisers, masks }: ColumnRange) {
  const [rows, size] = [scores.length / width, scores.BYTES_PER_ELEMENT];
  const budget = Math.min(STRIP_BYTES.most, Math.max(STRIP_BYTES.usual, (scores.length * size) / 4));
  const most = Math.min(MAX_STRIP_COLUMNS, Math.max(1, Math.floor(budget / (rows * size))));
  const columns = Math.ceil((to - from) / Math.ceil((to - from) / most));
  const copiesWholeRows = (width - columns) * size <= CALL_BYTES;
  // An odd number of cache lines, so that neighbours do not compete for the same sets.
  const spaced = (bytes: number): number => (Math.ceil(bytes / 64) | 1) * 64;
  const rowBytes = copiesWholeRows ? width * size : spaced(columns * size);
  const blockRows = Math.max(MIN_BLOCK_ROWS, Math.floor(WINDOW_BYTES / rowBytes) & ~15);
  const columnBytes = spaced(rows * size);
  const layout = new Layout(start);
  return {
    columns,
    copiesWholeRows,
    rowBytes,
    blockRows,
    columnBytes,
    block: layout.take(blockRows * rowBytes),
    masks: layout.take(masks ? (blockRows * rowBytes) / size : 0),
    normalisers: layout.take(normalisers ? Math.min(rows, NORMALISED_ROWS) * 16 : 0),
    logSoftmax: layout.take(normalisers ? rows * 8 : 0),
    strip: layout.take(columns * columnBytes),
    end: layout.end,
  };
}

function fillStrip(
  heap: Heap,
  at: ReturnType<typeof layOutStrip>,
  range: ColumnRange,
  first: number,
  count: number,
): void {
  const { scores, width, masks } = range;
  const [rows, size] = [scores.length / width, scores.BYTES_PER_ELEMENT];
  const window = floatsAt(heap, size, at.block, (at.blockRows * at.rowBytes) / size);
  for (let start = 0; start < rows; start += at.blockRows) {
    const length = Math.min(at.blockRows, rows - start);
    const block = scores.subarray(start * width, (start + length) * width);
    const truth = masks?.subarray(start * width, (start + length) * width);
    const copy = (from: number, cells: number, offset: number): void => {
      window.set(block.subarray(from, from + cells), offset / size);
      if (!truth) return;
      heap.write(truth.subarray(from, from + cells), at.masks, U8);
      rankKernels(heap).maskScores(size, at.block + offset, at.masks, cells);
    };
    if (at.copiesWholeRows) copy(0, block.length, 0);
    else for (let row = 0; row < length; row++) copy(row * width + first, count, row * at.rowBytes);
    const corner = at.block + (at.copiesWholeRows ? first * size : 0);
    rankKernels(heap).transpose(size, corner, at.rowBytes, length, count, at.strip + start * size, at.columnBytes);
  }
}

export function eachColumn(
  workspace: Workspace,
  range: ColumnRange,
  visit: (column: number, scores: FloatArray) => void,
): void {
  const { scores, width, from, to, normalisers } = range;
  const [rows, size] = [scores.length / width, scores.BYTES_PER_ELEMENT];
  workspace.withScratch(layOutStrip(0, range).end, ({ heap, start }) => {
    const at = layOutStrip(start, range);
    let loaded = -1;
    const logSoftmaxOf = (column: number, all: Float64Array): FloatArray => {
      for (let row = 0; row < rows; row += NORMALISED_ROWS) {
        const count = Math.min(NORMALISED_ROWS, rows - row);
        if (loaded !== row) heap.doubles.set(all.subarray(2 * row, 2 * (row + count)), at.normalisers / 8);
        loaded = row;
        rankKernels(heap).logSoftmax(size, column + row * size, count, at.normalisers, at.logSoftmax + row * 8);
      }
      return floatsAt(heap, 8, at.logSoftmax, rows);
    };
    for (let first = from; first < to; first += at.columns) {
      const count = Math.min(at.columns, to - first);
      fillStrip(heap, at, range, first, count);
      for (let index = 0; index < count; index++) {
        const column = at.strip + index * at.columnBytes;
        visit(first + index, normalisers ? logSoftmaxOf(column, normalisers) : floatsAt(heap, size, column, rows));
      }
    }
  });
}

export function flagAtCutoffs(workspace: Workspace, scores: FloatArray, cutoffs: readonly number[]): Uint8Array {
  const [width, size] = [cutoffs.length, scores.BYTES_PER_ELEMENT];
  const flags = new Uint8Array(scores.length);
  const step = Math.min(scores.length, width * Math.ceil(WINDOW_ROWS / 2 / width));
  const layout = new Layout(0);
  const offsets = [size, 8, 1].map((bytes) => layout.take(step * bytes));
  workspace.withScratch(layout.end, ({ heap, start }) => {
    const [given, limits, found] = offsets.map((offset) => start + offset);
    for (let at = 0; at < step; at++) heap.doubles[limits / 8 + at] = cutoffs[at % width];
    for (let first = 0; first < scores.length; first += step) {
      const window = scores.subarray(first, first + step);
      rankKernels(heap).flagAtCutoffs(size, heap.write(window, given), limits, window.length, found);
      flags.set(heap.bytes.subarray(found, found + window.length), first);
    }
  });
  return flags;
}

export function listOnes(workspace: Workspace, bytes: Readable<Uint8Array>): Uint32Array {
  const { at, buffer } = workspace;
  const parts: Uint32Array[] = [];
  for (let first = 0; first < bytes.length; first += WINDOW_BYTES) {
    const window = bytes.subarray(first, Math.min(bytes.length, first + WINDOW_BYTES));
    const count = rankKernels(workspace).listOnes(workspace.write(window, at.sums, U8), window.length, first, at.keys);
    parts.push(new Uint32Array(buffer, at.keys, count).slice());
  }
  return concatenate(parts);
}

export function startsOfGroups(workspace: Workspace, groups: Int32Array, groupCount: number): Uint32Array {
  const layout = new Layout(0);
  const offsets = [WINDOW_ROWS, groupCount + 1].map((length) => layout.take(4 * length));
  return workspace.withScratch(layout.end, ({ heap, start }) => {
    const [given, counts] = offsets.map((offset) => start + offset);
    const starts = new Uint32Array(heap.buffer, counts, groupCount + 1).fill(0);
    for (let first = 0; first < groups.length; first += WINDOW_ROWS) {
      const window = groups.subarray(first, first + WINDOW_ROWS);
      heap.kernels.countKeys(heap.write(window, given, I32), window.length, counts + 4, 0);
    }
    for (let group = 1; group <= groupCount; group++) starts[group] += starts[group - 1];
    return starts.slice();
  });
}

export function dealToGroups(
  workspace: Workspace,
  groups: Int32Array,
  starts: Uint32Array,
  columns: readonly NumericArray[],
): NumericArray[] {
  const layout = new Layout(0);
  const lengths = [WINDOW_ROWS * 4, WINDOW_ROWS * 8, starts.byteLength, ...columns.map((own) => own.byteLength)];
  const offsets = lengths.map((bytes) => layout.take(bytes));
  return workspace.withScratch(layout.end, ({ heap, start }) => {
    const [places, given, cursors, ...targets] = offsets.map((offset) => start + offset);
    const kernels = rankKernels(heap);
    heap.write(starts, cursors);
    for (let first = 0; first < groups.length; first += WINDOW_ROWS) {
      const end = Math.min(groups.length, first + WINDOW_ROWS);
      kernels.claimGroupPlaces(heap.write(groups.subarray(first, end), places, I32), end - first, cursors);
      for (const [index, column] of columns.entries()) {
        heap.write(column.subarray(first, end), given);
        kernels.fillPlaces(column.BYTES_PER_ELEMENT, given, places, end - first, targets[index]);
      }
    }
    return columns.map((column, index) => {
      const dealt = arrayLike(column, column.length);
      bytesOf(dealt).set(heap.bytes.subarray(targets[index], targets[index] + column.byteLength));
      return dealt;
    });
  });
}
