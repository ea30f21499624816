import { STEP_BLOCK, type Stepper, type StepSums } from '../engine.js';
import { type Heap, type Layout, RESULT } from './heap.js';

export function layOutSteps(layout: Layout) {
  const column = (size: number): number => layout.take(size * (STEP_BLOCK + 2));
  return { found: column(4), flagged: column(4), tp: column(8), fp: column(8) };
}

/** For marks that lie in the same heap. */
export class WasmStepper implements Stepper {
  count = 0;
  readonly tp: Float64Array;
  readonly fp: Float64Array;
  readonly flagged: Int32Array;

  constructor(
    private readonly heap: Heap,
    private readonly at: ReturnType<typeof layOutSteps>,
  ) {
    this.tp = new Float64Array(heap.buffer, at.tp, STEP_BLOCK + 2);
    this.fp = new Float64Array(heap.buffer, at.fp, STEP_BLOCK + 2);
    this.flagged = new Int32Array(heap.buffer, at.flagged, STEP_BLOCK + 2);
  }

  list(marks: Uint8Array, start: number, end: number, before: number): number {
    const { found, flagged, tp, fp } = this.at;
    this.count = this.heap.kernels.listSteps(marks.byteOffset, start, end, before, found, flagged, tp, fp);
    return this.heap.words[found / 4];
  }

  sum(positives: number, negatives: number): StepSums {
    const { kernels, doubles } = this.heap;
    kernels.sumSteps(this.at.tp, this.at.fp, this.count, positives, negatives, RESULT);
    return {
      doubledArea: doubles[RESULT / 8],
      precisions: doubles[RESULT / 8 + 1],
      widestGap: doubles[RESULT / 8 + 2],
    };
  }
}
