import type { FloatArray } from '../arrays.js';
import { type InfluenceScales, roundersFor, STEP_BLOCK, type Stepper, type StepSums } from '../types.js';
import { addPulls, spread, stepInfluences } from './influences.js';

export class JsStepper implements Stepper {
  count = 0;
  readonly tp = new Float64Array(STEP_BLOCK + 2);
  readonly fp = new Float64Array(STEP_BLOCK + 2);
  readonly flagged = new Int32Array(STEP_BLOCK + 2);
  readonly ofSteps = new Float64Array(4 * STEP_BLOCK);
  readonly ofRows = new Float64Array(2 * STEP_BLOCK);

  addPulls(excess: number, sums: Float64Array): void {
    addPulls(this, excess, sums);
  }

  findInfluences(scales: InfluenceScales, later: Float64Array): void {
    stepInfluences(this, scales, later, this.ofSteps);
  }

  spread(marks: Uint8Array, step: number): number {
    return spread(this.ofSteps, step, marks, this.ofRows);
  }

  // A mark is read as `mark & 1` (positive) and `mark >> 1` (last of its score), with no branch: on real scores neither can be predicted.
  list(marks: Uint8Array, start: number, before: number): number {
    const { tp, fp, flagged } = this;
    let positives = before | 0;
    let next = 1;
    for (let at = start; at < start + marks.length; at++) {
      const mark = marks[at - start];
      positives = (positives + (mark & 1)) | 0;
      tp[next] = positives;
      fp[next] = (at + 1 - positives) | 0;
      flagged[next] = at + 1;
      next = (next + (mark >> 1)) | 0;
    }
    this.count = next - 1;
    return positives;
  }

  weigh(marks: Uint8Array, weights: FloatArray, start: number, end: number, before: ArrayLike<number>): void {
    const { tp, fp, flagged } = this;
    let [positives, negatives, next] = [0, 0, 1];
    for (let at = start; at < end; at++) {
      const positive = weights[at] * (marks[at] & 1);
      positives += positive;
      negatives += weights[at] - positive;
      tp[next] = before[0] + positives;
      fp[next] = before[1] + negatives;
      flagged[next] = at + 1;
      next += marks[at] >> 1;
    }
    this.count = next - 1;
  }

  sumClasses(marks: Uint8Array, weights: FloatArray, start: number, end: number): [number, number] {
    let [positives, negatives] = [0, 0];
    for (let at = start; at < end; at++) {
      const positive = weights[at] * (marks[at] & 1);
      positives += positive;
      negatives += weights[at] - positive;
    }
    return [positives, negatives];
  }

  sum(positives: number, negatives: number): StepSums {
    const { count, tp, fp } = this;
    let doubledArea = 0;
    let precisions = 0;
    let remainders = 0;
    let widestGap = 0;
    const [coarse, fine] = roundersFor(positives);
    for (let at = 1; at <= count; at++) {
      doubledArea += (fp[at] - fp[at - 1]) * (tp[at] + tp[at - 1]);
      const term = ((tp[at] - tp[at - 1]) * tp[at]) / (tp[at] + fp[at]);
      const rounded = term + coarse - coarse;
      precisions += rounded;
      remainders += term - rounded + fine - fine;
      const gap = Math.abs(tp[at] * negatives - fp[at] * positives);
      if (gap > widestGap) widestGap = gap;
    }
    return { doubledArea, precisions, remainders, widestGap };
  }
}
