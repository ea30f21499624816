// A part of a tally's rows in order of score: sorted if they were kept, and else read from their bins.

import { stitched } from '../dataset/encoded-rows.js';
import { knownCells } from '../dataset/masks.js';
import { concatenate, type FloatArray } from '../engine/arrays.js';
import { lowerEdge } from '../engine/bins.js';
import { extentOf } from '../engine/count.js';
import type { Engine } from '../engine/engine.js';
import { threadCount } from '../engine/jobs.js';
import { stepperOf } from '../engine/rank.js';
import { LAST_OF_SCORE, type Readable, type ScoredRows } from '../engine/types.js';
import type { Cells } from '../tally/cells.js';
import { CellTable, eachRun, total } from '../tally/cells.js';
import { type OrderedTally, type Part, piecesOf } from '../tally/ordered-tally.js';
import { eachScoreColumn, markRows, type ScoreMatrix } from '../tally/score-columns.js';
import type { Sums } from '../tally/sums.js';
import { splitThreshold } from '../tally/sums.js';
import { type Areas, areasOf } from './areas.js';
import {
  type ColumnSummary,
  LOOKUP_SHARES,
  MIN_JOB_SCORES,
  summariseColumns,
  summaryOf,
  type Wanted,
} from './column-summaries.js';
import { areRare, withCorners } from './corners.js';
import { pooledCorners } from './pooled-lookup.js';
import { emptyRanking, Ranked, withKnownRanked, withRanked } from './ranked.js';

/** Ranks each score column of a part in turn. `keepRows` asks for each sorted row's place in `part.rows`. */
export function eachRanking(
  ordered: OrderedTally,
  part: Part,
  keepRows: boolean,
  visit: (column: number, ranked: Ranked) => void,
): void {
  const { engine, options, task } = ordered;
  const [pieces, matrix] = [piecesOf(part), ordered.matrixOf(part)];
  if (part.sorted) {
    visit(0, new Ranked(stepperOf(engine), part.sorted(keepRows)));
  } else if (matrix) {
    eachScoreColumn(engine, matrix, ({ index, scores, truth, known }) => {
      const rows = { scores, truth: truth(), weights: matrix.weights, known: known() };
      withKnownRanked(engine, rows, keepRows, (ranked) => visit(index, ranked));
    });
  } else if (pieces) {
    withRanked(engine, binaryRowsOf(ordered, part), pieces[0].weights, keepRows, (ranked) => visit(0, ranked));
  } else if (part.sums) {
    const bins = part.sums.table('bins').sorted();
    const runs = new Array<Cells | undefined>(task.kind === 'binary' ? 1 : task.width);
    eachRun(bins, bins.a, (column, run) => (runs[column] = run));
    for (const [column, run] of runs.entries())
      visit(
        column,
        run ? rankedBins(engine, run, ordered.cutFor(splitThreshold(options, column))) : emptyRanking(engine),
      );
  }
}

/** The kept rows of a part that has one score a row. */
export function binaryRowsOf({ engine, whole, scoreFacts }: OrderedTally, part: Part): ScoredRows {
  const pieces = piecesOf(part) ?? [];
  const scores = pieces.map((piece) => piece.scores as FloatArray);
  const extent = part === whole || scores.length > 1 ? scoreFacts : extentOf(engine, scores[0]);
  return { scores: stitched(scores), truth: stitched(pieces.map(({ truth }) => truth as Uint8Array)), extent };
}

/** Each score column's areas, and what else is wanted. Pairwise areas need kept rows with one label each. */
export function summarisePart(ordered: OrderedTally, part: Part, wanted: Wanted): ColumnSummary[] {
  const matrix = ordered.matrixOf(part);
  if (matrix) return summariseColumns(ordered.engine, matrix, wanted);
  const summaries: ColumnSummary[] = [];
  eachRanking(ordered, part, false, (_, ranked) => summaries.push(summaryOf(ranked, wanted.points)));
  return summaries;
}

