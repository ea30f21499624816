// The loops that check and count labels. Truth bytes are 0 or 1, or for multilabel may mask their cells.

import { twin } from './engine.js';
import * as js from './js/counting.js';
import { encode as wasmEncode } from './wasm/count/encode.js';
import * as floats from './wasm/count/floats.js';
import * as indicators from './wasm/count/indicators.js';
import { keep } from './wasm/count/keep.js';
import { tabulate as wasmTabulate } from './wasm/count/tabulate.js';

/**
 * Counts the rows of one to three equally long axes into cells. Rows of weight 0 are left out.
 * Stops with false at a weight that is negative, infinite or NaN.
 */
export const tabulate = /* @__PURE__ */ twin(wasmTabulate, js.tabulate);

/** Writes each row's id. In a Uint8Array, ids are below 128. */
export const encodeAxis = /* @__PURE__ */ twin(wasmEncode, js.encode);

/** Fills `kept` with the rows of `bytes` that have the wanted mark. There is one mark a row, and at least one row. */
export const keepRows = /* @__PURE__ */ twin(keep, js.keep);

/** Takes the byte that may mask a cell, or 0 if none may. */
export const sumIndicators = /* @__PURE__ */ twin(indicators.sumIndicators, js.sumIndicators);

export const rowOutcomes = /* @__PURE__ */ twin(indicators.rowOutcomes, js.rowOutcomes);

export const extentOf = /* @__PURE__ */ twin(floats.extent, js.extent);

/** Each row's first highest column, or undefined if there is a NaN. */
export const highestColumns = /* @__PURE__ */ twin(floats.argmax, js.argmax);

/** The same for scores that lie as [batch, classes, plane], read in place: each element's first highest class. */
export const highestPlanes = /* @__PURE__ */ twin(floats.highestPlanes, js.highestPlanes);
