// The loops that sort and sum scores. Scores hold no NaN, and truth bytes are 0 or 1.

import type { Engine } from './engine.js';
import { twin } from './engine.js';
import * as js from './js/scores.js';
import { JsStepper } from './js/steps.js';
import type { Payload, ScoredRows, SortedRows, Stepper } from './types.js';
import * as wasm from './wasm/rank/scores.js';
import * as sorting from './wasm/rank/sort.js';
import { WasmStepper } from './wasm/rank/steps.js';

/** Lends `use` the rows in order. It may call the engine, but not to sort again. */
export function sortRows<T>(
  { workspace }: Engine,
  rows: ScoredRows,
  payload: Payload,
  use: (sorted: SortedRows) => T,
): T {
  return workspace ? sorting.sort(workspace, rows, payload, use) : js.sort(rows, payload, use);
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
export const binaryLosses = /* @__PURE__ */ twin(wasm.binaryLosses, js.binaryLosses);

/** Each matrix row's losses; `truth` holds column numbers. Returns the furthest that a row's sum is from 1. */
export const matrixLosses = /* @__PURE__ */ twin(wasm.matrixLosses, js.matrixLosses);
