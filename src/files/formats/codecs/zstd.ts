// Zstandard: the reference decoder in WebAssembly, as zstddec builds it, and fzstd where that cannot be compiled.

import type { Engine } from '../../../engine/engine.js';
import { embedded } from '../../../engine/wasm/memory/module.js';
import { BINARY } from '../../../engine/wasm/zstd/generated.js';
import type { Decoder } from './index.js';

interface Exports {
  memory: WebAssembly.Memory;
  malloc(bytes: number): number;
  free(address: number): void;
  /** The length of the output, or a negative error code. */
  ZSTD_decompress(to: number, capacity: number, from: number, length: number): number;
}

const compiled = /* @__PURE__ */ embedded(BINARY);

/** A memory never shrinks, so one that has grown past this is let go. */
const KEPT_BYTES = 2 ** 26;

let kept: Exports | undefined;

function decodeInWasm(module: WebAssembly.Module, input: Uint8Array, output: Uint8Array): boolean {
  const env = { emscripten_notify_memory_growth() {} };
  const zstd = kept ?? (new WebAssembly.Instance(module, { env }).exports as unknown as Exports);
  kept = undefined;
  const size = input.length + output.length;
  const from = size < 2 ** 31 && zstd.malloc(size);
  if (!from) throw new Error(`a block of ${output.length} bytes is more than Zstandard can be given at once`);
  const to = from + input.length;
  new Uint8Array(zstd.memory.buffer).set(input, from);
  if (zstd.ZSTD_decompress(to, output.length, from, input.length) !== output.length) return false;
  output.set(new Uint8Array(zstd.memory.buffer, to, output.length));
  zstd.free(from);
  if (zstd.memory.buffer.byteLength <= KEPT_BYTES) kept = zstd;
  return true;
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
