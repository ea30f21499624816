import type { Selection } from '../dataset/selection.js';
import { take } from '../dataset/take.js';
import type { FloatArray } from '../engine/arrays.js';
import { extentOf } from '../engine/count.js';
import type { Engine } from '../engine/engine.js';
import { sortRows, stepperOf } from '../engine/rank.js';
import {
  STEP_BLOCK as BLOCK,
  POSITIVE,
  type RowsAbove,
  type ScoredRows,
  type SortedRows,
  type Stepper,
  type Steps,
} from '../engine/types.js';
import type { Outcomes } from '../tally/class-counts.js';
import { among, cutoff } from '../tally/score-columns.js';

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
  readonly weights: FloatArray | undefined;
  private squaredWeights: Float64Array | undefined;

  /** `squares` is given where a row stands for several, whose Σw² is not its weight squared. */
  constructor(
    readonly stepper: Stepper,
    sorted: SortedRows,
    readonly squares?: Float64Array,
  ) {
    ({ scores: this.scores, marks: this.marks, rows: this.rows, weights: this.weights } = sorted);
    const { length } = this.marks;
    [this.positives, this.negatives] = this.weights
      ? this.findCheckpoints().subarray(-2)
      : [sorted.positives, length - sorted.positives];
  }

  get length(): number {
    return this.marks.length;
  }

  /** One that outlives the engine's loan. */
  copy(): Ranked {
    const { stepper, scores, marks, weights, positives, squares } = this;
    const sorted = { scores: scores.slice(), marks: marks.slice(), weights: weights?.slice(), positives };
    return new Ranked(stepper, sorted, squares);
  }

  /** The same without its scores and with its rows' places, which is all that influences read. */
  copyOrder(): Ranked {
    const { stepper, marks, weights, rows, positives, squares } = this;
    const order = { marks: marks.slice(), weights: weights?.slice(), rows: rows?.slice(), positives };
    return new Ranked(stepper, { ...order, scores: new Float64Array() }, squares);
  }

  /** With `above`, these unweighted rows are a range of a longer ranking, and the steps are that ranking's. */
  eachSteps(visit: (steps: Steps) => void, above: RowsAbove = { rows: 0, positives: 0 }): void {
    const steps = this.stepper;
    const checkpoints = this.checkpoints ?? this.emptyCheckpoints();
    steps.count = 0;
    [steps.tp[0], steps.fp[0], steps.flagged[0]] = [above.positives, above.rows - above.positives, above.rows];
    const { marks, weights } = this;
    let tp = 0;
    for (let start = 0; start < marks.length; start += BLOCK) {
      const end = Math.min(marks.length, start + BLOCK);
      steps.tp[0] = steps.tp[steps.count];
      steps.fp[0] = steps.fp[steps.count];
      steps.flagged[0] = steps.flagged[steps.count];
      if (weights) {
        // Sums run within a block and are added to its checkpoint, which keeps rounding small and `outcomesAt` in exact agreement.
        steps.weigh(marks, weights, start, end, checkpoints.subarray((2 * start) / BLOCK));
      } else {
        tp = steps.list(marks.subarray(start, end), above.rows + start, above.positives + tp) - above.positives;
        checkpoints[(2 * start) / BLOCK + 2] = tp;
        checkpoints[(2 * start) / BLOCK + 3] = end - tp;
      }
      if (steps.count > 0) visit(steps);
    }
    this.checkpoints = checkpoints;
  }

  /** How many rows have `score >= threshold`. A caller's threshold goes through `cutFor` first. */
  flaggedAt(threshold: number): number {
    const least = cutoff(threshold);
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
    const [positives, negatives] = this.sumClasses(this.weights, block * BLOCK, flagged);
    const [tp, fp] = [checkpoints[2 * block] + positives, checkpoints[2 * block + 1] + negatives];
    return { tp, fp, fn: this.positives - tp, tn: this.negatives - fp };
  }

  /** Σw² of each outcome. */
  squaresAt(threshold: number): Outcomes {
    if (!this.weights) return this.outcomesAt(threshold);
    const squares = this.squares ?? this.ownSquares(this.weights);
    const flagged = this.flaggedAt(threshold);
    const [[tp, fp], [fn, tn]] = [
      this.sumClasses(squares, 0, flagged),
      this.sumClasses(squares, flagged, squares.length),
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

  private emptyCheckpoints(): Float64Array {
    return new Float64Array(2 * Math.ceil(this.marks.length / BLOCK) + 2);
  }

  private findCheckpoints(): Float64Array {
    if (this.checkpoints) return this.checkpoints;
    const { marks, weights } = this;
    const checkpoints = this.emptyCheckpoints();
    for (let start = 0, at = 0; start < marks.length; start += BLOCK, at += 2) {
      const [positives, negatives] = this.sumClasses(weights, start, Math.min(marks.length, start + BLOCK));
      checkpoints[at + 2] = checkpoints[at] + positives;
      checkpoints[at + 3] = checkpoints[at + 1] + negatives;
    }
    this.checkpoints = checkpoints;
    return checkpoints;
  }

  /** The weights of the positives and of the negatives among some rows. */
  private sumClasses(weights: FloatArray | undefined, start: number, end: number): [number, number] {
    const { marks, stepper } = this;
    let [positives, negatives] = [0, 0];
    if (!weights) {
      for (let at = start; at < end; at++) positives += marks[at] & POSITIVE;
      return [positives, end - start - positives];
    }
    for (let from = start; from < end; from += BLOCK) {
      const sums = stepper.sumClasses(marks, weights, from, Math.min(end, from + BLOCK));
      positives += sums[0];
      negatives += sums[1];
    }
    return [positives, negatives];
  }
}

/** Weights are sorted along with the scores, which is fastest. Past this, WebAssembly's memory holds only row numbers. */
const MAX_CARRIED_WEIGHTS = 1e8;

/** Sorts rows, and lends them to `use`. */
export function withRanked<T>(
  engine: Engine,
  rows: ScoredRows,
  weights: FloatArray | undefined,
  keepRows: boolean,
  use: (ranked: Ranked) => T,
): T {
  const byRow = keepRows || (weights && weights.length > MAX_CARRIED_WEIGHTS);
  return sortRows(engine, rows, byRow ? 'rows' : weights, (sorted) => {
    if (weights && sorted.rows) sorted.weights = take(weights, sorted.rows);
    return use(new Ranked(stepperOf(engine), sorted));
  });
}

/** Scores and truth of which only some may be `known`. */
export interface KnownRows {
  scores: FloatArray;
  truth: Uint8Array;
  weights: FloatArray | undefined;
  known: Selection | undefined;
}

/** Sorts the known rows, which keep their places among all of them. */
export function withKnownRanked<T>(
  engine: Engine,
  { scores: all, truth, weights, known }: KnownRows,
  keepRows: boolean,
  use: (ranked: Ranked) => T,
): T {
  if (known?.count === 0) return use(emptyRanking(engine));
  const scores = among(known, all);
  const rows = { scores, truth: among(known, truth), extent: extentOf(engine, scores) };
  return withRanked(engine, rows, weights && among(known, weights), keepRows, (ranked) => {
    if (known && keepRows) ranked.rows?.set(take(known.rows, ranked.rows));
    return use(ranked);
  });
}

/** The ranking of a label that is masked in every row. */
export const emptyRanking = (engine: Engine): Ranked =>
  new Ranked(stepperOf(engine), {
    scores: new Float64Array(),
    marks: new Uint8Array(),
    rows: new Uint32Array(),
    positives: 0,
  });