/** A row's weight for each of its scores. */
function repeated(weights: FloatArray, width: number): Readable<Float64Array> {
  return {
    length: weights.length * width,
    BYTES_PER_ELEMENT: 8,
    subarray(start, end) {
      const window = new Float64Array(end - start);
      for (let row = Math.floor(start / width); row * width < end; row++)
        window.fill(weights[row], Math.max(0, row * width - start), (row + 1) * width - start);
      return window;
    },
  };
}

/** The areas of all a part's scores together, each (row, class) pair as a row. */
export function pooledAreas(ordered: OrderedTally, part: Part): Areas {
  const matrix = ordered.matrixOf(part);
  const positives = matrix?.truePlaces;
  const masked = total(matrix?.masks?.counts ?? []);
  if (!positives || !areRare(positives.length, matrix.length * matrix.width - masked, LOOKUP_SHARES.plain))
    return withPooledRanking(ordered, part, areasOf);
  const cells = matrix.length * matrix.width;
  // Sums of weights would depend on the cut.
  const jobs = matrix.weights ? 1 : Math.min(threadCount(), Math.ceil(cells / MIN_JOB_SCORES));
  if (jobs > 1) return areasOf(pooledCorners(ordered.engine, matrix, cells - masked, jobs));
  const weights = matrix.weights && repeated(matrix.weights, matrix.width);
  const masks = matrix.masks && stitched(matrix.masks.truth);
  return withCorners(ordered.engine, { scores: stitched(matrix.scores), positives, weights, masked, masks }, areasOf);
}

/** Ranks all of a part's scores together. */
export function withPooledRanking<T>(
  ordered: OrderedTally,
  part: Part,
  use: (ranked: Ranked) => T,
  keepRows = false,
): T {
  const [{ engine }, matrix] = [ordered, ordered.matrixOf(part)];
  if (!matrix) return use(rankedBins(engine, poolBins((part.sums as Sums).table('bins').sorted()), 0));
  const { length, width, normalisers, scores, masks } = matrix;
  const weights = matrix.weights && repeated(matrix.weights, width).subarray(0, length * width);
  if (masks) {
    const truth = concatenate(masks.truth);
    const cells = { scores: concatenate(scores), truth, weights, known: knownCells(engine, truth) };
    return withKnownRanked(engine, cells, keepRows, use);
  }
  const own = normalisers && logSoftmaxOf(engine, matrix);
  const extent = own ? extentOf(engine, own) : ordered.scoreFacts;
  const places =
    matrix.truePlaces ?? Uint32Array.from(matrix.classOfRow as Int32Array, (column, row) => row * width + column);
  const rows = { scores: own ?? stitched(scores), truth: markRows(new Uint8Array(length * width), places), extent };
  return withRanked(engine, rows, weights, keepRows, use);
}

function logSoftmaxOf(engine: Engine, matrix: ScoreMatrix): Float64Array {
  const { length, width } = matrix;
  const all = new Float64Array(length * width);
  eachScoreColumn(engine, matrix, ({ index, scores }) => {
    for (let row = 0; row < length; row++) all[row * width + index] = scores[row];
  });
  return all;
}

/** One column's sorted cells as weighted rows, each at the least score that its bin can hold. */
function rankedBins(engine: Engine, { b: keys, weight, square }: Cells, threshold: number): Ranked {
  const scores = new Float64Array(keys.length);
  const marks = new Uint8Array(keys.length);
  for (let at = 0; at < keys.length; at++) {
    const edge = lowerEdge(0 - (keys[at] >> 2));
    scores[at] = keys[at] & 2 ? edge : Math.max(edge, threshold);
    marks[at] = keys[at] & 1;
  }
  for (let at = 0; at < keys.length; at++) if (scores[at] !== scores[at + 1]) marks[at] |= LAST_OF_SCORE;
  return new Ranked(stepperOf(engine), { scores, marks, positives: 0, weights: weight }, square);
}

/** The same bins with their columns and thresholds forgotten. */
function poolBins(cells: Cells): Cells {
  return new CellTable().absorb({ ...cells, b: cells.b.map((key) => key | 2) }, { a: 0 }).sorted();
}
