// Cutting, reordering and joining columns by their rows.

import { copyOf } from '../engine/arrays.js';
import type { Column, Lists } from './column.js';
import { startOfRow } from './column.js';
import { take } from './take.js';

/** Rows [start, end). Their values are not copied. */
export function sliceColumn(column: Column, start: number, end: number): Column {
  const { values, validity, lists } = column;
  const [from, to] = [startOfRow(column, start), startOfRow(column, end)];
  return {
    ...column,
    rows: end - start,
    values: values.subarray(from, to),
    validity: validity?.subarray(from, to),
    lists: lists && {
      offsets: lists.offsets.subarray(start, end + 1).map((offset) => offset - from),
      validity: lists.validity?.subarray(start, end),
    },
  };
}

/** One that outlasts a reader's buffers. A dictionary only grows, so it is shared. */
export function copyColumn(column: Column): Column {
  const { values, validity, lists } = column;
  return {
    ...column,
    values: copyOf(values),
    validity: validity && copyOf(validity),
    lists: lists && { offsets: copyOf(lists.offsets), validity: lists.validity && copyOf(lists.validity) },
  };
}

/** The rows that `order` names, in that order. */
export function takeRows<T extends Column>(column: T, order: Uint32Array): T {
  const { values, validity, lists, width } = column;
  const [taken, indexes] = lists ? takeLists(lists, order) : [undefined, order];
  return {
    ...column,
    rows: order.length,
    values: take(values, indexes, width),
    validity: validity && take(validity, indexes, width),
    lists: taken,
  };
}

/** The lists, and the index of each of their values. */
function takeLists({ offsets: old, validity }: Lists, order: Uint32Array): [Lists, Uint32Array] {
  const offsets = new Int32Array(order.length + 1);
  for (let row = 0; row < order.length; row++) offsets[row + 1] = offsets[row] + old[order[row] + 1] - old[order[row]];
  const indexes = new Uint32Array(offsets[order.length]);
  for (let row = 0; row < order.length; row++)
    for (let at = offsets[row], from = old[order[row]]; at < offsets[row + 1]; at++) indexes[at] = from++;
  return [{ offsets, validity: validity && take(validity, order) }, indexes];
}

/** A row for each code, from a column of what the codes stand for. Its last row serves any code that is no index. */
export function lookUpRows(codes: Column, entries: Column): Column {
  const order = new Uint32Array(codes.rows);
  const last = entries.rows - 1;
  for (let row = 0; row < order.length; row++) {
    const code = codes.validity?.[row] === 0 ? last : Number(codes.values[row]);
    order[row] = code >= 0 && code < last ? code : last;
  }
  return takeRows(entries, order);
}
