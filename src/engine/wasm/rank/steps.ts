import { type FloatArray, U8 } from '../../arrays.js';
import { type InfluenceScales, roundersFor, STEP_BLOCK, type Stepper, type StepSums } from '../../types.js';
import { Layout, RESULT } from '../memory/heap.js';
import type { Workspace } from '../memory/workspace.js';
import { rankKernels } from './kernels.js';

function layOut(start: number) {
  const layout = new Layout(start);
  const column = (size: number): number => layout.take(size * (STEP_BLOCK + 2));
  return {
    marks: column(1),
    weights: column(8),
    found: column(4),
    flagged: column(4),
    tp: column(8),
    fp: column(8),
    ofSteps: column(32),
    ofRows: column(16),
    scales: layout.take(9 * 8),
  };
}

export class WasmStepper implements Stepper {
  count = 0;
  readonly tp: Float64Array;
  readonly fp: Float64Array;
  readonly flagged: Int32Array;
  readonly ofSteps: Float64Array;
  readonly ofRows: Float64Array;
  private readonly at: ReturnType<typeof layOut>;

  constructor(private readonly workspace: Workspace) {
    this.at = layOut(workspace.at.steps);
    this.tp = new Float64Array(workspace.buffer, this.at.tp, STEP_BLOCK + 2);
    this.fp = new Float64Array(workspace.buffer, this.at.fp, STEP_BLOCK + 2);
    this.flagged = new Int32Array(workspace.buffer, this.at.flagged, STEP_BLOCK + 2);
    this.ofSteps = new Float64Array(workspace.buffer, this.at.ofSteps, 4 * STEP_BLOCK);
    this.ofRows = new Float64Array(workspace.buffer, this.at.ofRows, 2 * STEP_BLOCK);
  }

  addPulls(excess: number, sums: Float64Array): void {
    const { workspace, at } = this;
    rankKernels(workspace).sumPulls(at.tp, at.fp, this.count, excess, RESULT);
    for (const side of [0, 1]) sums[side] += workspace.doubles[RESULT / 8 + side];
  }

  findInfluences(scales: InfluenceScales, later: Float64Array): void {
    const { workspace, at } = this;
    const { rocAuc, averagePrecision, perPositive, perNegative, halfPerPositive, halfPerNegative, excess } = scales;
    const constants = [rocAuc, averagePrecision, perPositive, perNegative, halfPerPositive, halfPerNegative, excess];
    const place = at.scales / 8 + constants.length;
    workspace.doubles.set(constants, at.scales / 8);
    workspace.doubles.set(later, place);
    rankKernels(workspace).stepInfluences(at.tp, at.fp, this.count, at.scales, at.ofSteps);
    later.set(workspace.doubles.subarray(place, place + 2));
  }

  spread(marks: Uint8Array, step: number): number {
    const { workspace, at } = this;
    workspace.write(marks, at.marks, U8);
    return rankKernels(workspace).spreadInfluences(at.ofSteps, step, at.marks, marks.length, at.ofRows);
  }

  list(marks: Uint8Array, start: number, before: number): number {
    const [{ workspace, at }, end] = [this, start + marks.length];
    workspace.write(marks, at.marks, U8);
    this.count = rankKernels(workspace).listSteps(at.marks, start, end, before, at.found, at.flagged, at.tp, at.fp);
    return workspace.words[at.found / 4];
  }

  weigh(marks: Uint8Array, weights: FloatArray, start: number, end: number, before: ArrayLike<number>): void {
    const { at } = this;
    const kernels = this.load(marks, weights, start, end);
    this.count = kernels.weighSteps(at.marks, at.weights, start, end, before[0], before[1], at.flagged, at.tp, at.fp);
  }

  sumClasses(marks: Uint8Array, weights: FloatArray, start: number, end: number): [number, number] {
    const { at, workspace } = this;
    this.load(marks, weights, start, end).sumClasses(at.marks, at.weights, end - start, RESULT);
    return [workspace.doubles[RESULT / 8], workspace.doubles[RESULT / 8 + 1]];
  }

  sum(positives: number, negatives: number): StepSums {
    const [kernels, { doubles }] = [rankKernels(this.workspace), this.workspace];
    kernels.sumSteps(this.at.tp, this.at.fp, this.count, positives, negatives, ...roundersFor(positives), RESULT);
    return {
      doubledArea: doubles[RESULT / 8],
      precisions: doubles[RESULT / 8 + 1],
      remainders: doubles[RESULT / 8 + 2],
      widestGap: doubles[RESULT / 8 + 3],
    };
  }

  private load(marks: Uint8Array, weights: FloatArray, start: number, end: number) {
    const { workspace, at } = this;
    workspace.write(marks.subarray(start, end), at.marks, U8);
    workspace.writeDoubles(weights.subarray(start, end), at.weights, at.found);
    return rankKernels(workspace);
  }
}
