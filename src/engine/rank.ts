// The loops that sort and sum scores. Scores hold no NaN, and truth bytes are 0 or 1, except where a loop takes masks.

import type { Engine } from './engine.js';
import { twin } from './engine.js';
import * as jsColumns from './js/columns.js';
import * as jsInfluences from './js/influences.js';
import * as jsLookup from './js/lookup.js';
import * as js from './js/scores.js';
import { JsStepper } from './js/steps.js';
import type { Corners, Lookup, Payload, ScoredRows, SortedRows, Stepper } from './types.js';
import * as columns from './wasm/rank/columns.js';
import * as gaps from './wasm/rank/gaps.js';
import * as lookup from './wasm/rank/lookup.js';
import * as rowLoops from './wasm/rank/rows.js';
import * as wasm from './wasm/rank/scores.js';
import * as sorting from './wasm/rank/sort.js';
import { WasmStepper } from './wasm/rank/steps.js';

/** Lends `use` the rows in order. */
export function sortRows<T>(
  { workspace }: Engine,
  rows: ScoredRows,
  payload: Payload,
  use: (sorted: SortedRows) => T,
): T {
  return workspace ? sorting.sort(workspace, rows, payload, use) : js.sort(rows, payload, use);
}

/** Lends `use` the corners of a column's threshold table, without sorting its negatives. */
export function lookUp<T>({ workspace }: Engine, column: Lookup, use: (corners: Corners) => T): T {
  return workspace ? lookup.lookUp(workspace, column, use) : use(jsLookup.cornersOf(column));
}

/** The share of (positive, negative) pairs that are ranked rightly, ties counting half. */
export const shareOfPairsWon = /* @__PURE__ */ twin(sorting.rocAuc, js.rocAuc);

const steppers = /* @__PURE__ */ new WeakMap<Engine, Stepper>();

/** An engine has one, so sweeps over rankings do not nest. */
export function stepperOf(engine: Engine): Stepper {
  const stepper = steppers.get(engine) ?? (engine.workspace ? new WasmStepper(engine.workspace) : new JsStepper());
  steppers.set(engine, stepper);
  return stepper;
}

/** The log loss and squared error of binary probabilities, summed. */
export const sumLosses = /* @__PURE__ */ twin(wasm.sumLosses, js.sumLosses);

/**
 * Adds to `sums` three for each calibration bin: Σw, Σw·confidence, and Σw of the rows that came true.
 * Bins are equal in width and closed on the right; the first also holds 0. Confidences are clipped to [0, 1].
 */
export const calibrate = /* @__PURE__ */ twin(wasm.calibrate, js.calibrate);

/** Adds to `sums`, from `place` on: Σwx, Σwx², Σw²x and Σw²x². */
export const addMoments = /* @__PURE__ */ twin(wasm.addMoments, js.addMoments);

/**
 * Writes each row's key among the bins of bins.ts:   [ TOP_BIN - bin | score below the cutoff | truth ]
 * It is for an axis to call, on the window that `tabulate` asks for.
 */
export const binKeys = /* @__PURE__ */ twin(wasm.binKeys, js.binKeys);

/** Each binary row's losses. */
export const binaryLosses = /* @__PURE__ */ twin(rowLoops.binaryLosses, js.binaryLosses);

/** Each matrix row's losses; `truth` holds column numbers. Returns the furthest that a row's sum is from 1. */
export const matrixLosses = /* @__PURE__ */ twin(rowLoops.matrixLosses, js.matrixLosses);

/**
 * Each multilabel row's coverage error, ranking loss and label ranking average precision, as scikit-learn defines them:
 * ties count against the model, and a row with no true label, or no false one, has no loss and full precision.
 * Masked cells take no part.
 */
export const eachLabelRanks = /* @__PURE__ */ twin(rowLoops.labelRanks, jsColumns.labelRanks);

/** Lends each column of a range in turn. */
export const eachColumn = /* @__PURE__ */ twin(columns.eachColumn, jsColumns.eachColumn);

/** For each score, 1 if it reaches its column's cutoff. */
export const flagAtCutoffs = /* @__PURE__ */ twin(columns.flagAtCutoffs, jsColumns.flagAtCutoffs);

/** The places of the ones, in order. */
export const listOnes = /* @__PURE__ */ twin(columns.listOnes, jsColumns.listOnes);

/** Where each group's rows start once rows are dealt to their groups, and where the last ends. */
export const startsOfGroups = /* @__PURE__ */ twin(columns.startsOfGroups, jsColumns.startsOfGroups);

/** Columns of one value a row, of 1, 4 or 8 bytes, with each group's rows together and still in order. */
export const dealToGroups = /* @__PURE__ */ twin(columns.dealToGroups, jsColumns.dealToGroups);

/** The extent of the scores that are not NaN. */
export const extentOfPresent = /* @__PURE__ */ twin(sorting.extentOfPresent, js.extentOfPresent);

/** Adds the moments of the first model's log loss less the second's, row by row, and then those of the squared errors. */
export const addLossGaps = /* @__PURE__ */ twin(wasm.addLossGaps, js.addLossGaps);

/** For each of a pair, Σ weight^power · (the first source's - the second's)² over up to MAX_GAP_ROWS rows. */
export const sumSquaredGaps = /* @__PURE__ */ twin(gaps.sumSquaredGaps, jsInfluences.sumSquaredGaps);

/** A row takes 36 bytes of WebAssembly's memory there. */
export const MAX_GAP_ROWS = 50_000_000;
