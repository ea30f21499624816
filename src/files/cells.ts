// Cutting and joining the columns of chunks.

import { concatenate, valueAt } from '../columns/inputs.js';
import { isNumericArray, type NumericArray, typeOf } from '../engine/arrays.js';
import type { Cells } from './table.js';

export const cellAt = (cells: Cells, index: number): unknown => valueAt({ argument: '', rows: 0, ...cells }, index);

export function sliceCells(cells: Cells, start: number, end: number): Cells {
  const { data, width = 1 } = cells;
  return {
    ...cells,
    data: isNumericArray(data) ? data.subarray(start * width, end * width) : data.slice(start * width, end * width),
  };
}

/** A copy that outlasts the chunk. Lists of categories only grow, so they can be shared. */
export const keepCells = (cells: Cells): Cells => ({ ...cells, data: cells.data.slice() });

export function plainValues(cells: Cells): readonly unknown[] {
  const { data, categories } = cells;
  if (!isNumericArray(data)) return data;
  const values = new Array<unknown>(data.length);
  for (let at = 0; at < data.length; at++) values[at] = categories ? categories[Number(data[at])] : data[at];
  return values;
}

/** Each row's value, or for a matrix its list of values. */
function asRows(cells: Cells): readonly unknown[] {
  const { data, width } = cells;
  if (!width) return plainValues(cells);
  return Array.from({ length: data.length / width }, (_, row) => plainValues(sliceCells(cells, row, row + 1)));
}

export function joinCells(parts: readonly Cells[]): Cells {
  const [first = { data: [] }] = parts;
  if (parts.length <= 1) return first;
  if (parts.some(({ width }) => width !== first.width)) return { data: parts.flatMap(asRows) };
  if (parts.every((part) => part.categories)) return joinCoded(parts);
  const type = isNumericArray(first.data) ? typeOf(first.data) : -1;
  if (parts.every(({ data, categories }) => !categories && isNumericArray(data) && typeOf(data) === type)) {
    return { data: concatenate(parts.map(({ data }) => data as NumericArray)), width: first.width };
  }
  return { data: parts.flatMap((part) => plainValues(part) as unknown[]), width: first.width };
}

/** Different lists of categories are laid end to end. */
function joinCoded(parts: readonly Cells[]): Cells {
  const lists = [...new Set(parts.map((part) => part.categories as unknown[]))];
  const offsets = new Map<unknown, number>();
  let size = 0;
  for (const list of lists) {
    offsets.set(list, size);
    size += list.length;
  }
  const isAlike = lists.length === 1 && new Set(parts.map(({ data }) => typeOf(data as NumericArray))).size === 1;
  const codes = parts.map(({ data, categories = [] }) => {
    const offset = offsets.get(categories) as number;
    if (isAlike) return data as NumericArray;
    const shifted = new Int32Array(data.length);
    for (let at = 0; at < data.length; at++) shifted[at] = (data[at] as number) >= 0 ? Number(data[at]) + offset : -1;
    return shifted;
  });
  return { data: concatenate(codes), categories: lists.length === 1 ? lists[0] : lists.flat(), width: parts[0].width };
}

/** The keys of a path such as `out[0].label`. */
export const keysOfPath = (path: string): string[] => path.split(/\.|\[(\d+)\]/).filter(Boolean);

/** What a path leads to inside a value. Undefined if it leads nowhere. */
export function follow(value: unknown, keys: readonly string[]): unknown {
  let found = value;
  for (let at = 0; at < keys.length; at++) {
    if (typeof found !== 'object' || found === null) return undefined;
    // A key may itself hold dots, as a flattened record's do.
    const rest = at + 1 < keys.length && !Object.hasOwn(found, keys[at]) ? keys.slice(at).join('.') : undefined;
    if (rest) return Object.hasOwn(found, rest) ? (found as Record<string, unknown>)[rest] : undefined;
    found = Object.hasOwn(found, keys[at]) ? (found as Record<string, unknown>)[keys[at]] : undefined;
  }
  return found;
}

/** For typed formats: the top-level column that a name starts with, and what picks the named values out of it. */
export function locate(column: string, topLevel: readonly string[]): { top: string; pick(cells: Cells): Cells } {
  if (topLevel.includes(column)) return { top: column, pick: (cells) => cells };
  const [top, ...keys] = keysOfPath(column);
  return { top, pick: (cells) => ({ data: plainValues(cells).map((value) => follow(value, keys)) }) };
}
