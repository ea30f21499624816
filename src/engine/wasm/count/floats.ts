import type { FloatArray } from '../../arrays.js';
import { rowsOf, typeOf } from '../../arrays.js';
import type { Extent } from '../../types.js';
import { Layout, padded, RESULT } from '../memory/heap.js';
import type { Workspace } from '../memory/workspace.js';
import { beside, WINDOW_BYTES, WINDOW_ROWS } from '../memory/workspace.js';

export function extent(main: Workspace, values: FloatArray): Extent {
  const workspace = beside(values, main);
  const type = typeOf(values);
  const whole = { least: Infinity, greatest: -Infinity };
  for (let start = 0; start < values.length; start += WINDOW_ROWS) {
    const window = rowsOf(values, start, Math.min(values.length, start + WINDOW_ROWS));
    const address = workspace.place(window, type, workspace.at.weights);
    workspace.kernels.floatExtent(values.BYTES_PER_ELEMENT, address, padded(window.length), RESULT);
    whole.least = Math.min(whole.least, workspace.doubles[RESULT / 8]);
    whole.greatest = Math.max(whole.greatest, workspace.doubles[RESULT / 8 + 1]);
  }
  return whole;
}

export function argmax(workspace: Workspace, scores: FloatArray, width: number): Int32Array | undefined {
  const size = scores.BYTES_PER_ELEMENT;
  const columns = new Int32Array(scores.length / width);
  const step = Math.ceil(WINDOW_BYTES / (width * size));
  const layout = new Layout(0);
  const [found, window] = [layout.take(step * 4), layout.take(step * width * size)];
  return workspace.withScratch(layout.end, ({ heap, start }) => {
    const results = new Int32Array(heap.buffer, start + found, step);
    for (let row = 0; row < columns.length; row += step) {
      const rows = Math.min(step, columns.length - row);
      heap.write(rowsOf(scores, row * width, (row + rows) * width), start + window);
      if (!heap.kernels.argmax(size, start + window, rows, width, start + found)) return undefined;
      columns.set(rowsOf(results, 0, rows), row);
    }
    return columns;
  });
}

export function highestPlanes(
  workspace: Workspace,
  scores: FloatArray,
  classes: number,
  plane: number,
): Int32Array | undefined {
  const { kernels, words, at } = workspace;
  const found = new Int32Array(scores.length / classes);
  for (let element = 0; element < found.length; ) {
    const count = Math.min(WINDOW_ROWS / 4, plane - (element % plane));
    const first = (element - (element % plane)) * classes + (element % plane);
    workspace.write(scores.subarray(first, first + count), at.sums);
    words.fill(0, at.keys / 4, at.keys / 4 + padded(count));
    for (let label = 0; label < classes; label++) {
      const window = workspace.write(scores.subarray(first + label * plane, first + label * plane + count), at.weights);
      if (!kernels.raiseHighest(scores.BYTES_PER_ELEMENT, window, padded(count), label, at.sums, at.keys))
        return undefined;
    }
    found.set(words.subarray(at.keys / 4, at.keys / 4 + count), element);
    element += count;
  }
  return found;
}
