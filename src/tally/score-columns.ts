import type { EncodedRows } from '../dataset/encoded-rows.js';
import { stitched, totalLength } from '../dataset/encoded-rows.js';
import type { FloatType } from '../dataset/floats.js';
import { cutFor } from '../dataset/floats.js';
import { Selection } from '../dataset/selection.js';
import { rowNumbers } from '../dataset/take.js';
import { concatenate, type FloatArray, I32, type NumericArray, typeOf } from '../engine/arrays.js';
import { sumIndicators } from '../engine/count.js';
import type { Engine } from '../engine/engine.js';
import { dealToGroups, eachColumn, flagAtCutoffs, listOnes, startsOfGroups } from '../engine/rank.js';

/** The least score that is flagged at a cut. Nothing passes Infinity, which NaN stands for. */
export const cutoff = (cut: number): number => (cut === Infinity ? Number.NaN : cut);

export const thresholdOf = (thresholds: number | readonly number[], column: number): number =>
  typeof thresholds === 'number' ? thresholds : thresholds[column];

/** 1 where `score >= threshold`. */
export function flagScores(
  engine: Engine,
  scores: FloatArray,
  width: number,
  thresholds: number | readonly number[],
  type: FloatType,
): Uint8Array {
  const cutoffs = Array.from({ length: width }, (_, column) => cutoff(cutFor(thresholdOf(thresholds, column), type)));
  return flagAtCutoffs(engine, scores, cutoffs);
}

/** Rows with a score for each class, arranged to be read column by column. It is plain data, for jobs. */
export interface ScoreMatrix {
  length: number;
  width: number;
  /** Row-major, in pieces of one type. */
  scores: FloatArray[];
  /** If the scores are logits that are ranked by their log-softmax. See `ColumnRange`. */
  normalisers?: Float64Array;
  weights?: FloatArray;
  /** Each column's positive rows in rising order, and where each column's start. */
  positives: Uint32Array;
  starts: Uint32Array;
  /** With one label a row, that label. For multilabel rows, the places of the true ones among all the scores. */
  classOfRow?: Int32Array;
  truePlaces?: Uint32Array;
  /** If multilabel cells are masked: the truth, in the same pieces as the scores, and how many each column has. */
  masks?: { truth: Uint8Array[]; counts: Float64Array };
}

export function scoreMatrixOf(engine: Engine, pieces: readonly EncodedRows[], normalisers?: Float64Array): ScoreMatrix {
  const [length, scores] = [totalLength(pieces), pieces.map((piece) => piece.scores as FloatArray)];
  const width = totalLength(scores) / length;
  const weights = pieces[0].weights && concatenate(pieces.map((piece) => piece.weights as FloatArray));
  const truths = pieces.map(({ truth }) => truth as Int32Array | Uint8Array);
  const classOfRow = typeOf(truths[0]) === I32 ? concatenate(truths as Int32Array[]) : undefined;
  const truePlaces = classOfRow ? undefined : listOnes(engine, stitched(truths as Uint8Array[]));

  const rows = truePlaces ? new Uint32Array(truePlaces.length) : rowNumbers(length);
  const columns = classOfRow ?? new Int32Array(rows.length);
  if (truePlaces) splitPlaces(truePlaces, width, rows, columns);
  const starts = startsOfGroups(engine, columns, width);
  const positives = dealToGroups(engine, columns, starts, [rows])[0] as Uint32Array;
  const masks = truePlaces && masksOf(engine, truths as Uint8Array[], length, width);
  return { length, width, scores, normalisers, weights, positives, starts, classOfRow, truePlaces, masks };
}

function masksOf(engine: Engine, truth: Uint8Array[], length: number, width: number): ScoreMatrix['masks'] {
  const counts = new Float64Array(width).fill(length);
  for (const piece of truth) {
    const { known } = sumIndicators(engine, piece, piece, width, 0);
    for (let column = 0; column < width; column++) counts[column] -= known[column];
  }
  return counts.some((count) => count > 0) ? { truth, counts } : undefined;
}

function splitPlaces(places: Uint32Array, width: number, rows: Uint32Array, columns: Int32Array): void {
  for (let at = 0; at < places.length; at++) {
    rows[at] = places[at] / width;
    columns[at] = places[at] - rows[at] * width;
  }
}

/** One class's scores against the rest, lent for one call. */
export interface ScoreColumn {
  index: number;
  /** NaN where the cell is masked, which `masked` rows are. */
  scores: FloatArray;
  masked: number;
  /** The rows of the class, in rising order. */
  positives: Uint32Array;
  /** The same as a byte a row. */
  truth(): Uint8Array;
  /** The rows that are not masked. Undefined if none is masked. */
  known(): Selection | undefined;
}

export function eachScoreColumn(
  engine: Engine,
  { length, width, scores: pieces, normalisers, starts, positives: all, masks }: ScoreMatrix,
  visit: (column: ScoreColumn) => void,
  [from, to] = [0, width],
): void {
  let bytes: Uint8Array | undefined;
  const range = { scores: stitched(pieces), width, from, to, normalisers, masks: masks && stitched(masks.truth) };
  eachColumn(engine, range, (index, scores) => {
    const positives = all.subarray(starts[index], starts[index + 1]);
    const truth = (): Uint8Array => {
      bytes = bytes?.fill(0) ?? new Uint8Array(length);
      return markRows(bytes, positives);
    };
    const masked = masks?.counts[index] ?? 0;
    const known = (): Selection | undefined =>
      masked > 0 ? new Selection(engine, markPresent(scores), 1, length - masked) : undefined;
    visit({ index, scores, masked, positives, truth, known });
  });
}

function markPresent(scores: FloatArray): Uint8Array {
  const marks = new Uint8Array(scores.length);
  for (let row = 0; row < marks.length; row++) marks[row] = +(scores[row] >= -Infinity);
  return marks;
}

export function markRows(bytes: Uint8Array, rows: Uint32Array): Uint8Array {
  for (let at = 0; at < rows.length; at++) bytes[rows[at]] = 1;
  return bytes;
}

/** The values of the known cells, or all of them. */
export const among = <T extends NumericArray>(known: Selection | undefined, values: T): T =>
  known?.of(values) ?? values;
