// The counting half of an engine, for the one-line functions on labels. A bundle of them leaves out all that ranks.

import { selector } from './choice.js';
import type { Counter } from './engine.js';
import { encode, keep, rowOutcomes, sumIndicators, tabulate } from './js/counting.js';
import { wasmCounter } from './wasm/counter.js';
import { BINARY } from './wasm/counting-generated.js';
import { embedded } from './wasm/module.js';
import { Workspace } from './wasm/workspace.js';

export const selectCounter = /* @__PURE__ */ selector<Counter>(
  /* @__PURE__ */ embedded(BINARY),
  (module) => wasmCounter(new Workspace(module)),
  { tabulate, encode, keep, sumIndicators, rowOutcomes },
);
