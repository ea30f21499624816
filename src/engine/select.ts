import { selector } from './choice.js';
import { jsEngine } from './js/index.js';
import { embeddedKernels, wasmEngine } from './wasm/index.js';

/** The engine that runs when a call names none: `'wasm'`, unless this host cannot compile it. */
export function defaultEngine(): 'wasm' | 'js' {
  return embeddedKernels() ? 'wasm' : 'js';
}

export const selectEngine = /* @__PURE__ */ selector(embeddedKernels, wasmEngine, jsEngine);
