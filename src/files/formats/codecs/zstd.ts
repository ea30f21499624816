// Zstandard: the reference decoder in WebAssembly, as zstddec builds it, and fzstd where that cannot be compiled.

import type { Engine } from '../../../engine/engine.js';
import { embedded, reserveMemory } from '../../../engine/wasm/memory/module.js';
import { BINARY } from '../../../engine/wasm/zstd/generated.js';
import type { Decoder } from './index.js';

interface Exports {
  malloc(bytes: number): number;
  free(address: number): void;
  /** The length of the output, or a negative error code. */
  ZSTD_decompress(to: number, capacity: number, from: number, length: number): number;
}

interface Instance {
  zstd: Exports;
  bytes: Uint8Array;
}

const compiled = /* @__PURE__ */ embedded(BINARY);

/** For the decoder's stack and tables. The module asks for at least 16.2 MiB in all, and allows 2 GiB. */
const OWN_BYTES = 2 ** 23;
const MOST_BYTES = 2 ** 31;
/** The size of the memory that is kept. A longer block gets one of its own. Pages that are never touched cost nothing. */
const KEPT_BYTES = 2 ** 26;

let kept: Instance | undefined;

function instantiate(module: WebAssembly.Module, size: number): Instance {
  const env = { memory: reserveMemory(size), emscripten_notify_memory_growth() {} };
  const zstd = new WebAssembly.Instance(module, { env }).exports as unknown as Exports;
  return { zstd, bytes: new Uint8Array(env.memory.buffer) };
}

function decodeInWasm(module: WebAssembly.Module, input: Uint8Array, output: Uint8Array): boolean {
  const size = input.length + output.length;
  if (OWN_BYTES + size > MOST_BYTES) throw new Error('a Zstandard block is longer than 2 GiB, which is the limit');
  kept ??= instantiate(module, KEPT_BYTES);
  const { zstd, bytes } = OWN_BYTES + size > KEPT_BYTES ? instantiate(module, OWN_BYTES + size) : kept;
  const from = zstd.malloc(size);
  const to = from + input.length;
  bytes.set(input, from);
  const isWhole = zstd.ZSTD_decompress(to, output.length, from, input.length) === output.length;
  if (isWhole) output.set(bytes.subarray(to, to + output.length));
  zstd.free(from);
  return isWhole;
}

/** The window of 128 MiB past which the reference decoder refuses a stream, as a frame's sixth byte spells it. */
const WIDEST_WINDOW = 17 << 3;
const SINGLE_SEGMENT = 32;

export async function loadZstd({ workspace }: Engine): Promise<Decoder> {
  const module = workspace && compiled();
  if (module) return (input, output) => decodeInWasm(module, input, output);
  const { decompress } = await import('fzstd');
  return (input, output) => {
    // fzstd moves the whole window after each block.
    if (!(input[4] & SINGLE_SEGMENT) && input[5] > WIDEST_WINDOW) return false;
    const bytes = decompress(input);
    if (bytes.length !== output.length) return false;
    output.set(bytes);
    return true;
  };
}
