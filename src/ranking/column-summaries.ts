// What a report reads from each column of a score matrix. Columns are independent, so threads may share them in any way.

import type { Engine } from '../engine/engine.js';
import { type Job, runJobs, threadCount } from '../engine/jobs.js';
import { eachScoreColumn, type ScoreColumn, type ScoreMatrix } from '../tally/score-columns.js';
import { type AreaSums, Areas, aucAgainstEach, sweep } from './areas.js';
import { areRare, thinnedByCorners, withCorners } from './corners.js';
import { type Ranked, withKnownRanked } from './ranked.js';
import { Thinner, type ThresholdTable } from './threshold-table.js';

/** What is wanted beside the areas: tables of up to `points` rows, if above 0, and each class's AUC against each other one. */
export interface Wanted {
  points: number;
  pairwise: boolean;
}

export interface ColumnSummary {
  areas: AreaSums;
  table?: ThresholdTable<number[]>;
  /** By class. */
  againstEach?: number[];
}

export interface SummaryRequest {
  matrix: ScoreMatrix;
  points: number;
  /** Each class's weight, if pairwise areas are wanted. */
  classSizes?: number[];
}

/** The shares of positives up to which negatives are looked up. For pairwise areas a sort must carry row numbers, and costs more. */
export const LOOKUP_SHARES = { plain: 1 / 5, pairwise: 1 / 2 };
/** A table of fewer rows than this for each point would open most runs of negatives. */
const MIN_ROWS_A_POINT = 64;

export function summaryOf(ranked: Ranked, points: number): ColumnSummary {
  const areas = new Areas(ranked);
  const thinner = points > 0 ? new Thinner(ranked, points) : undefined;
  sweep(ranked, areas, thinner);
  return { areas: areas.sums, table: thinner?.table(ranked.scores) };
}

function bySorting(
  engine: Engine,
  { matrix, points, classSizes }: SummaryRequest,
  { scores, truth, known }: ScoreColumn,
): ColumnSummary {
  const { weights, classOfRow, width } = matrix;
  return withKnownRanked(engine, { scores, truth: truth(), weights, known: known() }, !!classSizes, (ranked) => ({
    ...summaryOf(ranked, points),
    againstEach: classSizes && Array.from(aucAgainstEach(ranked, classOfRow as Int32Array, width)),
  }));
}

function byLookup(engine: Engine, { matrix, points, classSizes }: SummaryRequest, column: ScoreColumn): ColumnSummary {
  const [{ scores, positives, masked }, { weights }] = [column, matrix];
  const classes = classSizes && { ofRow: matrix.classOfRow as Int32Array, count: matrix.width };
  const summary = withCorners(
    engine,
    { scores, positives, masked, weights, classes, keepsSlots: points > 0 },
    (ranking) => {
      const areas = new Areas(ranking);
      const coarse = points > 0 ? new Thinner(ranking, points) : undefined;
      sweep(ranking, areas, coarse);
      const againstEach = classSizes?.map((size, other) => {
        const pairs = 2 * ranking.positives * size;
        return Math.max(0, pairs - ranking.corners.pairsLost[other]) / pairs;
      });
      return {
        areas: areas.sums,
        againstEach,
        table: coarse && thinnedByCorners(engine, ranking, coarse, { scores, weights }),
      };
    },
  );
  if (points > 0) summary.table ??= bySorting(engine, { matrix, points }, column).table;
  return summary;
}

function summarise(engine: Engine, request: SummaryRequest, column: ScoreColumn): ColumnSummary {
  const [length, { points, classSizes }] = [column.scores.length - column.masked, request];
  // No area is defined without a positive.
  if (column.positives.length === 0 && points === 0)
    return { areas: new Areas({ positives: 0, negatives: length }).sums };
  const share = classSizes ? LOOKUP_SHARES.pairwise : LOOKUP_SHARES.plain;
  const looksUp = areRare(column.positives.length, length, share) && length >= MIN_ROWS_A_POINT * points;
  return (looksUp ? byLookup : bySorting)(engine, request, column);
}

export const SUMMARISE_COLUMNS: Job<SummaryRequest & { range: [number, number] }, ColumnSummary[]> = {
  name: 'summariseColumns',
  run(engine, request) {
    const summaries: ColumnSummary[] = [];
    eachScoreColumn(
      engine,
      request.matrix,
      (column) => summaries.push(summarise(engine, request, column)),
      request.range,
    );
    return summaries;
  },
};

function classSizesOf({ width, starts, weights, classOfRow }: ScoreMatrix): number[] {
  const sizes = Array.from({ length: width }, (_, column) => (weights ? 0 : starts[column + 1] - starts[column]));
  for (let row = 0; weights && row < weights.length; row++) sizes[(classOfRow as Int32Array)[row]] += weights[row];
  return sizes;
}

/** A job reads every row of the matrix, so it takes at least this many scores. */
export const MIN_JOB_SCORES = 2 ** 20;

export function summariseColumns(engine: Engine, matrix: ScoreMatrix, { points, pairwise }: Wanted): ColumnSummary[] {
  const { length, width } = matrix;
  const classSizes = pairwise ? classSizesOf(matrix) : undefined;
  const jobs = Math.min(width, threadCount(), Math.ceil((length * width) / MIN_JOB_SCORES));
  const edge = (job: number): number => Math.round((job * width) / jobs);
  const ranges = Array.from({ length: jobs }, (_, job): [number, number] => [edge(job), edge(job + 1)]);
  return runJobs(
    engine,
    SUMMARISE_COLUMNS,
    ranges.map((range) => ({ matrix, points, classSizes, range })),
  ).flat();
}
