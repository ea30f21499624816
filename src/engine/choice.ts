import { AciertoError } from '../errors.js';
import type { Embedded } from './wasm/module.js';

/** A `WebAssembly.Module` is `acierto/engine.wasm`, compiled by a host that forbids compiling bytes. */
export type EngineChoice = 'wasm' | 'js' | WebAssembly.Module;

/** The caller's module, or else the embedded one. `job` names what cannot do without. */
export function requireModule(choice: EngineChoice | undefined, job: string, embedded: Embedded): WebAssembly.Module {
  const module = typeof choice === 'object' ? choice : embedded();
  if (module) return module;
  throw new AciertoError(
    'engine-unavailable',
    `${job} needs WebAssembly with SIMD, which this host will not compile. Add 'wasm-unsafe-eval' to the script-src ` +
      'of your Content Security Policy, or pass the compiled acierto/engine.wasm as `engine`.',
  );
}

/** Makes an engine once for each module. With no choice made, it is WebAssembly's if that compiles. */
export function selector<T>(
  embedded: Embedded,
  inWasm: (module: WebAssembly.Module) => T,
  inJs: T,
): (choice?: EngineChoice) => T {
  const made = new WeakMap<WebAssembly.Module, T>();
  return (choice) => {
    if (choice === 'js' || (choice === undefined && !embedded())) return inJs;
    const module = requireModule(choice, 'The "wasm" engine', embedded);
    const engine = made.get(module) ?? inWasm(module);
    made.set(module, engine);
    return engine;
  };
}
