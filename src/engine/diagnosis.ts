// The loops behind questions about some of a dataset's rows.

import type { Engine } from './engine.js';
import { twin } from './engine.js';
import * as js from './js/diagnosis.js';
import { shareOfPairsWon } from './js/scores.js';
import * as crossing from './wasm/diagnosis/crossing.js';
import * as masks from './wasm/diagnosis/masks.js';
import { allocateArrays } from './wasm/memory/allocate.js';

/** Writes a bit for each byte. Returns how many are 1, or -1 if one is neither 0 nor 1. */
export const packBits = /* @__PURE__ */ twin(masks.packBits, js.packBits);

/** How many of the mask's bits are also in `a`, in `b`, and in both. */
export const countBits = /* @__PURE__ */ twin(masks.countBits, js.countBits);

/** Room for sorted entries and for the marks of a selection, where the kernels can read them without a copy. */
export function allocateOrder({ workspace }: Engine, rows: number): [entries: Uint32Array, marks: Uint8Array] {
  if (!workspace) return [new Uint32Array(rows), new Uint8Array(rows)];
  return allocateArrays(rows, [Uint32Array, Uint8Array]) as [Uint32Array, Uint8Array];
}

/**
 * Fills `kept` with the entries   [ row | mark ]   whose row's bit is set, or with their marks alone if it holds bytes.
 * The last that is kept of each score is marked as such.
 */
export const keepSorted = /* @__PURE__ */ twin(masks.keepSorted, js.keepSorted);

/** The AUC of unweighted sorted rows. The bytes that follow marks from `allocateOrder` are overwritten. */
export const areaOfMarks = /* @__PURE__ */ twin(masks.areaOfMarks, shareOfPairsWon);

/** For each block of features, a table of the rows in each state:   [ state ][ first feature ] … [ last feature ] */
export const countCrossed = /* @__PURE__ */ twin(crossing.countCrossed, js.countCrossed);

/** For each block of features, a table of the sums of the rows' terms:   [ first feature ] … [ last feature ][ term ] */
export const sumCrossed = /* @__PURE__ */ twin(crossing.sumCrossed, js.sumCrossed);

/** Lends `use` the numbers of the rows that lie in both ranges, some at a time. */
export const eachRowsWithin = /* @__PURE__ */ twin(crossing.eachRowsWithin, js.eachRowsWithin);

/** For each value, how many of the cuts it is not below; one more than all of them for NaN. */
export const binByCuts = /* @__PURE__ */ twin(crossing.binByCuts, js.binByCuts);

export const greatestCode = /* @__PURE__ */ twin(crossing.greatestCode, js.greatestCode);
