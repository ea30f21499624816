import { extension, Layout } from '../memory/heap.js';
import type { Workspace } from '../memory/workspace.js';
import { BINARY, type Kernels } from './generated.js';

const kernelsOf = /* @__PURE__ */ extension<Kernels>(BINARY);

/** An LZ4 match reaches back no further than this. */
const LZ4_WINDOW = 2 ** 16;

/** Copies the input and the output so far in, and what `decode` adds to the output out. Returns how many bytes, or -1. */
function run(
  workspace: Workspace,
  input: Uint8Array,
  history: Uint8Array,
  output: Uint8Array,
  decode: (kernels: Kernels, at: number, to: number) => number,
): number {
  const layout = new Layout(0);
  const [given, found] = [layout.take(input.length), layout.take(history.length + output.length)];
  return workspace.withScratch(layout.end, ({ heap, start }) => {
    const to = start + found + history.length;
    heap.bytes.set(input, start + given);
    heap.bytes.set(history, start + found);
    const end = input.length && decode(kernelsOf(heap), start + given, to) >>> 0;
    if (!end) return -1;
    output.set(heap.bytes.subarray(to, end));
    return end - to;
  });
}

export const decodeSnappy = (workspace: Workspace, input: Uint8Array, first: number, output: Uint8Array): boolean =>
  run(workspace, input.subarray(first), output.subarray(0, 0), output, (kernels, at, to) =>
    kernels.decodeSnappy(at, at + input.length - first, to, to + output.length),
  ) === output.length;

export function decodeLz4(workspace: Workspace, input: Uint8Array, output: Uint8Array, start: number): number {
  const history = output.subarray(Math.max(0, start - LZ4_WINDOW), start);
  return run(workspace, input, history, output.subarray(start), (kernels, at, to) =>
    kernels.decodeLz4(at, at + input.length, to - history.length, to, to + output.length - start),
  );
}
