import { instantiateSync } from '@assemblyscript/loader';
import { AciertoError } from '../../errors.js';
import type { Kernels } from './generated.js';

/** Null where the host refuses: under a strict CSP, or with no SIMD. */
function compile(hex: string): WebAssembly.Module | null {
  try {
    // Node's own decoder is quicker to start, which the command notices.
    const bytes =
      globalThis.Buffer?.from(hex, 'hex') ??
      Uint8Array.from(hex.match(/../g) ?? [], (pair) => Number.parseInt(pair, 16));
    return new WebAssembly.Module(bytes);
  } catch {
    return null;
  }
}

export type Embedded = () => WebAssembly.Module | null;

/** A module in hexadecimal, compiled on first use. */
export function embedded(hex: string): Embedded {
  let module: WebAssembly.Module | null | undefined;
  return () => {
    if (module === undefined) module = compile(hex);
    return module;
  };
}

const PAGE = 2 ** 16;

interface Instance<Exports> {
  kernels: Exports;
  buffer: ArrayBuffer;
}

/** The kernels over a memory of fixed size. It never grows, so no view of it is ever detached. */
export function instantiate<Exports = Kernels>(module: WebAssembly.Module, bytes: number): Instance<Exports> {
  const pages = Math.ceil(bytes / PAGE);
  let memory: WebAssembly.Memory;
  try {
    memory = new WebAssembly.Memory({ initial: pages, maximum: pages });
  } catch {
    const needed = Math.ceil(bytes / 2 ** 20);
    throw new AciertoError(
      'out-of-memory',
      `Could not reserve ${needed} MiB for the engine. Free some memory, lift any ulimit -v, or evaluate scores with \`binned\`.`,
    );
  }
  if (!WebAssembly.Module.exports(module).some(({ name }) => name === 'countBinary' || name === 'findCells')) {
    throw new AciertoError(
      'invalid-option',
      '`engine` is another WebAssembly module. Pass the one at acierto/engine.wasm.',
    );
  }
  // The instance's own exports are the raw ones; the loader's are wrapped.
  const { exports } = instantiateSync(module, { env: { memory } }).instance;
  return { kernels: exports as unknown as Exports, buffer: memory.buffer };
}
