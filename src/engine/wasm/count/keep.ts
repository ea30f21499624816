import { U8 } from '../../arrays.js';
import { Layout } from '../memory/heap.js';
import { WINDOW_BYTES, type Workspace } from '../memory/workspace.js';

export function keep(
  workspace: Workspace,
  bytes: Uint8Array,
  marks: Uint8Array,
  wanted: number,
  kept: Uint8Array,
): void {
  const size = bytes.length / marks.length;
  const step = Math.ceil(WINDOW_BYTES / size);
  const layout = new Layout(0);
  const offsets = [step * size, step, step * size].map((length) => layout.take(length));
  workspace.withScratch(layout.end, ({ heap, start }) => {
    const [given, marked, found] = offsets.map((offset) => start + offset);
    for (let row = 0, filled = 0; row < marks.length; row += step) {
      const rows = Math.min(step, marks.length - row);
      heap.write(bytes.subarray(row * size, (row + rows) * size), given, U8);
      heap.write(marks.subarray(row, row + rows), marked, U8);
      const length = heap.kernels.keepRows(given, size, marked, rows, wanted, found);
      kept.set(heap.bytes.subarray(found, found + length), filled);
      filled += length;
    }
  });
}
