import { extension, Layout } from '../memory/heap.js';
import type { Workspace } from '../memory/workspace.js';
import { BINARY, type Kernels } from './generated.js';

const kernelsOf = /* @__PURE__ */ extension<Kernels>(BINARY);

/** An LZ4 match reaches back no further than this. */
const LZ4_WINDOW = 2 ** 16;

export function decodeLz4(workspace: Workspace, input: Uint8Array, output: Uint8Array, start: number): number {
  const history = output.subarray(Math.max(0, start - LZ4_WINDOW), start);
  const room = output.length - start;
  const layout = new Layout(0);
  const [given, found] = [layout.take(input.length), layout.take(history.length + room)];
  return workspace.withScratch(layout.end, ({ heap, start: scratch }) => {
    const [at, first] = [scratch + given, scratch + found];
    const to = first + history.length;
    heap.bytes.set(input, at);
    heap.bytes.set(history, first);
    const end = input.length && kernelsOf(heap).decodeLz4(at, at + input.length, first, to, to + room) >>> 0;
    if (!end) return -1;
    output.set(heap.bytes.subarray(to, end), start);
    return end - to;
  });
}

export const xxHash32 = (workspace: Workspace, bytes: Uint8Array): number =>
  workspace.withScratch(bytes.length, ({ heap, start }) => {
    heap.bytes.set(bytes, start);
    return kernelsOf(heap).xxHash32(start, bytes.length) >>> 0;
  });
