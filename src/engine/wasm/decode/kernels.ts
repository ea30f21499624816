import { extension } from '../memory/heap.js';
import { BINARY, type Kernels } from './generated.js';

export const decodeKernels = /* @__PURE__ */ extension<Kernels>(BINARY);
