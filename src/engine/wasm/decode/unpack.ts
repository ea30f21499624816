import { U8 } from '../../arrays.js';
import { Layout } from '../memory/heap.js';
import type { Workspace } from '../memory/workspace.js';
import { decodeKernels } from './kernels.js';

export function unpackCodes(
  workspace: Workspace,
  runs: Uint8Array,
  bits: number,
  codes: Uint8Array | Int32Array,
): number {
  const layout = new Layout(0);
  const [given, found] = [layout.take(runs.length), layout.take(codes.byteLength)];
  return workspace.withScratch(layout.end, ({ heap, start }) => {
    const size = codes.BYTES_PER_ELEMENT;
    heap.write(runs, start + given, U8);
    const greatest = decodeKernels(heap).unpackCodes(
      start + given,
      runs.length,
      bits,
      size,
      start + found,
      codes.length,
    );
    codes.set(new (size === 1 ? Uint8Array : Int32Array)(heap.buffer, start + found, codes.length));
    return greatest;
  });
}
