// The loops that decode the pages of typed files.

import { twin } from './engine.js';
import * as js from './js/unpack.js';
import * as wasm from './wasm/decode/unpack.js';

/**
 * Fills `codes` from Parquet's runs of codes, 1 to 24 bits wide and narrow enough to fit.
 * Returns the greatest, or -1 if the runs end early.
 */
export const unpackCodes = /* @__PURE__ */ twin(wasm.unpackCodes, js.unpackCodes);
