// One pass over records of JSON of any shape. It checks all of each record, and lists where the wanted values lie:
// a row of cells for each record, with a cell for each node of the tree in json-paths.ts.

import { absentCell } from './json-cells';
import { CLOSED, itemOf, nodes, OPENING, readStep, SLOT_MASK, STEP_BYTES, steps, unwanted, WITHIN } from './json-paths';
import {
  CLOSE_LIST,
  COMMA,
  OPEN_LIST,
  OPEN_OBJECT,
  setBreaksAreSpaces,
  skipNumberOrWord,
  skipPlainString,
  skipSpaces,
  skipString,
  skipText,
} from './json-tokens';
import { CR, LF, QUOTE, SPACE } from './blocks';

export { fillAbsentCells, listJsonItems, listJsonTensors } from './json-cells';
export { addJsonEdge, prepareJsonPaths } from './json-paths';
// Exported only so that they are not inlined into the loop over values.
export { itemOf, readStep } from './json-paths';
export { skipEscapes, skipRestOfString } from './json-tokens';

/** A frame is [ context | slot | index ] of an open list or object. The room for them matches src/engine/wasm/scan/json.ts. */
const FRAME_BYTES: usize = 16,
  STACK_BYTES: usize = 1 << 24;
/** The index of a frame that is no list. */
const IN_OBJECT = -1;
/** After a line that the short way could not take. */
const ROWS_BETWEEN_TRIES: u32 = 16;
const BYTE_ORDER_MARK: u32 = 0xbfbbef;

let cells: usize, mostRows: u32, stack: usize, metLists: usize, rowLines: usize, badRows: usize;

/** Results of the last scan: where it ended, the lines that it passed, and how many rows it listed as bad. */
export let jsonEnd: usize, jsonLineCount: u32, jsonBadCount: u32;

/** `metListsAt` has a byte for each node, which is set when its value is a list. */
export function prepareJsonRows(
  cellsAt: usize,
  most: u32,
  stackAt: usize,
  metListsAt: usize,
  rowLinesAt: usize,
  badRowsAt: usize,
): void {
  cells = cellsAt;
  mostRows = most;
  stack = stackAt;
  metLists = metListsAt;
  rowLines = rowLinesAt;
  badRows = badRowsAt;
}

// @ts-ignore: decorator
@inline
function clearCells(cell: usize, bytes: usize): void {
  if (!bytes) return;
  do store<u64>(cell + bytes, absentCell());
  while ((bytes -= 8));
}

/** Passes over one value and fills its row of cells. Returns where it ends, or 0 if it is not valid. */
// @ts-ignore: decorator
@inline
function scanRecord(at: usize, row: usize): usize {
  let node: u32 = 0,
    context: u32 = 0,
    slot: u32 = 0,
    index = IN_OBJECT,
    depth: usize = 0;
  while (true) {
    let first = load<u8>(at);
    if (first <= SPACE) {
      at = skipSpaces(at);
      first = load<u8>(at);
    }
    store<u32>(row + node, at - 1);
    // Of two equal keys the last counts, with all that is under it.
    clearCells(row + node, load<u32>(nodes + node));
    if ((first | 32) == OPEN_OBJECT) {
      if (depth == STACK_BYTES) return 0;
      store<u32>(stack + depth, context);
      store<u32>(stack + depth, slot, 4);
      store<i32>(stack + depth, index, 8);
      depth += FRAME_BYTES;
      context = node | OPENING;
      slot = (slot + STEP_BYTES + node * 8) & SLOT_MASK;
      index = IN_OBJECT;
      if (first == OPEN_LIST) {
        index = 0;
        store<u8>(metLists + (node >> 3), 1);
      }
    } else {
      at = first == QUOTE ? skipString(at) : skipNumberOrWord(at);
      store<u32>(row + node, at, 4);
      if (!at || !depth) return at;
    }

    // On to the next value, past the ends of any lists and objects.
    while (true) {
      const parent = context & ~7;
      if (index == IN_OBJECT) {
        const step = steps + slot;
        const end = load<u32>(step) == context ? skipText(at, step + 16, load<u32>(step, 4)) : 0;
        at = end ? end : readStep(at, step, context, u32(depth));
        if (!at) return 0;
        node = load<u32>(step, 8);
        slot = load<u32>(step, 12);
        context = parent | WITHIN;
        if (node != CLOSED) break;
      } else {
        at = skipSpaces(at + (context & OPENING));
        if (load<u8>(at) != CLOSE_LIST) {
          if (context & WITHIN && load<u8>(at++) != COMMA) return 0;
          node = index < load<i32>(nodes + parent, 4) ? itemOf(parent, index) : unwanted;
          index++;
          context = parent | WITHIN;
          break;
        }
        at++;
      }
      store<u32>(row + parent, at, 4);
      depth -= FRAME_BYTES;
      if (!depth) return at;
      context = load<u32>(stack + depth);
      slot = load<u32>(stack + depth, 4);
      index = load<i32>(stack + depth, 8);
    }
  }
}

