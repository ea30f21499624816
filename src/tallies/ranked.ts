import { take } from '../columns/take.js';
import type { FloatArray } from '../engine/arrays.js';
import type { Engine, ScoredRows, SortedRows } from '../engine/engine.js';
import type { Outcomes } from './class-counts.js';
import { cutoff } from './score-columns.js';

const BLOCK = 2048;

/**
 * A block of the threshold table, lent for one call. Entries 1 to `count` are distinct scores, highest first, and
 * entry 0 is whatever came before them: at first, nothing flagged.
 */
export interface Steps {
  count: number;
  tp: Float64Array;
  fp: Float64Array;
  /** How many sorted rows are flagged. The score is that of the last one. */
  flagged: Int32Array;
}

let spareSteps: Steps | undefined;

/** Rows in order of score, highest first. Every ranking metric is a sweep over its steps. */
export class Ranked {
  readonly scores: FloatArray;
  readonly marks: Uint8Array;
  /** Where each row stood in the input, if that was kept. */
  readonly rows: Uint32Array | undefined;
  /** The weights of the two classes. */
  readonly positives: number;
  readonly negatives: number;
  /** tp and fp before each block of rows, and after the last. */
  private checkpoints: Float64Array | undefined;
  private squaredWeights: Float64Array | undefined;

  /** `squares` is given where a row stands for several, whose Σw² is not its weight squared. */
  constructor(
    sorted: SortedRows,
    readonly weights?: FloatArray,
    readonly squares?: Float64Array,
  ) {
    ({ scores: this.scores, marks: this.marks, rows: this.rows } = sorted);
    const { length } = this.marks;
    [this.positives, this.negatives] = weights
      ? this.findCheckpoints().subarray(-2)
      : [sorted.positives, length - sorted.positives];
  }

  /** One that outlives the engine's loan. */
  copy(): Ranked {
    return new Ranked(
      { scores: this.scores.slice(), marks: this.marks.slice(), positives: this.positives },
      this.weights,
      this.squares,
    );
  }

  eachSteps(visit: (steps: Steps) => void): void {
    // Ten thousand small groups would spend more on allocating these than on filling them.
    const steps = spareSteps ?? {
      count: 0,
      tp: new Float64Array(BLOCK + 2),
      fp: new Float64Array(BLOCK + 2),
      flagged: new Int32Array(BLOCK + 2),
    };
    spareSteps = undefined;
    steps.count = 0;
    steps.tp[0] = steps.fp[0] = steps.flagged[0] = 0;
    const { marks, weights } = this;
    let tp = 0;
    for (let start = 0; start < marks.length; start += BLOCK) {
      const end = Math.min(marks.length, start + BLOCK);
      steps.tp[0] = steps.tp[steps.count];
      steps.fp[0] = steps.fp[steps.count];
      steps.flagged[0] = steps.flagged[steps.count];
      if (weights) weighSteps(marks, weights, start, end, this.findCheckpoints(), steps);
      else tp = countSteps(marks, start, end, tp, steps);
      if (steps.count > 0) visit(steps);
    }
    spareSteps = steps;
  }

