// Records by JSON.parse: the plain twin of scanned.ts, and the source of a file's list of columns.

import type { Lists } from '../../../dataset/column.js';
import { encodeValues } from '../../../dataset/encode-values.js';
import { MISSHAPEN } from '../../../engine/wasm/scan/json.js';
import { MAX_WINDOW } from '../../../engine/wasm/scan/scanner.js';
import { isMissing } from '../../../label.js';
import { isRecord } from '../../../options/check.js';
import { CR, LF } from '../../io/scanning.js';
import { lenientText, strictText } from '../../io/utf8.js';
import type { Framing, JsonColumn, ReadRecords, RecordReader, Records, Target } from './records.js';
import { cellOf } from './routes.js';
import { isGarbled, NOT_TEXT, parseJson } from './values.js';
import { CLOSE_LIST, endOfItem, endOfLine } from './windows.js';

export interface Parsed extends Omit<Records, 'columns'> {
  /** Undefined for one that is unread. */
  records: unknown[];
  /** The rows whose bytes are not all UTF-8. */
  garbled: Set<number>;
}

/** Undefined if it is not valid. */
function tryParsing(text: string): unknown {
  try {
    return parseJson(text);
  } catch {
    return undefined;
  }
}

/** Few enough for the records to die young. */
const PARSED_ROWS = 1024;

export function parseRecords(
  window: Uint8Array,
  from: number,
  to: number,
  framing: Framing,
  most = PARSED_ROWS,
): Parsed {
  const bytes = window.subarray(0, to);
  const [records, placeOfRow, unread]: [unknown[], number[], Map<number, string>] = [[], [], new Map()];
  const garbled = new Set<number>();
  let [at, places] = [from, 0];
  for (let isOver = false; !isOver && at < to && records.length < most; places++) {
    const end = framing === 'lines' ? endOfLine(bytes, at) : endOfItem(bytes, at);
    if (end === to) break;
    const strict = strictText(bytes.subarray(at, end));
    const text = strict ?? lenientText(bytes.subarray(at, end));
    const isBlank = framing === 'lines' && /^[ \t]*$/.test(text);
    const record = isBlank ? undefined : tryParsing(text);
    if (record === undefined && framing !== 'lines') break;
    at = end + (bytes[end] === CR && bytes[end + 1] === LF ? 2 : 1);
    isOver = bytes[end] === CLOSE_LIST;
    if (isBlank) continue;
    const isRead = framing === 'values' || isRecord(record);
    if (!isRead) unread.set(records.length, text);
    if (strict === undefined) garbled.add(records.length);
    records.push(isRead ? record : undefined);
    placeOfRow.push(places);
  }
  return { records, rows: records.length, end: at, places, placeOfRow, unread, garbled };
}

/** A lone value is a list of one. */
function splitLists(cells: readonly unknown[]): [items: unknown[], lists: Lists] {
  const rows = cells.map((cell) => (Array.isArray(cell) ? cell : isMissing(cell) ? [] : [cell]));
  const offsets = new Int32Array(rows.length + 1);
  for (const [row, items] of rows.entries()) offsets[row + 1] = offsets[row] + items.length;
  const validity = cells.some(isMissing) ? Uint8Array.from(cells, (cell) => +!isMissing(cell)) : undefined;
  return [rows.flat(), { offsets, validity }];
}

const hasShape = (item: unknown, [size, ...rest]: readonly number[]): boolean =>
  Array.isArray(item) ? item.length === size && item.every((inner) => hasShape(inner, rest)) : size === undefined;

function splitTensors(cells: readonly unknown[], itemShape: readonly number[]): [items: unknown[], lists: Lists] {
  const valuesOf = (cell: unknown): unknown[] | null =>
    Array.isArray(cell) && cell.every((item) => hasShape(item, itemShape)) ? cell.flat(itemShape.length) : null;
  const [items, lists] = splitLists(cells.map(valuesOf));
  const validity = lists.validity?.map((isThere, row) => (isThere || isMissing(cells[row]) ? isThere : MISSHAPEN));
  return [items, { ...lists, validity }];
}

function columnOf({ records, rows, garbled }: Parsed, target: Target): JsonColumn {
  const { raw, itemShape } = target;
  const [use, splitsLists] = raw ? ['label', false] : [target.use, target.splitsLists];
  const cells = records.map((record) => cellOf(record, target) ?? null);
  const [items, lists] = itemShape
    ? splitTensors(cells, itemShape)
    : splitsLists && cells.some(Array.isArray)
      ? splitLists(cells)
      : [cells];
  const strays = new Map<number, unknown>();
  for (let index = 0, row = 0; index < items.length; index++) {
    const item = items[index];
    while (index >= (lists?.offsets[row + 1] ?? row + 1)) row++;
    if (garbled.has(row) && isGarbled(item)) strays.set(index, NOT_TEXT);
    else if (use !== 'label' && item !== null && typeof item !== 'number') strays.set(index, item);
  }
  for (const index of strays.keys()) items[index] = null;
  const values =
    use === 'label'
      ? encodeValues(items)
      : { values: Float64Array.from(items, (item) => (item ?? Number.NaN) as number) };
  return { ...values, rows, lists, itemShape, strays };
}

export class ParsingReader implements RecordReader {
  constructor(readonly window: Uint8Array = new Uint8Array(MAX_WINDOW)) {}

  readerOf(targets: readonly Target[], framing: Framing): ReadRecords {
    return (from, to) => {
      const parsed = parseRecords(this.window, from, to, framing);
      const { rows, end, places, placeOfRow, unread } = parsed;
      return { rows, end, places, placeOfRow, unread, columns: targets.map((target) => columnOf(parsed, target)) };
    };
  }

  close(): void {}
}