/** Its first cell holds its text, and the others nothing. */
function listBadRow(index: u32, start: usize, end: usize): void {
  const row = cells + index * unwanted;
  store<u32>(row, start - 1);
  store<u32>(row, end, 4);
  clearCells(row, unwanted - 8);
  store<u32>(badRows + 4 * jsonBadCount++, index);
}

// @ts-ignore: decorator
@inline
function isBreak(at: usize): bool {
  return load<u8>(at) == LF || load<u8>(at) == CR;
}

// @ts-ignore: decorator
@inline
function skipBreak(at: usize): usize {
  return load<u8>(at) == CR && load<u8>(at, 1) == LF ? at + 2 : at + 1;
}

/**
 * The short way, for as long as lines take only foreseen steps between plain values. It makes no call and keeps no
 * stack, so all stays in registers. Sets `jsonEnd`, and returns the first row left.
 */
export function followFlatLines(at: usize, end: usize, row: usize, stop: usize): usize {
  const table = steps;
  let step = table + STEP_BYTES,
    context = OPENING;
  jsonEnd = at;
  clearCells(row, unwanted - 8);
  while (load<u32>(step) == context) {
    at = skipText(at, step + 16, load<u32>(step, 4));
    if (!at) break;
    const node = load<u32>(step, 8);
    if (node == CLOSED) {
      if (load<u8>(at) != LF && (load<u8>(at++) != CR || load<u8>(at) != LF)) break;
      jsonEnd = ++at;
      row += unwanted;
      if (at == end || row == stop) break;
      clearCells(row, unwanted - 8);
      step = table + STEP_BYTES;
      context = OPENING;
      continue;
    }
    store<u32>(row + node, at - 1);
    at = load<u8>(at) == QUOTE ? skipPlainString(at) : skipNumberOrWord(at);
    if (!at) break;
    store<u32>(row + node, at, 4);
    step = table + load<u32>(step, 12);
    context = WITHIN;
  }
  return row;
}

/** Scans whole lines, and returns the number of rows. A blank line has none, and one that is not an object is bad. */
export function scanJsonLines(at: usize, end: usize): u32 {
  setBreaksAreSpaces(false);
  jsonBadCount = 0;
  let rows: u32 = 0,
    lines: u32 = 0,
    nextTry: u32 = 0;
  do {
    if (rows >= nextTry) {
      const done =
        u32(followFlatLines(at, end, cells + rows * unwanted, cells + mostRows * unwanted) - cells) / unwanted;
      nextTry = done + (done > rows ? 1 : ROWS_BETWEEN_TRIES);
      while (rows < done) store<u32>(rowLines + 4 * rows++, lines++);
      at = jsonEnd;
      continue;
    }
    if (load<u8>(at) != OPEN_OBJECT) at = skipSpaces((load<u32>(at) & 0xffffff) == BYTE_ORDER_MARK ? at + 3 : at);
    if (!isBreak(at)) {
      // After a fault this is address 0, where the memory is all zeros.
      let next = load<u8>(at) == OPEN_OBJECT ? scanRecord(at, cells + rows * unwanted) : 0;
      store<u32>(rowLines + 4 * rows++, lines);
      if (load<u8>(next) == LF) {
        at = next + 1;
        lines++;
        continue;
      }
      next = skipSpaces(next);
      if (!isBreak(next)) {
        for (next = at; !isBreak(next);) next++;
        listBadRow(rows - 1, at, next);
      }
      at = next;
    }
    at = skipBreak(at);
    lines++;
  } while (at < end && rows < mostRows);
  jsonEnd = at;
  jsonLineCount = lines;
  return rows;
}

/**
 * Scans the records of an array for as long as each is valid and has a comma or the closing bracket after it. Returns
 * how many. The byte after the text is overwritten.
 */
export function scanJsonArray(at: usize, end: usize, needsObjects: bool): u32 {
  setBreaksAreSpaces(true);
  store<u8>(end, 0); // no token or step holds a zero
  jsonBadCount = 0;
  let rows: u32 = 0;
  do {
    let next = scanRecord(at, cells + rows * unwanted);
    if (next) next = skipSpaces(next);
    if (!next || (load<u8>(next) != COMMA && load<u8>(next) != CLOSE_LIST)) break;
    if (needsObjects && load<u8>(load<u32>(cells + rows * unwanted), 1) != OPEN_OBJECT) listBadRow(rows, at, next);
    rows++;
    at = next + 1;
  } while (load<u8>(at - 1) == COMMA && rows < mostRows);
  jsonEnd = at;
  return rows;
}
