import { AciertoError } from '../errors.js';
import type { Engine } from './engine.js';
import { jsEngine } from './js/index.js';
import { wasmEngine } from './wasm/index.js';
import { embeddedModule } from './wasm/module.js';

/** A `WebAssembly.Module` is `acierto/engine.wasm`, compiled by a host that forbids compiling bytes. */
export type EngineChoice = 'wasm' | 'js' | WebAssembly.Module;

const engines = /* @__PURE__ */ new WeakMap<WebAssembly.Module, Engine>();

/** The engine that runs when a call names none: `'wasm'`, unless this host cannot compile it. */
export function defaultEngine(): 'wasm' | 'js' {
  return embeddedModule() ? 'wasm' : 'js';
}

/** The caller's module, or else the embedded one. `job` names what cannot do without. */
export function requireModule(
  choice: EngineChoice | undefined,
  job: string,
  embedded = embeddedModule,
): WebAssembly.Module {
  const module = typeof choice === 'object' ? choice : embedded();
  if (module) return module;
  throw new AciertoError(
    'engine-unavailable',
    `${job} needs WebAssembly with SIMD, which this host will not compile. Add 'wasm-unsafe-eval' to the script-src ` +
      'of your Content Security Policy, or pass the compiled acierto/engine.wasm as `engine`.',
  );
}

export function selectEngine(choice: EngineChoice = defaultEngine()): Engine {
  if (choice === 'js') return jsEngine;
  const module = requireModule(choice, 'The "wasm" engine');
  let engine = engines.get(module);
  if (!engine) {
    engine = wasmEngine(module);
    engines.set(module, engine);
  }
  return engine;
}
