import { bytesOf, U8 } from '../../arrays.js';
import { padded, RESULT } from '../memory/heap.js';
import { beside, WINDOW_BYTES, type Workspace } from '../memory/workspace.js';
import { rankKernels } from '../rank/kernels.js';
import { diagnosisKernels, withRegions } from './kernels.js';

export function packBits(workspace: Workspace, bytes: Uint8Array, bits: Int32Array): number {
  return withRegions(workspace, [WINDOW_BYTES, WINDOW_BYTES / 8], (heap, [given, packed]) => {
    let ones = 0;
    for (let start = 0; start < bytes.length; start += WINDOW_BYTES) {
      const window = bytes.subarray(start, start + WINDOW_BYTES);
      const rows = padded(window.length);
      heap.bytes.set(window, given);
      heap.bytes.fill(0, given + window.length, given + rows);
      const found = diagnosisKernels(heap).packBits(given, rows, packed);
      if (found < 0) return -1;
      ones += found;
      bits.set(heap.words.subarray(packed / 4, packed / 4 + rows / 32), start / 32);
    }
    return ones;
  });
}

export function countBits(workspace: Workspace, mask: Int32Array, a: Int32Array, b: Int32Array): number[] {
  const step = WINDOW_BYTES / 4;
  return withRegions(workspace, [WINDOW_BYTES, WINDOW_BYTES, WINDOW_BYTES], (heap, at) => {
    const sums = heap.doubles.subarray(RESULT / 8, RESULT / 8 + 3).fill(0);
    for (let start = 0; start < mask.length; start += step) {
      for (const [index, bits] of [mask, a, b].entries())
        heap.words.set(bits.subarray(start, start + step), at[index] / 4);
      diagnosisKernels(heap).countBits(at[0], at[1], at[2], 4 * Math.min(step, mask.length - start), RESULT);
    }
    return Array.from(sums);
  });
}

export function keepSorted(
  main: Workspace,
  entries: Uint32Array,
  bits: Int32Array,
  kept: Uint8Array | Uint32Array,
): void {
  const [step, size, target] = [WINDOW_BYTES / 4, kept.BYTES_PER_ELEMENT, bytesOf(kept)];
  const sizes = [bits.byteLength, WINDOW_BYTES, WINDOW_BYTES + size];
  withRegions(beside(entries, main), sizes, (heap, [mask, staging, found]) => {
    heap.words.set(bits, mask / 4);
    for (let start = 0, filled = 0; start < entries.length; start += step) {
      const window = entries.subarray(start, start + step);
      const address = window.buffer === heap.buffer ? window.byteOffset : heap.write(window, staging);
      const last = diagnosisKernels(heap).keepSorted(address, window.length, mask, size, found);
      // The window starts with the latest entry of those before it, whose mark it may have changed.
      const again = filled > 0 ? size : 0;
      target.set(heap.bytes.subarray(found + size - again, last + size), filled - again);
      heap.bytes.copyWithin(found, last, last + size);
      filled += last - found;
    }
  });
}

export function areaOfMarks(main: Workspace, marks: Uint8Array): number {
  const home = beside(marks, main);
  if (marks.buffer === home.buffer) return rankKernels(home).shareOfPairsWon(marks.byteOffset, marks.length);
  return withRegions(main, [marks.length], (heap, [at]) =>
    rankKernels(heap).shareOfPairsWon(heap.write(marks, at, U8), marks.length),
  );
}
