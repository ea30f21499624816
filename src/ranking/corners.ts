// A ranking by its corners. Between two positives' scores the ROC curve runs straight, so AUC, AP, KS and the equal error
// rate need only the weight of the negatives there, and not their order.

import { take } from '../dataset/take.js';
import { arrayLike, type FloatArray } from '../engine/arrays.js';
import { extentOf } from '../engine/count.js';
import type { Engine } from '../engine/engine.js';
import { lookUp, sortRows, stepperOf } from '../engine/rank.js';
import {
  type Corners,
  type Lookup,
  type Readable,
  type SortedRows,
  STEP_BLOCK,
  type Stepper,
  type Steps,
} from '../engine/types.js';
import { type StepSource, sweep } from './areas.js';
import { withRanked } from './ranked.js';
import { Thinner, type ThresholdTable } from './threshold-table.js';

/** Past this many positives, their index leaves the cache and looking up is no faster than sorting. */
const MAX_POSITIVES = 2 ** 20;
/** Fewer rows are sorted sooner than their positives are indexed. */
const MIN_ROWS = 256;

/** Whether looking up repays, if it does so up to a given share of positives. */
export const areRare = (positives: number, rows: number, share: number): boolean =>
  positives > 0 && positives <= Math.min(MAX_POSITIVES, share * rows) && rows >= MIN_ROWS;

export type CornerSteps = Pick<Corners, 'count' | 'tp' | 'fp'>;

/** Its steps have their own number for `flagged`. */
export class Cornered<Found extends CornerSteps = Corners> implements StepSource {
  readonly positives: number;
  readonly negatives: number;

  constructor(
    private readonly stepper: Stepper,
    readonly corners: Found,
    readonly length: number,
  ) {
    [this.positives, this.negatives] = [corners.tp[corners.count], corners.fp[corners.count]];
  }

  eachSteps(visit: (steps: Steps) => void): void {
    const [steps, { count, tp, fp }] = [this.stepper, this.corners];
    const { flagged } = steps;
    for (let start = 0; start < count; start += STEP_BLOCK) {
      const length = Math.min(STEP_BLOCK, count - start);
      steps.count = length;
      steps.tp.set(tp.subarray(start, start + length + 1));
      steps.fp.set(fp.subarray(start, start + length + 1));
      for (let at = 0; at <= length; at++) flagged[at] = start + at;
      visit(steps);
    }
  }
}

const WINDOW = 2 ** 16;

/** `places` rise. */
function valuesAt(values: Readable<FloatArray>, places: Uint32Array): FloatArray {
  const found = arrayLike(values.subarray(0, 1), places.length);
  for (let next = 0; next < places.length; ) {
    const first = places[next];
    const end = Math.min(values.length, first + WINDOW);
    const window = values.subarray(first, end);
    for (; next < places.length && places[next] < end; next++) found[next] = window[places[next] - first];
  }
  return found;
}

export function withSortedPositives<T>(
  engine: Engine,
  column: Omit<Lookup, 'sorted'>,
  use: (sorted: SortedRows) => T,
): T {
  const scores = valuesAt(column.scores, column.positives);
  const rows = { scores, truth: new Uint8Array(scores.length), extent: extentOf(engine, scores) };
  return sortRows(engine, rows, column.weights && valuesAt(column.weights, column.positives), use);
}

/** Sorts a column's positives alone, and lends `use` its corners. */
export function withCorners<T>(engine: Engine, column: Omit<Lookup, 'sorted'>, use: (ranking: Cornered) => T): T {
  return withSortedPositives(engine, column, (sorted) =>
    lookUp(engine, { ...column, sorted }, (corners) =>
      use(new Cornered(stepperOf(engine), corners, column.scores.length - (column.masked ?? 0))),
    ),
  );
}

/** With more than this share of the rows to put in order, all of them are sorted sooner. */
const MAX_OPENED = 1 / 4;

/**
 * The thinned table that sorting every row would give, or undefined if that is the faster way. `coarse` has swept the
 * corners. Only the runs of negatives that it kept are sorted; the rows between two of those are summed into one step.
 */
export function thinnedByCorners(
  engine: Engine,
  { corners, length }: Cornered,
  coarse: Thinner,
  column: { scores: FloatArray; weights?: FloatArray },
): ThresholdTable<number[]> | undefined {
  if (coarse.keepsAll) return undefined;
  const { tp, fp, slots, pivots } = corners;
  const [runs, scores, weights]: number[][] = [[], [], []];
  let before = 0;
  for (const [step] of coarse.spaced()) {
    const isRun = slots[step] % 2 === 0;
    if (isRun) runs.push(slots[step]);
    const pivot = isRun ? step - 1 : step;
    if (pivot > before) {
      // A negative row, then a positive one.
      scores.push(pivots[slots[pivot] >> 1], pivots[slots[pivot] >> 1]);
      weights.push(fp[pivot] - fp[before], tp[pivot] - tp[before]);
    }
    before = step;
  }
  const opened = corners.rowsIn(runs);
  if (opened.length > MAX_OPENED * length) return undefined;

  const all = arrayLike(column.scores, scores.length + opened.length);
  all.set(scores);
  all.set(take(column.scores, opened), scores.length);
  const truth = new Uint8Array(all.length);
  for (let at = 1; at < scores.length; at += 2) truth[at] = 1;
  const amounts = new Float64Array(all.length).fill(1);
  amounts.set(weights);
  if (column.weights) amounts.set(take(column.weights, opened), weights.length);
  return withRanked(engine, { scores: all, truth, extent: extentOf(engine, all) }, amounts, false, (ranked) => {
    const thinner = new Thinner({ positives: ranked.positives, negatives: ranked.negatives, length }, coarse.maxPoints);
    sweep(ranked, thinner);
    return thinner.table(ranked.scores, thinner.spaced());
  });
}
