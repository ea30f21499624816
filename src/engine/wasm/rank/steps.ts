import { type FloatArray, U8 } from '../../arrays.js';
import { STEP_BLOCK, type Stepper, type StepSums } from '../../types.js';
import { Layout, RESULT } from '../memory/heap.js';
import type { Workspace } from '../memory/workspace.js';
import { rankKernels } from './kernels.js';

function layOut(start: number) {
  const layout = new Layout(start);
  const column = (size: number): number => layout.take(size * (STEP_BLOCK + 2));
  return { marks: column(1), weights: column(8), found: column(4), flagged: column(4), tp: column(8), fp: column(8) };
}

export class WasmStepper implements Stepper {
  count = 0;
  readonly tp: Float64Array;
  readonly fp: Float64Array;
  readonly flagged: Int32Array;
  private readonly at: ReturnType<typeof layOut>;

  constructor(private readonly workspace: Workspace) {
    this.at = layOut(workspace.at.steps);
    this.tp = new Float64Array(workspace.buffer, this.at.tp, STEP_BLOCK + 2);
    this.fp = new Float64Array(workspace.buffer, this.at.fp, STEP_BLOCK + 2);
    this.flagged = new Int32Array(workspace.buffer, this.at.flagged, STEP_BLOCK + 2);
  }

  list(marks: Uint8Array, start: number, end: number, before: number): number {
    const { workspace, at } = this;
    workspace.write(marks.subarray(start, end), at.marks, U8);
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
    kernels.sumSteps(this.at.tp, this.at.fp, this.count, positives, negatives, RESULT);
    return {
      doubledArea: doubles[RESULT / 8],
      precisions: doubles[RESULT / 8 + 1],
      widestGap: doubles[RESULT / 8 + 2],
    };
  }

  private load(marks: Uint8Array, weights: FloatArray, start: number, end: number) {
    const { workspace, at } = this;
    workspace.write(marks.subarray(start, end), at.marks, U8);
    workspace.writeDoubles(weights.subarray(start, end), at.weights, at.found);
    return rankKernels(workspace);
  }
}
