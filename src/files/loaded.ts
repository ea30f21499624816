// A file's columns as a caller can hold them, and pass them on.

import { withoutValidity } from '../dataset/axis.js';
import type { Column } from '../dataset/column.js';
import { startOfRow, valueAt } from '../dataset/column.js';
import type { ColumnInput, Columns, MatrixInput, Tensor } from '../dataset/inputs/types.js';
import { asMatrix } from '../dataset/nesting.js';
import type { Roles } from '../dataset/roles.js';
import type { Engine } from '../engine/engine.js';
import type { Label } from '../label.js';

export function toInputs({ groups, ...single }: Roles, engine: Engine): Columns {
  const inputsOf = (columns: Iterable<[string, Column]>): Record<string, ColumnInput | MatrixInput> =>
    Object.fromEntries(Array.from(columns, ([name, column]) => [name, toInput(column, engine)]));
  return { ...inputsOf(Object.entries(single)), ...(groups?.size && { groups: inputsOf(groups) }) } as Columns;
}

export function toInput(column: Column, engine: Engine): ColumnInput | MatrixInput {
  const { rows, width, lists, type } = column;
  // Only a tensor can say that its floats are halves.
  if (lists && type === 'float16') return toInput(asMatrix({ ...column, argument: 'scores' }), engine);
  if (lists)
    return Array.from({ length: rows }, (_, row) => (lists.validity?.[row] === 0 ? null : listAt(column, row)));
  const { values, dictionary } = withoutValidity(engine, column);
  const data = dictionary ? { codes: values, categories: dictionary } : values;
  if (width === undefined && type !== 'float16') return data;
  return { data, shape: width === undefined ? [rows] : [rows, width], ...(type === 'float16' && { type }) } as Tensor;
}

function listAt(column: Column, row: number): ArrayLike<Label | null> {
  const [start, end] = [startOfRow(column, row), startOfRow(column, row + 1)];
  if (!column.dictionary && !column.validity) return column.values.subarray(start, end);
  return Array.from({ length: end - start }, (_, at) => valueAt(column, start + at) as Label | null);
}
