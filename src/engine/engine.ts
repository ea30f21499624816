// The engine is whatever runs the loops over all rows: the kernels, or their plain twins in JavaScript.

import type { EngineChoice } from '../options/types.js';
import { embeddedKernels, requireModule } from './wasm/memory/module.js';
import { Workspace } from './wasm/memory/workspace.js';

export interface Engine {
  /** Absent from the JS engine: the baseline for benchmarks, the reference in tests, and what runs under a strict CSP. */
  readonly workspace?: Workspace;
}

const JS_ENGINE: Engine = {};
const engines = /* @__PURE__ */ new WeakMap<WebAssembly.Module, Engine>();

/** The engine that runs when a call names none: `'wasm'`, unless this host cannot compile it. */
export function defaultEngine(): 'wasm' | 'js' {
  return embeddedKernels() ? 'wasm' : 'js';
}

/** Makes an engine once for each module. */
export function selectEngine(choice: EngineChoice = defaultEngine()): Engine {
  if (choice === 'js') return JS_ENGINE;
  const module = requireModule(choice, 'The "wasm" engine', embeddedKernels);
  const engine = engines.get(module) ?? { workspace: new Workspace(module) };
  engines.set(module, engine);
  return engine;
}

/** One loop from its two versions. Each is a function of its own, so that a bundle carries only the loops that it calls. */
export function twin<Parameters extends unknown[], Result>(
  inWasm: (workspace: Workspace, ...parameters: Parameters) => Result,
  inJs: (...parameters: NoInfer<Parameters>) => NoInfer<Result>,
): (engine: Engine, ...parameters: Parameters) => Result {
  return ({ workspace }, ...parameters) => (workspace ? inWasm(workspace, ...parameters) : inJs(...parameters));
}
