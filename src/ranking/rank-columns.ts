// A part of a tally's rows in order of score: sorted if they were kept, and else read from their bins.

import { stitched } from '../dataset/encoded-rows.js';
import type { FloatArray } from '../engine/arrays.js';
import { lowerEdge } from '../engine/bins.js';
import { extentOf } from '../engine/count.js';
import type { Engine } from '../engine/engine.js';
import { stepperOf } from '../engine/rank.js';
import { LAST_OF_SCORE } from '../engine/types.js';
import type { Cells } from '../tally/cells.js';
import { CellTable, eachRun } from '../tally/cells.js';
import type { OrderedTally, Part } from '../tally/ordered-tally.js';
import { eachColumn } from '../tally/score-columns.js';
import type { Sums } from '../tally/sums.js';
import { splitThreshold, usesSoftmax } from '../tally/sums.js';
import { Ranked, withRanked } from './ranked.js';

/** Ranks each score column of a part in turn. `keepRows` asks for each sorted row's place in `part.rows`. */
export function eachRanking(
  ordered: OrderedTally,
  part: Part,
  keepRows: boolean,
  visit: (column: number, ranked: Ranked) => void,
): void {
  const { engine, options, scoreFacts } = ordered;
  if (part.pieces) {
    const scores = stitched(part.pieces.map(({ scores }) => scores as FloatArray));
    const truth = stitched(part.pieces.map(({ truth }) => truth as Uint8Array));
    withRanked(engine, { scores, truth, extent: scoreFacts }, undefined, keepRows, (ranked) => visit(0, ranked));
    return;
  }
  const { rows, sums } = part;
  if (rows) {
    eachColumn(rows, usesSoftmax(ordered), (column, scores, truth) => {
      const extent = scores === rows.scores && rows === ordered.whole.rows ? scoreFacts : extentOf(engine, scores);
      withRanked(engine, { scores, truth, extent }, rows.weights, keepRows, (ranked) => visit(column, ranked));
    });
  } else if (sums) {
    const bins = sums.table('bins').sorted();
    eachRun(bins, bins.a, (column, run) =>
      visit(column, rankedBins(engine, run, ordered.cutFor(splitThreshold(options, column)))),
    );
  }
}

/** Ranks all of a part's scores together, each (row, class) pair as a row. */
export function withPooledRanking<T>(
  ordered: OrderedTally,
  { rows, sums }: Part,
  use: (ranked: Ranked) => T,
  keepRows = false,
): T {
  const { engine, task } = ordered;
  if (!rows) return use(rankedBins(engine, poolBins((sums as Sums).table('bins').sorted()), 0));
  const { width, kind } = task;
  let [scores, truth] = [rows.scores as FloatArray, rows.truth as Uint8Array];
  if (kind === 'matrix') {
    [scores, truth] = [new Float64Array(scores.length), new Uint8Array(scores.length)];
    eachColumn(rows, usesSoftmax(ordered), (column, columnScores, columnTruth) => {
      for (let row = 0; row < rows.length; row++)
        [scores[row * width + column], truth[row * width + column]] = [columnScores[row], columnTruth[row]];
    });
  }
  const { weights } = rows;
  const repeated = weights && Float64Array.from({ length: scores.length }, (_, at) => weights[Math.floor(at / width)]);
  return withRanked(engine, { scores, truth, extent: extentOf(engine, scores) }, repeated, keepRows, use);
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
