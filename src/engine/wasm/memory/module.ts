import { AciertoError } from '../../../errors/error.js';
import { option, say } from '../../../errors/wording.js';
import type { EngineChoice } from '../../../options/types.js';
import { BINARY, type Kernels } from '../count/generated.js';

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

export const embeddedKernels = /* @__PURE__ */ embedded(BINARY);

/** The caller's module, or else the embedded one. `job` names what cannot do without. */
export function requireModule(choice: EngineChoice | undefined, job: string, embedded: Embedded): WebAssembly.Module {
  const module = typeof choice === 'object' ? choice : embedded();
  if (module) return module;
  throw new AciertoError(
    'engine-unavailable',
    `${job} needs WebAssembly with SIMD, which this host will not compile.`,
    say`Add 'wasm-unsafe-eval' to the script-src of your Content Security Policy, or pass the compiled acierto/engine.wasm as ${option('engine')}.`,
  );
}

/** Whether these are the exports of acierto/engine.wasm. */
export const holdsEveryKernel = (kernels: object): boolean => 'countBinary' in kernels && 'findCells' in kernels;

const PAGE = 2 ** 16;

/** Its size is fixed. It never grows, so no view of it is ever detached. */
export function reserveMemory(bytes: number): WebAssembly.Memory {
  const pages = Math.ceil(bytes / PAGE);
  try {
    return new WebAssembly.Memory({ initial: pages, maximum: pages });
  } catch {
    const needed = Math.ceil(bytes / 2 ** 20);
    throw new AciertoError(
      'out-of-memory',
      `Could not reserve ${needed} MiB for the engine.`,
      say`Free some memory, lift any ulimit -v, or evaluate scores with ${option('binned')}.`,
    );
  }
}

export function instantiate<Exports = Kernels>(module: WebAssembly.Module, memory: WebAssembly.Memory): Exports {
  if (!WebAssembly.Module.exports(module).some(({ name }) => name === 'ACIERTO')) {
    throw new AciertoError(
      'invalid-option',
      say`${option('engine')} is another WebAssembly module.`,
      'Pass the one at acierto/engine.wasm.',
    );
  }
  return new WebAssembly.Instance(module, { env: { memory } }).exports as unknown as Exports;
}
