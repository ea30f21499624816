import { ARRAY_TYPES, F32, F64, type FloatArray, I32, type NumericArray, setValues, typeOf, U8 } from '../../arrays.js';
import type { Kernels } from '../count/generated.js';
import { embedded, holdsEveryKernel, instantiate, requireModule, reserveMemory } from './module.js';

/** Hands out consecutive regions. The gap lets kernels overrun, and keeps equal windows off the same cache sets. */
export class Layout {
  end: number;

  constructor(start: number) {
    this.end = start;
  }

  take(bytes: number): number {
    const start = this.end;
    this.end += Math.ceil(bytes / 64) * 64 + 576;
    return start;
  }
}

/** Where kernels leave a few float64 results. The kernels' constants lie before it, and layouts start after it. */
export const RESULT = 32704;
export const HEAP_START = 32768;

/** Kernels work on whole multiples of 64 rows. */
export const padded = (rows: number): number => (rows + 63) & ~63;

/** An instance of the counting kernels, and the ways in and out of its memory. */
export class Heap {
  readonly kernels: Kernels;
  readonly memory: WebAssembly.Memory;
  readonly buffer: ArrayBuffer;
  readonly views: NumericArray[];
  readonly bytes: Uint8Array;
  readonly words: Int32Array;
  readonly doubles: Float64Array;

  constructor(module: WebAssembly.Module, size: number) {
    this.memory = reserveMemory(size);
    this.kernels = instantiate(module, this.memory);
    this.buffer = this.memory.buffer;
    this.views = ARRAY_TYPES.map((Type) => new Type(this.buffer));
    this.bytes = this.views[U8] as Uint8Array;
    this.words = this.views[I32] as Int32Array;
    this.doubles = this.views[F64] as Float64Array;
  }

  /** Copies values to `address`, padded. */
  write(values: NumericArray, address: number, type = typeOf(values)): number {
    const size = ARRAY_TYPES[type].BYTES_PER_ELEMENT;
    setValues(this.views[type], values, address / size);
    if (values.length % 64) this.kernels.pad(address, values.length, size);
    return address;
  }

  /** Writes floats to `address` as padded float64, by way of `staging` if they need widening. */
  writeDoubles(values: FloatArray, address: number, staging: number): number {
    if (typeOf(values) === F32) this.kernels.widen(this.write(values, staging, F32), padded(values.length), address);
    else this.write(values, address, F64);
    return address;
  }
}

/** The kernels of one more folder of assembly/, beside a heap's own and on its memory. They are compiled on first use. */
export function extension<More>(hex: string): (heap: Heap) => Kernels & More {
  const [module, known] = [embedded(hex), new WeakMap<Heap, Kernels & More>()];
  return (heap) => {
    let kernels = known.get(heap);
    if (kernels) return kernels;
    const more = holdsEveryKernel(heap.kernels)
      ? {}
      : instantiate(requireModule('wasm', 'This job', module), heap.memory);
    kernels = { ...heap.kernels, ...more } as Kernels & More;
    known.set(heap, kernels);
    return kernels;
  };
}
