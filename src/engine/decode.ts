// The memory that Parquet's pages are decoded in. Bytes are read into it, and columns lent out of it, so nothing is
// copied for the kernels' sake. Both engines' loops take addresses in it.

import { AciertoError } from '../errors/error.js';
import type { EngineChoice } from '../options/types.js';
import { PlainDecoders } from './js/decode.js';
import type { Kernels } from './wasm/decode/generated.js';
import { decodeKernels } from './wasm/decode/kernels.js';
import { HEAP_START, Heap, Layout } from './wasm/memory/heap.js';
import { embeddedKernels, requireModule } from './wasm/memory/module.js';

export type Decoders = Omit<Kernels, 'ACIERTO'>;

/** Pages of memory that are never touched cost nothing. */
const FIRST_BYTES = 2 ** 25;
/** Keeps every address a positive 32-bit integer. */
const MAX_BYTES = 2 ** 31 - 2 ** 16;

/** Its addresses stay true when it grows, but its views and `decoders` are then replaced. */
export class DecodingMemory {
  decoders!: Decoders;
  bytes!: Uint8Array<ArrayBuffer>;
  view!: DataView;
  private layout = new Layout(HEAP_START);

  constructor(readonly engine: EngineChoice) {
    this.replace(FIRST_BYTES);
  }

  /** The address of `size` bytes that nothing else uses. They are not zeroed. */
  take(size: number): number {
    const start = this.layout.take(size);
    const { end } = this.layout;
    if (end <= this.bytes.length) return start;
    if (end > MAX_BYTES)
      throw new AciertoError(
        'out-of-memory',
        'Decoding the pages of this Parquet file needs more than 2 GiB, which is the limit.',
        'Write it with smaller row groups.',
      );
    const used = this.bytes.subarray(HEAP_START, start);
    this.replace(Math.min(MAX_BYTES, 2 * end));
    this.bytes.set(used, HEAP_START);
    return start;
  }

  /** Takes back every address. */
  clear(): void {
    this.layout = new Layout(HEAP_START);
  }

  /** Growing a WebAssembly memory would detach its buffer, after which V8 slows every typed array of the host program. */
  private replace(size: number): void {
    const heap = this.engine !== 'js' && new Heap(requireModule(this.engine, 'This job', embeddedKernels), size);
    const buffer = heap ? heap.buffer : new ArrayBuffer(size);
    this.decoders = heap ? decodeKernels(heap) : new PlainDecoders(buffer);
    this.bytes = new Uint8Array(buffer);
    this.view = new DataView(buffer);
  }
}

/** A part of the memory that is used again and again, and moves when it is outgrown. */
export class Region {
  address = 0;
  private capacity = -1;

  constructor(private readonly memory: DecodingMemory) {}

  /** Makes room for `size` bytes, keeping the first `kept`. Returns the address. */
  reserve(size: number, kept = 0): number {
    if (size <= this.capacity) return this.address;
    const old = this.address;
    this.capacity = Math.max(size + Math.ceil(size / 8), 2 * this.capacity);
    this.address = this.memory.take(this.capacity);
    this.memory.bytes.copyWithin(this.address, old, old + kept);
    return this.address;
  }
}
