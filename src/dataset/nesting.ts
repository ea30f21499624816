// Lists as a matrix, and the other way round.

import { AciertoError } from '../errors/error.js';
import { printable } from '../errors/show.js';
import { option, say } from '../errors/wording.js';
import { isMissing } from '../label.js';
import type { Column, NamedColumn } from './column.js';
import { firstValue, flatColumn, valueAt } from './column.js';
import { takeRows } from './column-rows.js';

/** Each row as a list: of a matrix's values, or of its one value. A missing value becomes a missing list. */
export function asLists(column: Column): Column {
  const { rows, width, lists } = column;
  if (lists) return column;
  const offsets = new Int32Array(rows + 1);
  if (width !== undefined)
    return { ...column, width: undefined, lists: { offsets: offsets.map((_, row) => row * width) } };
  const [validity, present] = [new Uint8Array(rows), new Uint32Array(rows)];
  for (let row = 0; row < rows; row++) {
    present[offsets[row]] = row;
    validity[row] = +!isMissing(valueAt(column, row));
    offsets[row + 1] = offsets[row] + validity[row];
  }
  return { ...takeRows(column, present.subarray(0, offsets[rows])), rows, lists: { offsets, validity } };
}

/** Whether the rows are lists of text, going by the first value that is there. A column with no value counts as such. */
export function holdsTextLists(column: Column): boolean {
  const first = column.width === undefined ? firstValue(column) : 0;
  return first === undefined || (!!column.lists && typeof first === 'string');
}

/** Equally long lists as a row-major matrix. A missing list becomes a row of missing values. */
export function asMatrix(column: NamedColumn): NamedColumn {
  const { argument, rows, lists } = column;
  if (!lists) return column;
  const { offsets, validity } = lists;
  const first = validity ? validity.indexOf(1) : 0;
  if (first < 0 || rows === 0) return { argument, ...flatColumn(new Float32Array(rows).fill(Number.NaN)) };
  const width = offsets[first + 1] - offsets[first];
  for (let row = 0; row < rows; row++) {
    const length = offsets[row + 1] - offsets[row];
    if ((length === width && width > 0) || validity?.[row] === 0) continue;
    throw new AciertoError(
      'invalid-column',
      `has ${length} values, where the first row has ${width}.`,
      say`Rows of a matrix are equally long and not empty; for lists of numeric labels, set ${option('labelLists')}.`,
      { place: { argument, row } },
    );
  }
  const matrix = { ...column, lists: undefined, width };
  return column.values.length === rows * width ? matrix : withBlankRows(matrix, validity as Uint8Array, width);
}

/** Spreads out a matrix that holds only the rows that are there. */
function withBlankRows(matrix: NamedColumn, isThere: Uint8Array, width: number): NamedColumn {
  const order = new Uint32Array(isThere.length);
  for (let row = 0, next = 0; row < order.length; row++) if (isThere[row]) order[row] = next++;
  const spread = takeRows(matrix, order);
  const validity = spread.validity ?? new Uint8Array(spread.values.length).fill(1);
  for (let row = isThere.indexOf(0); row >= 0; row = isThere.indexOf(0, row + 1))
    validity.fill(0, row * width, (row + 1) * width);
  return { ...spread, validity };
}

export const tooDeep = ({ argument }: NamedColumn): AciertoError =>
  new AciertoError(
    'invalid-column',
    `${printable(argument)} has more than two axes.`,
    say`If every element is a sample, as pixels and tokens are, set ${option('elementwise')}.`,
  );
