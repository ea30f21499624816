import { extension, type Heap, Layout } from '../memory/heap.js';
import type { Workspace } from '../memory/workspace.js';
import { BINARY, type Kernels } from './generated.js';

export const diagnosisKernels = /* @__PURE__ */ extension<Kernels>(BINARY);

/** Lends a region of scratch memory for each size in bytes. */
export function withRegions<T>(
  workspace: Workspace,
  sizes: readonly number[],
  use: (heap: Heap, addresses: number[]) => T,
): T {
  const layout = new Layout(0);
  const offsets = sizes.map((size) => layout.take(size));
  return workspace.withScratch(layout.end, ({ heap, start }) =>
    use(
      heap,
      offsets.map((offset) => start + offset),
    ),
  );
}
