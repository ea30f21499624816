// Most JSON Lines files repeat one shape on every line. The scanner checks each line against a template made from one of
// them and converts only the wanted values, many times faster than building every record.

import { strictText } from '../../io/utf8.js';
import type { Wanted } from '../../table.js';
import { pick } from './records.js';

const STRING = String.raw`"[^"\\]*(?:\\.[^"\\]*)*"`;
/** A key with its colon, which is part of the shape, or a value. */
const TOKEN = new RegExp(String.raw`(${STRING}\s*:)|${STRING}|-?\d[\d.eE+-]*|true|false|null`, 'g');

/** What follows a piece of the template. Matches assembly/scan/json.ts. */
const [VALUE, WANTED_VALUE, WANTED_ITEM, LINE_END] = [0, 1, 2, 3];
/** A piece's length has 16 bits. */
const MAX_TEMPLATE_LINE = 2 ** 16 - 1;

export interface Template {
  bytes: Uint8Array;
  /** How many values the scanner lists for each line. */
  width: number;
  /** For each wanted column, which of those it is. A list of numbers is several. */
  places: (number | number[])[];
}

/** Undefined unless the line is a record in which each wanted column is a single value or a list of numbers. */
export function templateOf(lineBytes: Uint8Array, wanted: readonly Wanted[]): Template | undefined {
  const line = lineBytes.length <= MAX_TEMPLATE_LINE && strictText(lineBytes)?.replace(/\r$/, '');
  if (!line || line.includes('\r')) return undefined;
  let count = 0;
  let found: unknown[];
  try {
    // With each value replaced by its number, picking a column says which value it is. Quotes tell it from a list's length.
    const record = JSON.parse(line.replace(TOKEN, (_, key?: string) => key ?? `"${count++}"`));
    found = wanted.map(({ column }) => pick(record, column));
  } catch {
    return undefined;
  }
  const isPlace = (place: unknown): place is string => typeof place === 'string';
  const isList = (places: unknown, { use }: Wanted): boolean =>
    use === 'number' && Array.isArray(places) && places.length > 0 && places.every(isPlace);
  if (!/^\s*\{/.test(line) || !found.every((place, at) => isPlace(place) || isList(place, wanted[at])))
    return undefined;

  const inOrder = [...new Set(found.flat().map(Number))].sort((a, b) => a - b);
  const listed = new Map(inOrder.map((place, at) => [place, at]));
  const items = new Set(found.filter(Array.isArray).flat().map(Number));
  const [encoder, bytes] = [new TextEncoder(), [] as number[]];
  const addPiece = (text: string, next: number): void => {
    const piece = encoder.encode(text);
    bytes.push(piece.length & 255, piece.length >> 8, next, 0);
    for (const byte of piece) bytes.push(byte);
  };
  let [end, place] = [0, 0];
  for (const { 0: token, 1: key, index } of line.matchAll(TOKEN)) {
    if (key) continue;
    addPiece(line.slice(end, index), items.has(place) ? WANTED_ITEM : listed.has(place) ? WANTED_VALUE : VALUE);
    place++;
    end = index + token.length;
  }
  addPiece(line.slice(end), LINE_END);
  const at = (value: string): number => listed.get(Number(value)) as number;
  const places = (found as (string | string[])[]).map((value) => (isPlace(value) ? at(value) : value.map(at)));
  return { bytes: Uint8Array.from(bytes), width: listed.size, places };
}