  /** How many rows have `score >= threshold`. */
  flaggedAt(threshold: number): number {
    const least = cutoff(threshold, this.scores);
    let [low, high] = [0, this.scores.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (this.scores[middle] >= least) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  outcomesAt(threshold: number): Outcomes {
    const flagged = this.flaggedAt(threshold);
    const block = Math.floor(flagged / BLOCK);
    const checkpoints = block > 0 ? this.findCheckpoints() : [0, 0];
    const [positives, negatives] = sumClasses(this.marks, this.weights, block * BLOCK, flagged);
    const [tp, fp] = [checkpoints[2 * block] + positives, checkpoints[2 * block + 1] + negatives];
    return { tp, fp, fn: this.positives - tp, tn: this.negatives - fp };
  }

  /** Σw² of each outcome. */
  squaresAt(threshold: number): Outcomes {
    if (!this.weights) return this.outcomesAt(threshold);
    const squares = this.squares ?? this.ownSquares(this.weights);
    const flagged = this.flaggedAt(threshold);
    const [[tp, fp], [fn, tn]] = [
      sumClasses(this.marks, squares, 0, flagged),
      sumClasses(this.marks, squares, flagged, squares.length),
    ];
    return { tp, fp, fn, tn };
  }

  private ownSquares(weights: FloatArray): Float64Array {
    if (this.squaredWeights) return this.squaredWeights;
    const squares = new Float64Array(weights.length);
    for (let at = 0; at < squares.length; at++) squares[at] = weights[at] * weights[at];
    this.squaredWeights = squares;
    return squares;
  }

  private findCheckpoints(): Float64Array {
    if (this.checkpoints) return this.checkpoints;
    const { marks, weights } = this;
    const checkpoints = new Float64Array(2 * Math.ceil(marks.length / BLOCK) + 2);
    for (let start = 0, at = 0; start < marks.length; start += BLOCK, at += 2) {
      const [positives, negatives] = sumClasses(marks, weights, start, Math.min(marks.length, start + BLOCK));
      checkpoints[at + 2] = checkpoints[at] + positives;
      checkpoints[at + 3] = checkpoints[at + 1] + negatives;
    }
    this.checkpoints = checkpoints;
    return checkpoints;
  }
}

// These loops read a mark as `mark & 1` (positive) and `mark >> 1` (last of its score), and have no branches:
// on real scores neither can be predicted.

function sumClasses(marks: Uint8Array, weights: FloatArray | undefined, start: number, end: number): [number, number] {
  let positives = 0;
  if (!weights) {
    for (let at = start; at < end; at++) positives += marks[at] & 1;
    return [positives, end - start - positives];
  }
  let negatives = 0;
  for (let at = start; at < end; at++) {
    const positive = weights[at] * (marks[at] & 1);
    positives += positive;
    negatives += weights[at] - positive;
  }
  return [positives, negatives];
}

function countSteps(marks: Uint8Array, start: number, end: number, before: number, steps: Steps): number {
  const { tp, fp, flagged } = steps;
  let positives = before | 0;
  let next = 1;
  for (let at = start; at < end; at++) {
    const mark = marks[at];
    positives = (positives + (mark & 1)) | 0;
    tp[next] = positives;
    fp[next] = (at + 1 - positives) | 0;
    flagged[next] = at + 1;
    next = (next + (mark >> 1)) | 0;
  }
  steps.count = next - 1;
  return positives;
}

/** Sums run within a block and are added to its checkpoint, which keeps rounding small and `outcomesAt` in exact agreement. */
function weighSteps(
  marks: Uint8Array,
  weights: FloatArray,
  start: number,
  end: number,
  checkpoints: Float64Array,
  steps: Steps,
): void {
  const { tp, fp, flagged } = steps;
  const tpBefore = checkpoints[(2 * start) / BLOCK];
  const fpBefore = checkpoints[(2 * start) / BLOCK + 1];
  let positives = 0;
  let negatives = 0;
  let next = 1;
  for (let at = start; at < end; at++) {
    const positive = weights[at] * (marks[at] & 1);
    positives += positive;
    negatives += weights[at] - positive;
    tp[next] = tpBefore + positives;
    fp[next] = fpBefore + negatives;
    flagged[next] = at + 1;
    next += marks[at] >> 1;
  }
  steps.count = next - 1;
}

/** Sorts rows, and lends them to `use`. */
export function withRanked<T>(
  engine: Engine,
  rows: ScoredRows,
  weights: FloatArray | undefined,
  keepRows: boolean,
  use: (ranked: Ranked) => T,
): T {
  return engine.sort(rows, keepRows || !!weights, (sorted) =>
    use(new Ranked(sorted, weights && take(weights, sorted.rows as Uint32Array))),
  );
}
