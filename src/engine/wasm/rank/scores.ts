import { type FloatArray, rowsOf, typeOf, U8 } from '../../arrays.js';
import { type BinaryRows, CLIP } from '../../types.js';
import { RESULT } from '../memory/heap.js';
import { beside, WINDOW_ROWS, type Workspace } from '../memory/workspace.js';
import { rankKernels } from './kernels.js';

export function sumLosses(
  main: Workspace,
  probabilities: FloatArray,
  truth: Uint8Array,
): { logLoss: number; squaredError: number } {
  const workspace = beside(probabilities, main);
  const [kernels, { doubles, at }] = [rankKernels(workspace), workspace];
  const type = typeOf(probabilities);
  const sums = { logLoss: 0, squaredError: 0 };
  for (let start = 0; start < truth.length; start += WINDOW_ROWS) {
    const end = Math.min(truth.length, start + WINDOW_ROWS);
    const scores = workspace.place(rowsOf(probabilities, start, end), type, at.weights);
    const labels = workspace.place(rowsOf(truth, start, end), U8, at.keys);
    if ((end - start) % 2) {
      // The kernel takes pairs, so an odd row is paired with a perfect one, whose clipped loss is taken off.
      workspace.views[type][scores / probabilities.BYTES_PER_ELEMENT + end - start] = truth[end - 1];
      sums.logLoss -= CLIP;
    }
    kernels.sumLosses(probabilities.BYTES_PER_ELEMENT, scores, labels, (end - start + 1) & ~1, RESULT);
    sums.logLoss += doubles[RESULT / 8];
    sums.squaredError += doubles[RESULT / 8 + 1];
  }
  return sums;
}

export function calibrate(
  workspace: Workspace,
  confidences: FloatArray,
  cameTrue: Uint8Array,
  weights: FloatArray | undefined,
  sums: Float64Array,
): void {
  const [kernels, { doubles, at }] = [rankKernels(workspace), workspace];
  const totals = at.calibration / 8;
  doubles.fill(0, totals, totals + sums.length);
  for (let start = 0; start < confidences.length; start += WINDOW_ROWS) {
    const end = Math.min(confidences.length, start + WINDOW_ROWS);
    const weighed = weights ? workspace.writeDoubles(rowsOf(weights, start, end), at.weights, at.sums) : 0;
    workspace.write(rowsOf(confidences, start, end), at.sums);
    workspace.write(rowsOf(cameTrue, start, end), at.keys, U8);
    workspace.withTables(() =>
      kernels.binRows(
        confidences.BYTES_PER_ELEMENT,
        at.sums,
        at.keys,
        weighed,
        end - start,
        sums.length / 3,
        at.table,
        at.calibration,
      ),
    );
  }
  for (let place = 0; place < sums.length; place++) sums[place] += doubles[totals + place];
}

export function addMoments(
  workspace: Workspace,
  sums: Float64Array,
  place: number,
  values: FloatArray,
  weights: FloatArray | undefined,
): void {
  const [kernels, { doubles, at }] = [rankKernels(workspace), workspace];
  for (let start = 0; start < values.length; start += WINDOW_ROWS) {
    const end = Math.min(values.length, start + WINDOW_ROWS);
    const weighed = weights ? workspace.writeDoubles(rowsOf(weights, start, end), at.weights, at.sums) : 0;
    kernels.sumMoments(
      workspace.writeDoubles(rowsOf(values, start, end), at.keys, at.sums),
      weighed,
      end - start,
      RESULT,
    );
    for (let index = 0; index < 4; index++) sums[place + index] += doubles[RESULT / 8 + index];
  }
}

/** It runs between a tabulation's windows, when these regions are free. */
export function binKeys(
  workspace: Workspace,
  scores: FloatArray,
  truth: Uint8Array,
  cutoff: number,
  keys: Int32Array,
): void {
  const [kernels, { words, at }] = [rankKernels(workspace), workspace];
  const doubles = workspace.writeDoubles(scores, at.weights, at.sums);
  kernels.binKeys(doubles, workspace.write(truth, at.sums, U8), keys.length, cutoff, at.keys);
  keys.set(words.subarray(at.keys / 4, at.keys / 4 + keys.length));
}

export function addLossGaps(
  workspace: Workspace,
  sums: Float64Array,
  pair: readonly BinaryRows[],
  weights: FloatArray | undefined,
): void {
  const [kernels, { doubles, at }, { length }] = [rankKernels(workspace), workspace, pair[0].truth];
  for (let start = 0; start < length; start += WINDOW_ROWS) {
    const end = Math.min(length, start + WINDOW_ROWS);
    const [first, second] = pair.map(({ scores, truth }, side) => {
      const { staging, codes } = at.axes[side];
      workspace.writeDoubles(rowsOf(scores, start, end), staging, at.sums);
      return [staging, workspace.write(rowsOf(truth, start, end), codes, U8)] as const;
    });
    kernels.lossGaps(...first, ...second, end - start);
    const weighed = weights ? workspace.writeDoubles(rowsOf(weights, start, end), at.weights, at.sums) : 0;
    for (const [loss, [gaps]] of [first, second].entries()) {
      kernels.sumMoments(gaps, weighed, end - start, RESULT);
      for (let index = 0; index < 4; index++) sums[4 * loss + index] += doubles[RESULT / 8 + index];
    }
  }
}
