// The sums of rows that were kept for ranking. They are taken range by range, which other threads may share.

import type { EncodedRows } from '../dataset/encoded-rows.js';
import { sliceRows, totalLength } from '../dataset/encoded-rows.js';
import { arrayForJobs, type Job, runJobs } from '../engine/jobs.js';
import { type SummingContext, Sums, type SumsState, usesSoftmax } from './sums.js';

/** About this many scores make a job. */
const RANGE_SCORES = 2 ** 21;

type Thresholds = number | readonly number[] | undefined;

export interface RowSums {
  sums: Sums;
  /** Of logits that are ranked by their log-softmax. The losses need them too, so they are found once. */
  normalisers?: Float64Array;
}

export const SUM_RANGE: Job<
  { context: Omit<SummingContext, 'engine'>; pieces: EncodedRows[]; thresholds: Thresholds },
  { state: SumsState; normalisers?: Float64Array }
> = {
  name: 'sumRange',
  run(engine, { context, pieces, thresholds }) {
    const sums = new Sums();
    const normalisers = usesSoftmax(context) ? new Float64Array(2 * totalLength(pieces)) : undefined;
    let start = 0;
    for (const rows of pieces) {
      sums.add({ ...context, engine }, rows, thresholds, normalisers?.subarray(2 * start));
      start += rows.length;
    }
    return { state: sums.state(), normalisers };
  },
};

/** Cuts and gathers pieces into ranges of `size` rows. */
function rangesOf(pieces: readonly EncodedRows[], size: number): EncodedRows[][] {
  const ranges: EncodedRows[][] = [];
  let room = 0;
  for (const piece of pieces) {
    for (let start = 0, end = 0; start < piece.length; start = end) {
      if (room === 0) ranges.push([]);
      room ||= size;
      end = Math.min(piece.length, start + room);
      ranges[ranges.length - 1].push(end - start === piece.length ? piece : sliceRows(piece, start, end));
      room -= end - start;
    }
  }
  return ranges;
}

/** `thresholds` turn multilabel scores into labels. */
export function sumRows(given: SummingContext, pieces: readonly EncodedRows[], thresholds: Thresholds): RowSums {
  const { engine, task, options, scoreType, labelCount } = given;
  const context = { task, options, scoreType, labelCount };
  const ranges = rangesOf(pieces, Math.ceil(RANGE_SCORES / task.width));
  const results = runJobs(
    engine,
    SUM_RANGE,
    ranges.map((range) => ({ context, pieces: range, thresholds })),
  );
  const sums = results.reduce((whole, { state }) => whole.absorb(state), new Sums());
  const first = results[0].normalisers;
  if (!first || results.length === 1) return { sums, normalisers: first };
  const normalisers = arrayForJobs(first, 2 * totalLength(pieces));
  for (const [index, result] of results.entries())
    normalisers.set(result.normalisers as Float64Array, index * first.length);
  return { sums, normalisers };
}
