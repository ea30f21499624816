// Which cells of a saved confusion matrix are labels, which are totals, and which are counts.

import { AciertoError } from '../../errors/error.js';
import { show, showList } from '../../errors/show.js';
import type { Wording } from '../../errors/wording.js';
import { TOTALS } from '../formats/csv/non-data.js';
import { parseNumber } from '../values/spelling.js';
import type { Grid } from './grid.js';

/** The truth is in rows. */
export interface SavedMatrix {
  counts: number[][];
  rowLabels?: unknown[];
  columnLabels?: unknown[];
  guesses: string[];
}

export const notAMatrix = (reason: Wording, advice: Wording): AciertoError =>
  new AciertoError('invalid-file', reason, advice);

const numberIn = (cell: unknown): number =>
  typeof cell === 'string' ? (parseNumber(cell) ?? Number.NaN) : Number(cell ?? Number.NaN);
const isText = (cell: unknown): boolean => Number.isNaN(numberIn(cell));
const sumOf = (counts: readonly number[]): number => counts.reduce((sum, count) => sum + count, 0);

function transposed({ counts, rowLabels, columnLabels, guesses }: SavedMatrix): SavedMatrix {
  const columns = (counts[0] ?? []).map((_, column) => counts.map((row) => row[column]));
  return { counts: columns, rowLabels: columnLabels, columnLabels: rowLabels, guesses };
}

/** Labels may be numbers, so the corner and the grid's shape decide. */
function findLabels([top, ...rest]: Grid): [hasHeader: boolean, hasRowLabels: boolean] {
  const [corner, ...heads] = top;
  const side = rest.map(([cell]) => cell);
  const isNamed = (cells: unknown[]): boolean => cells.some((cell) => isText(cell) && !TOTALS.test(String(cell)));
  const countsUp = (cells: unknown[]): boolean => cells.every((cell, place) => numberIn(cell) === place);
  if (!isText(corner))
    return [
      rest.length === top.length && countsUp(top),
      heads.length === rest.length + 1 && countsUp([corner, ...side]),
    ];
  if (corner === '') return [true, true];
  const isRowOfCounts = isNamed(side) && !heads.some(isText);
  const isColumnOfCounts = isNamed(heads) && !side.some(isText) && rest.length === top.length;
  return [!isRowOfCounts, !isColumnOfCounts];
}

function countIn(cell: unknown, row: number, column: number): number {
  const count = numberIn(cell);
  if (Number.isSafeInteger(count) && count >= 0) return count;
  throw notAMatrix(
    `row ${row + 1}, column ${column + 1} holds ${show(cell)}, which is not a count.`,
    'Save whole numbers of samples, and not shares: a normalised matrix has lost the sizes of its classes.',
  );
}

const endsInSums = (counts: readonly number[][]): boolean =>
  counts.length > 1 &&
  counts[0].every((_, column) => sumOf(counts.map((row) => row[column])) === 2 * (counts.at(-1) as number[])[column]);

/** A last row that has the name of a total must also be one. */
function withoutTotalRow(matrix: SavedMatrix): SavedMatrix {
  const { counts, rowLabels, guesses } = matrix;
  const last = rowLabels?.at(-1);
  if (!rowLabels || !TOTALS.test(String(last).trim())) return matrix;
  if (!endsInSums(counts))
    throw notAMatrix(
      `${show(last)} looks like a total, but is not the sum of the rest.`,
      'Remove it, or rename that class.',
    );
  return {
    ...matrix,
    counts: counts.slice(0, -1),
    rowLabels: rowLabels.slice(0, -1),
    guesses: [...guesses, 'totals passed over'],
  };
}

/** pandas writes the name of the rows in the corner. */
const namesPredictions = (corner: unknown): boolean => /^\W*(y[ _]?)?(pred|hat\b)/i.test(String(corner));

export function layOut(grid: Grid): SavedMatrix {
  const widths = [...new Set(grid.map(({ length }) => length))];
  if (widths.length !== 1 || widths[0] < 2 || grid.length < 2)
    throw notAMatrix(
      `it has ${grid.length} rows of ${showList(widths)} cells.`,
      'A confusion matrix has a row and a column for each class.',
    );
  const [top, left] = findLabels(grid).map(Number);
  const rows = grid.slice(top);
  const found: SavedMatrix = {
    counts: rows.map((cells, row) => cells.slice(left).map((cell, column) => countIn(cell, row + top, column + left))),
    rowLabels: left ? rows.map(([label]) => label) : undefined,
    columnLabels: top ? grid[0].slice(left) : undefined,
    guesses: [],
  };
  const turned = withoutTotalRow(transposed(withoutTotalRow(found)));
  const matrix = transposed(turned);
  if (matrix.counts.length > 2 && endsInSums(matrix.counts) && endsInSums(turned.counts))
    throw notAMatrix('the last row and column are the sums of the others.', 'Remove the totals.');
  return top && left && namesPredictions(grid[0][0])
    ? { ...turned, guesses: [...turned.guesses, 'predictions in rows'] }
    : { ...matrix, guesses: [...matrix.guesses, 'truth in rows'] };
}
