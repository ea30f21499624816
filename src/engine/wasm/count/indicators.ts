import { rowsOf, U8 } from '../../arrays.js';
import type { IndicatorSums, RowOutcomes } from '../../types.js';
import { type Heap, Layout } from '../memory/heap.js';
import { WINDOW_ROWS, type Workspace } from '../memory/workspace.js';

/** Addresses of a window of both matrices, and of up to four columns of results, `stride` bytes apart. */
interface Window {
  truth: number;
  predicted: number;
  results: number;
  stride: number;
}

const rowsPerWindow = (width: number): number =>
  Math.max(Math.ceil(WINDOW_ROWS / width), Math.min(32, Math.ceil(2 ** 20 / width)));

function withWindow<T>(
  workspace: Workspace,
  width: number,
  results: number,
  use: (heap: Heap, window: Window) => T,
): T {
  const layout = new Layout(0);
  const stride = (results + 16) * 4;
  const [truth, predicted] = [layout.take(rowsPerWindow(width) * width), layout.take(rowsPerWindow(width) * width)];
  const first = layout.take(4 * stride);
  return workspace.withScratch(layout.end, ({ heap, start }) =>
    use(heap, { truth: start + truth, predicted: start + predicted, results: start + first, stride }),
  );
}

/** Loads the window that starts at `row`, and returns its number of rows. */
function load(heap: Heap, at: Window, truth: Uint8Array, predicted: Uint8Array, width: number, row: number): number {
  const end = Math.min(truth.length, (row + rowsPerWindow(width)) * width);
  heap.write(rowsOf(truth, row * width, end), at.truth, U8);
  if (at.predicted !== at.truth) heap.write(rowsOf(predicted, row * width, end), at.predicted, U8);
  return end / width - row;
}

const result = (heap: Heap, at: Window, index: number, length: number): Uint32Array =>
  new Uint32Array(heap.buffer, at.results + index * at.stride, length);

export function sumIndicators(
  workspace: Workspace,
  truth: Uint8Array,
  predicted: Uint8Array,
  width: number,
  mask: number,
): IndicatorSums {
  return withWindow(workspace, width, width, (heap, window) => {
    const at = predicted === truth ? { ...window, predicted: window.truth } : window;
    heap.bytes.fill(0, at.results, at.results + 4 * at.stride);
    let isSound = true;
    for (let row = 0; row * width < truth.length; row += rowsPerWindow(width)) {
      const rows = load(heap, at, truth, predicted, width, row);
      if (!heap.kernels.sumIndicators(at.truth, at.predicted, rows, width, mask, at.results, at.stride))
        isSound = false;
      if (mask && !heap.kernels.hasKnownCellInEachRow(at.truth, rows, width)) isSound = false;
    }
    const [inTruth, inPredicted, inBoth, known] = [0, 1, 2, 3].map(
      (index) => new Float64Array(result(heap, at, index, width)),
    );
    return { inTruth, inPredicted, inBoth, known, isSound };
  });
}

export function rowOutcomes(
  workspace: Workspace,
  truth: Uint8Array,
  predicted: Uint8Array,
  width: number,
): RowOutcomes {
  const columns = [0, 1, 2].map(() => new Int32Array(truth.length / width));
  withWindow(workspace, width, rowsPerWindow(width), (heap, at) => {
    for (let row = 0; row * width < truth.length; row += rowsPerWindow(width)) {
      const rows = load(heap, at, truth, predicted, width, row);
      heap.kernels.rowOutcomes(
        at.truth,
        at.predicted,
        rows,
        width,
        at.results,
        at.results + at.stride,
        at.results + 2 * at.stride,
      );
      for (const [index, column] of columns.entries()) column.set(result(heap, at, index, rows), row);
    }
  });
  return { tp: columns[0], fp: columns[1], fn: columns[2] };
}
