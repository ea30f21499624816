// Reading and selecting the rows of columns, in the forms that `loadFile` gives.

import type { Categorical, ColumnInput, MatrixInput } from 'acierto';

export type AnyColumn = ColumnInput | MatrixInput;
export type Numbers = Float64Array;
type Matrix = { data: Numbers | Categorical; shape: number[] };

export const isCoded = (column: object): column is Categorical => 'codes' in column;
const isMatrix = (column: object): column is Matrix => 'shape' in column;

export const isMissing = (value: unknown): boolean => value === undefined || value === null || Number.isNaN(value);

/** One spelling for the same label or value, whether it is `true`, `1` or `1n`. */
export const spell = (value: unknown): string | null =>
  isMissing(value) ? null : String(typeof value === 'boolean' ? Number(value) : value);

export function lengthOf(column: AnyColumn): number {
  return isMatrix(column) ? column.shape[0] : (isCoded(column) ? column.codes : (column as Numbers)).length;
}

export function valueAt(column: AnyColumn, row: number): unknown {
  if (isCoded(column)) return column.categories[Number(column.codes[row])];
  if (!isMatrix(column)) return (column as Numbers)[row];
  const [, width = 1] = column.shape;
  return Array.from({ length: width }, (_, at) => valueAt(column.data, row * width + at));
}

function take(column: AnyColumn, rows: Uint32Array, width = 1): AnyColumn {
  if (isCoded(column)) return { ...column, codes: take(column.codes, rows, width) as Numbers };
  if (isMatrix(column)) {
    const [, ...rest] = column.shape;
    return { ...column, data: take(column.data, rows, rest[0]) as Numbers, shape: [rows.length, ...rest] } as AnyColumn;
  }
  const values = column as Numbers;
  const taken = new (values.constructor as Float64ArrayConstructor)(rows.length * width);
  for (let to = 0, at = 0; at < rows.length; at++)
    for (let from = rows[at] * width, end = from + width; from < end; from++) taken[to++] = values[from];
  return taken;
}

export function rowsOf(mask: Uint8Array): Uint32Array {
  const rows = new Uint32Array(mask.length);
  let count = 0;
  for (let row = 0; row < mask.length; row++) {
    rows[count] = row;
    count += mask[row];
  }
  return rows.subarray(0, count);
}

/** The marked rows of every column in a record, or in the records within it. */
export function select<Named extends object>(columns: Named, mask: Uint8Array | undefined): Named {
  if (!mask) return columns;
  const rows = rowsOf(mask);
  const each = (named: object): object =>
    Object.fromEntries(
      Object.entries(named).map(([name, column]) => [
        name,
        column && (name === 'groups' && named === columns ? each(column) : take(column, rows)),
      ]),
    );
  return each(columns) as Named;
}
