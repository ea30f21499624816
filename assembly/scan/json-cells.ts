// From the cells that json.ts lists to the values of one column.
// A cell is two u32: the address before a value, and the address after it, as `codeTexts` and `parseDecimals` take them.

import {
  CLOSE_LIST,
  CLOSE_OBJECT,
  COMMA,
  NAN,
  NULL,
  OPEN_LIST,
  OPEN_OBJECT,
  skipNumberOrWord,
  skipSpaces,
  skipString,
} from './json-tokens';
import { QUOTE } from './blocks';

/** The cell of a path that a record lacks holds this `null`. Kernels read a little way to either side of a value. */
const ABSENT_TEXT = memory.data<u32>([0, 0, 0, 0, 0, 0, NULL, 0]) + 24;

// @ts-ignore: decorator
@inline
export function absentCell(): u64 {
  return u64(ABSENT_TEXT - 1) | (u64(ABSENT_TEXT + 4) << 32);
}

/** Where a record lacks the path of `cells`, takes that of `others`. */
export function fillAbsentCells(cells: usize, others: usize, stride: usize, rows: usize): void {
  for (let at: usize = 0; at < rows * stride; at += stride) {
    const cell = load<u64>(cells + at);
    store<u64>(cells + at, select(load<u64>(others + at), cell, cell == absentCell()));
  }
}

/** Passes over a list or an object that is known to be valid. */
function skipNested(at: usize): usize {
  let depth = 0;
  do {
    const byte = load<u8>(at);
    at = byte == QUOTE ? skipString(at) : at + 1;
    depth += i32((byte | 32) == OPEN_OBJECT) - i32((byte | 32) == CLOSE_OBJECT);
  } while (depth);
  return at;
}

/** Passes over a valid value, and writes its cell. */
// @ts-ignore: decorator
@inline
function listValue(at: usize, cell: usize): usize {
  const first = load<u8>(at);
  store<u32>(cell, at - 1);
  at = first == QUOTE ? skipString(at) : (first | 32) == OPEN_OBJECT ? skipNested(at) : skipNumberOrWord(at);
  store<u32>(cell, at, 4);
  return at;
}

/** Passes over the comma after an item, if there is one. */
// @ts-ignore: decorator
@inline
function skipToItem(at: usize): usize {
  at = skipSpaces(at);
  return load<u8>(at) == COMMA ? skipSpaces(at + 1) : at;
}

let nextItem: usize = 0;

/** Lists the values of an item whose shape is the `axes` u32 at `sizes`. Returns its end, or 0 if it has another shape. */
function listTensor(at: usize, sizes: usize, axes: i32): usize {
  if (load<u8>(at) != OPEN_LIST) return 0;
  let count: u32 = 0;
  for (at = skipSpaces(at + 1); load<u8>(at) != CLOSE_LIST; at = skipToItem(at), count++) {
    if (axes > 1) {
      at = listTensor(at, sizes + 4, axes - 1);
      if (!at) return 0;
    } else {
      if (load<u8>(at) == OPEN_LIST) return 0;
      at = listValue(at, nextItem);
      nextItem += 8;
    }
  }
  return count == load<u32>(sizes) ? at + 1 : 0;
}

/** The `validity` of a row whose items do not all have the shape asked for. It gives no items. */
const MISSHAPEN: u8 = 2;

/** As `listJsonItems`, where each item is itself a list of one shape, and gives all its values. */
export function listJsonTensors(
  cells: usize,
  stride: usize,
  rows: usize,
  items: usize,
  offsets: usize,
  validity: usize,
  sizes: usize,
  axes: i32,
): i32 {
  nextItem = items;
  store<u32>(offsets, 0);
  for (let row: usize = 0; row < rows; row++, cells += stride) {
    const first = nextItem;
    let at = load<usize>(cells) + 1;
    const isThere = load<u32>(at) != NULL && (load<u32>(at) & 0xffffff) != NAN;
    at = load<u8>(at) == OPEN_LIST ? skipSpaces(at + 1) : 0;
    while (at && load<u8>(at) != CLOSE_LIST) {
      at = listTensor(at, sizes, axes);
      if (at) at = skipToItem(at);
    }
    if (!at) nextItem = first;
    store<u8>(validity + row, isThere && !at ? MISSHAPEN : u8(isThere));
    store<u32>(offsets + row * 4, (nextItem - items) >> 3, 4);
  }
  return i32(nextItem - items) >> 3;
}

/**
 * Writes a cell to `items` for each item of each row's list, and the `offsets` and `validity` of the lists. A lone value is
 * a list of one. Returns how many items there are, or -1 if no row has a list.
 */
export function listJsonItems(
  cells: usize,
  stride: usize,
  rows: usize,
  items: usize,
  offsets: usize,
  validity: usize,
): i32 {
  let next = items,
    hasLists = false;
  store<u32>(offsets, 0);
  for (let row: usize = 0; row < rows; row++, cells += stride) {
    let at = load<usize>(cells) + 1;
    const isThere = load<u32>(at) != NULL && (load<u32>(at) & 0xffffff) != NAN;
    if (load<u8>(at) == OPEN_LIST) {
      hasLists = true;
      for (at = skipSpaces(at + 1); load<u8>(at) != CLOSE_LIST; next += 8) at = skipToItem(listValue(at, next));
    } else if (isThere) {
      store<u64>(next, load<u64>(cells));
      next += 8;
    }
    store<u8>(validity + row, isThere);
    store<u32>(offsets + row * 4, (next - items) >> 3, 4);
  }
  return hasLists ? i32(next - items) >> 3 : -1;
}
