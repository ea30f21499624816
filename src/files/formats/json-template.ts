// Most JSON Lines files repeat one shape on every line. The scanner checks each line against a template made from one of
// them and converts only the wanted values, many times faster than building every record.

import type { Scanner } from '../../engine/wasm/scanner.js';
import { strictText } from '../csv/text.js';
import type { Cells, Wanted } from '../table.js';
import { pick } from './json-records.js';

const STRING = String.raw`"[^"\\]*(?:\\.[^"\\]*)*"`;
/** A key with its colon, which is part of the shape, or a value. */
const TOKEN = new RegExp(String.raw`(${STRING}\s*:)|${STRING}|-?\d[\d.eE+-]*|true|false|null`, 'g');

/** What follows a piece of the template. Matches assembly/scanner/json.ts. */
const [VALUE, WANTED_VALUE, LINE_END] = [0, 1, 2];
/** A piece's length has 16 bits. */
const MAX_LINE = 2 ** 16 - 1;

const QUOTE = 34;

export interface Template {
  bytes: Uint8Array;
  /** How many values the scanner lists for each line. */
  width: number;
  /** For each wanted column, which of those it is. A list of numbers is several. */
  places: (number | number[])[];
}

/** Undefined unless the line is a record in which each wanted column is a single value or a list of numbers. */
export function templateOf(lineBytes: Uint8Array, wanted: readonly Wanted[]): Template | undefined {
  const line = lineBytes.length <= MAX_LINE && strictText(lineBytes)?.replace(/\r$/, '');
  if (!line) return undefined;
  let count = 0;
  let found: unknown[];
  try {
    // With each value replaced by its number, picking a column says which value it is.
    const record = JSON.parse(line.replace(TOKEN, (_, key?: string) => key ?? ` ${count++} `));
    found = wanted.map(({ column }) => pick(record, column));
  } catch {
    return undefined;
  }
  const isPlace = (place: unknown): place is number => typeof place === 'number';
  const isList = (places: unknown, { use }: Wanted): boolean =>
    use === 'number' && Array.isArray(places) && places.length > 0 && places.every(isPlace);
  if (!/^\s*\{/.test(line) || !found.every((place, at) => isPlace(place) || isList(place, wanted[at])))
    return undefined;

  const listed = new Map([...new Set(found.flat() as number[])].sort((a, b) => a - b).map((place, at) => [place, at]));
  const [encoder, bytes] = [new TextEncoder(), [] as number[]];
  const addPiece = (text: string, next: number): void => {
    const piece = encoder.encode(text);
    bytes.push(piece.length & 255, piece.length >> 8, next, 0);
    for (const byte of piece) bytes.push(byte);
  };
  let [end, place] = [0, 0];
  for (const { 0: token, 1: key, index } of line.matchAll(TOKEN)) {
    if (key) continue;
    addPiece(line.slice(end, index), listed.has(place++) ? WANTED_VALUE : VALUE);
    end = index + token.length;
  }
  addPiece(line.slice(end), LINE_END);
  const at = (value: number): number => listed.get(value) as number;
  const places = (found as Template['places']).map((value) => (isPlace(value) ? at(value) : value.map(at)));
  return { bytes: Uint8Array.from(bytes), width: listed.size, places };
}

/** Gathers the wanted values of the lines that the scanner has matched, until they are taken as a chunk. */
export class MatchedColumns {
  rows = 0;
  /** The value of each of the scanner's codes. It only grows. */
  private readonly labels: unknown[] = [];
  private columns: (Int32Array | Float64Array)[] = [];
  /** For each column, the values that are not plain numbers. */
  private others: Map<number, unknown>[] = [];

  constructor(private readonly scanner: Scanner) {}

  /** False, with nothing added, if some value needs a closer look: bad UTF-8, or a label past the scanner's limit. */
  add(rows: number, { places }: Template, wanted: readonly Wanted[]): boolean {
    const found = wanted.map(({ use }, index) => {
      const place = places[index];
      const values = this.reserve(index, use, [place].flat().length, rows);
      if (values instanceof Int32Array) return this.readLabels(place as number, values) && new Map();
      if (typeof place === 'number') return this.readNumbers(place, values, use === 'id');
      return this.readList(place, values) && new Map();
    });
    if (!found.every((others) => !!others)) return false;
    for (const [index, others] of found.entries()) {
      this.others[index] ??= new Map();
      for (const [row, value] of others) this.others[index].set(this.rows + row, value);
    }
    this.rows += rows;
    return true;
  }

  take({ places }: Template): Cells[] {
    const { rows, others } = this;
    [this.rows, this.others] = [0, []];
    return places.map((place, index) => {
      const width = typeof place === 'number' ? undefined : place.length;
      const data = this.columns[index].subarray(0, rows * (width ?? 1));
      if (data instanceof Int32Array) return { data, categories: this.labels };
      const valueAt = (number: number, row: number): unknown =>
        others[index].has(row) ? others[index].get(row) : number;
      return { data: others[index].size > 0 ? Array.from(data, valueAt) : data, width };
    });
  }

  /** Room for more rows of a column. */
  private reserve(index: number, use: Wanted['use'], width: number, rows: number): Int32Array | Float64Array {
    const Type = use === 'label' ? Int32Array : Float64Array;
    const [start, end, held] = [this.rows * width, (this.rows + rows) * width, this.columns[index]];
    if (!(held instanceof Type) || held.length < end) {
      this.columns[index] = new Type(4 * end);
      if (start > 0) this.columns[index].set(held.subarray(0, start));
    }
    return this.columns[index].subarray(start, end);
  }

  private readLabels(place: number, codes: Int32Array): boolean {
    const { scanner, labels } = this;
    if (!scanner.codeTexts(2 * place, codes)) return false;
    while (labels.length < scanner.textCount) {
      const token = strictText(scanner.bytesOfText(labels.length));
      if (token === undefined) return false;
      labels.push(JSON.parse(token));
    }
    return true;
  }

  /** Returns the values that are no numbers, by row. An id in quotes is text, even if it spells a number. */
  private readNumbers(place: number, values: Float64Array, isId: boolean): Map<number, unknown> | false {
    const { scanner } = this;
    const hard = scanner.parseDecimals(2 * place, '.', values);
    const others = new Map<number, unknown>();
    for (const row of isId ? values.keys() : hard) {
      if (isId && !Number.isNaN(values[row]) && scanner.text[scanner.startAt(row, 2 * place)] !== QUOTE) continue;
      const token = strictText(scanner.bytesAt(row, 2 * place));
      if (token === undefined) return false;
      const value: unknown = JSON.parse(token);
      if (typeof value === 'number') values[row] = value;
      else if (value !== null || isId) others.set(row, value);
    }
    return others;
  }

  private readList(places: readonly number[], matrix: Float64Array): boolean {
    const values = new Float64Array(matrix.length / places.length);
    return places.every((place, column) => {
      const others = this.readNumbers(place, values, false);
      for (let row = 0; row < values.length; row++) matrix[row * places.length + column] = values[row];
      return others && others.size === 0;
    });
  }
}
