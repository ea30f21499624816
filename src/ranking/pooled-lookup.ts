// Looking up all of an unweighted multilabel matrix's scores on several threads. Each counts its own share of the negatives
// by slot, and counts add exactly.

import { stitched } from '../dataset/encoded-rows.js';
import type { FloatArray, NumericArray } from '../engine/arrays.js';
import type { Engine } from '../engine/engine.js';
import { copyForJobs, forJobs, type Job, runJobs } from '../engine/jobs.js';
import { lookUp, stepperOf } from '../engine/rank.js';
import { LAST_OF_SCORE, type Readable, type SortedRows } from '../engine/types.js';
import type { ScoreMatrix } from '../tally/score-columns.js';
import type { StepSource } from './areas.js';
import { Cornered, type CornerSteps, withSortedPositives } from './corners.js';

export interface Share {
  scores: FloatArray[];
  masks: Uint8Array[] | undefined;
  /** The places of the true cells, and the same cells in order of score. */
  positives: Uint32Array;
  sorted: SortedRows;
  range: [start: number, end: number];
}

function within<T extends NumericArray>(pieces: readonly T[], [first, last]: Share['range']): Readable<T> {
  const whole = stitched(pieces);
  return {
    length: last - first,
    BYTES_PER_ELEMENT: whole.BYTES_PER_ELEMENT,
    subarray: (start, end) => whole.subarray(first + start, first + end),
  };
}

/** The negatives in each slot of `Corners` but the last, which holds all the rest. */
export const COUNT_BY_SLOT: Job<Share, Uint32Array> = {
  name: 'countBySlot',
  run(engine, { scores, masks, positives: all, sorted, range }) {
    const positives = all.filter((place) => place >= range[0] && place < range[1]).map((place) => place - range[0]);
    const share = { scores: within(scores, range), masks: masks && within(masks, range), positives, sorted };
    return lookUp(engine, share, ({ count, fp, slots, pivots }) => {
      const negatives = new Uint32Array(2 * pivots.length);
      for (let step = 1; step <= count && slots[step] < negatives.length; step++)
        negatives[slots[step]] = fp[step] - fp[step - 1];
      return negatives;
    });
  },
};

/** The steps that `withCorners` gives, from this many jobs. `length` is the number of known cells. */
export function pooledCorners(engine: Engine, matrix: ScoreMatrix, length: number, jobs: number): StepSource {
  const [{ scores }, positives] = [matrix, forJobs(matrix.truePlaces as Uint32Array)];
  const sorted = withSortedPositives(engine, { scores: stitched(scores), positives }, (lent) => ({
    scores: copyForJobs(lent.scores),
    marks: copyForJobs(lent.marks),
    positives: lent.positives,
  }));
  const masks = matrix.masks?.truth.map((piece) => forJobs(piece));
  const edge = (job: number): number => Math.round((job * matrix.length * matrix.width) / jobs);
  const ranges = Array.from({ length: jobs }, (_, job): Share['range'] => [edge(job), edge(job + 1)]);
  const [negatives, ...others] = runJobs(
    engine,
    COUNT_BY_SLOT,
    ranges.map((range) => ({ scores, masks, positives, sorted, range })),
  );
  for (const other of others) for (let slot = 0; slot < other.length; slot++) negatives[slot] += other[slot];
  return new Cornered(stepperOf(engine), stepsOf(sorted.marks, negatives, length - positives.length), length);
}

/** A step for each distinct score of the positives, and for each run of negatives that has any. */
function stepsOf(marks: Uint8Array, bySlot: Uint32Array, negatives: number): CornerSteps {
  const [tp, fp] = [0, 1].map(() => new Float64Array(bySlot.length + 2));
  let count = 0;
  const add = (found: number, alarms: number): void => {
    tp[count + 1] = found;
    fp[count + 1] = fp[count] + alarms;
    count++;
  };
  for (let at = 0, slot = 0; at < marks.length; at++) {
    if (!(marks[at] & LAST_OF_SCORE)) continue;
    if (bySlot[slot] > 0) add(tp[count], bySlot[slot]);
    add(at + 1, bySlot[slot + 1]);
    slot += 2;
  }
  if (fp[count] < negatives) add(tp[count], negatives - fp[count]);
  return { count, tp, fp };
}
