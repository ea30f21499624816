// One long column on several threads. Each sorts and sweeps a range of the scores, starting from the counts above it.
// Every sum of such a sweep is exact, so the answer does not depend on where the ranges part.

import type { EncodedRows } from '../dataset/encoded-rows.js';
import { stitched, totalLength } from '../dataset/encoded-rows.js';
import type { FloatArray } from '../engine/arrays.js';
import type { Engine } from '../engine/engine.js';
import { type Job, runJobs, threadCount } from '../engine/jobs.js';
import { sortRows, stepperOf } from '../engine/rank.js';
import type { Extent, ScoreRange } from '../engine/types.js';
import type { Outcomes } from '../tally/class-counts.js';
import { type AreaSums, Areas, type ClassWeights, sweep } from './areas.js';
import type { ColumnSummary } from './column-summaries.js';
import { Ranked } from './ranked.js';
import { type ThinnedRows, Thinner } from './threshold-table.js';

/** Unweighted rows with one score each. */
export interface LongColumn extends ClassWeights {
  pieces: readonly EncodedRows[];
  extent: Extent;
  /** The most rows for its thinned table, and where to count its outcomes. */
  points: number;
  cut: number;
}

export interface RangeSummary {
  areas: AreaSums;
  thinned: ThinnedRows;
  /** The scores of the thinned rows, by their place among all the sorted ones. */
  scores: Record<number, number>;
  outcomes: Outcomes;
}

export const SWEEP_RANGE: Job<LongColumn & { range: ScoreRange }, RangeSummary> = {
  name: 'sweepRange',
  run(engine, { pieces, extent, range, positives, negatives, points, cut }) {
    const rows = {
      scores: stitched(pieces.map(({ scores }) => scores as FloatArray)),
      truth: stitched(pieces.map(({ truth }) => truth as Uint8Array)),
      extent: { least: range.least, greatest: Number.isNaN(range.ceiling) ? extent.greatest : range.ceiling },
      range,
    };
    return sortRows(engine, rows, undefined, (sorted) => {
      const [ranked, first] = [new Ranked(stepperOf(engine), sorted), sorted.above?.rows ?? 0];
      const areas = new Areas({ positives, negatives });
      const thinner = new Thinner({ positives, negatives, length: positives + negatives }, points);
      sweep({ positives, negatives, eachSteps: (visit) => ranked.eachSteps(visit, sorted.above) }, areas, thinner);
      const thinned = thinner.rows();
      const places = [...(thinned.all ?? []), ...thinner.spaced()].map(([flagged]) => flagged - 1);
      const scores = places.filter((place) => place >= first).map((place) => [place, ranked.scores[place - first]]);
      return { areas: areas.sums, thinned, scores: Object.fromEntries(scores), outcomes: ranked.outcomesAt(cut) };
    });
  },
};

/** Each thread reads every row, and sorts at least this many. */
const MIN_RANGE_ROWS = 2 ** 20;
const SAMPLE = 4096;

/** Ranges of about equal numbers of rows, highest first. */
function rangesOf({ pieces, extent }: LongColumn, count: number): ScoreRange[] {
  const scores = stitched(pieces.map((piece) => piece.scores as FloatArray));
  const rowOf = (at: number): number => Math.floor((at * scores.length) / SAMPLE);
  const sample = Float64Array.from({ length: SAMPLE }, (_, at) => scores.subarray(rowOf(at), rowOf(at) + 1)[0]).sort();
  const cuts = Array.from({ length: count - 1 }, (_, at) => sample[Math.floor(SAMPLE * (1 - (at + 1) / count))]);
  const floors = [...new Set([...cuts, extent.least])];
  return floors.map((least, at) => ({ least, ceiling: floors[at - 1] ?? Number.NaN }));
}

/** Undefined if there are no other threads, or too few rows for them, or so many that the area's sum is not exact. */
export function summariseByRanges(
  engine: Engine,
  column: LongColumn,
  count = Math.min(threadCount(), Math.floor(totalLength(column.pieces) / MIN_RANGE_ROWS)),
): (ColumnSummary & { outcomes: Outcomes }) | undefined {
  const { positives, negatives, points } = column;
  if (count < 2 || 2 * positives * negatives > Number.MAX_SAFE_INTEGER) return undefined;
  const summaries = runJobs(
    engine,
    SWEEP_RANGE,
    rangesOf(column, count).map((range) => ({ ...column, range })),
  );
  const areas = new Areas(column);
  const thinner = new Thinner({ positives, negatives, length: positives + negatives }, points);
  let [tp, fp] = [0, 0];
  for (const summary of summaries) {
    areas.absorb(summary.areas);
    thinner.absorb(summary.thinned);
    tp += summary.outcomes.tp;
    fp += summary.outcomes.fp;
  }
  const table = thinner.table(Object.assign({}, ...summaries.map(({ scores }) => scores)));
  return { areas: areas.sums, table, outcomes: { tp, fp, fn: positives - tp, tn: negatives - fp } };
}
