import type { FloatArray } from '../../arrays.js';
import { extension, type Heap } from '../memory/heap.js';
import { BINARY, type Kernels } from './generated.js';

export const rankKernels = /* @__PURE__ */ extension<Kernels>(BINARY);

/** A view of floats of `size` bytes in a heap. */
export const floatsAt = ({ buffer }: Heap, size: number, address: number, length: number): FloatArray =>
  new (size === 4 ? Float32Array : Float64Array)(buffer, address, length);
