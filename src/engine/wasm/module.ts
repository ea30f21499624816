import { instantiateSync } from '@assemblyscript/loader';
import { AciertoError } from '../../errors.js';
import { BINARY, type Kernels } from './generated.js';

let embedded: WebAssembly.Module | null | undefined;

/** The embedded module, compiled on first use; null where the host refuses (a strict CSP, or no SIMD). */
export function embeddedModule(): WebAssembly.Module | null {
  if (embedded === undefined) {
    try {
      const text = atob(BINARY);
      const bytes = new Uint8Array(text.length);
      for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
      embedded = new WebAssembly.Module(bytes);
    } catch {
      embedded = null;
    }
  }
  return embedded;
}

const PAGE = 2 ** 16;
export const MAX_MEMORY = 2 ** 32 - PAGE;

export interface Instance {
  kernels: Kernels;
  buffer: ArrayBuffer;
}

/** The kernels over a memory of fixed size. It never grows, so no view of it is ever detached. */
export function instantiate(module: WebAssembly.Module, bytes: number): Instance {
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
  // The instance's own exports are the raw ones; the loader's are wrapped.
  const { exports } = instantiateSync(module, { env: { memory } }).instance;
  if (!('countBinary' in exports)) {
    throw new AciertoError(
      'invalid-option',
      '`engine` is another WebAssembly module. Pass the one at acierto/engine.wasm.',
    );
  }
  return { kernels: exports as unknown as Kernels, buffer: memory.buffer };
}
