import { instantiateSync } from '@assemblyscript/loader';
import { AciertoError } from '../../errors.js';
import { BINARY, type Kernels } from './generated.js';

/** Null where the host refuses: under a strict CSP, or with no SIMD. */
export function compile(base64: string): WebAssembly.Module | null {
  try {
    const text = atob(base64);
    const bytes = new Uint8Array(text.length);
    for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
    return new WebAssembly.Module(bytes);
  } catch {
    return null;
  }
}

let embedded: WebAssembly.Module | null | undefined;

/** The embedded module, compiled on first use. */
export function embeddedModule(): WebAssembly.Module | null {
  if (embedded === undefined) embedded = compile(BINARY);
  return embedded;
}

const PAGE = 2 ** 16;

export interface Instance<Exports> {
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
      `Could not reserve ${needed} MiB for the engine. Free some memory, or evaluate scores with \`binned\`.`,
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
