// JSON Lines, and a JSON array of records.

import { isRecord } from '../../columns/options.js';
import { printable, show } from '../../errors.js';
import { follow, keysOfPath } from '../cells.js';
import { CR, LF, NOT_UTF8 } from '../csv/text.js';
import { fileError, readBytes, type Source, seekable } from '../source.js';
import {
  byteSpans,
  type Cells,
  type Chunk,
  type Covered,
  LINE_TOO_LONG,
  MAX_LINE,
  type Span,
  type Table,
  type Wanted,
} from '../table.js';
import { Template } from './json-template.js';

type JsonRecord = Record<string, unknown>;

/** Small enough for a window's records to die young. */
const WINDOW = 2 ** 16;
const CHUNK_ROWS = 2 ** 14;
const SAMPLE_RECORDS = 200;
/** A little under the longest string that engines hold. */
const MAX_ARRAY_BYTES = 500_000_000;

const strict = new TextDecoder('utf-8', { fatal: true });
const lenient = new TextDecoder();

/** Every path to a value that is not an object, in the first records. */
function pathsIn(records: readonly JsonRecord[]): string[] {
  const paths = new Set<string>();
  const visit = (record: JsonRecord, prefix: string, depth: number): void => {
    for (const [key, value] of Object.entries(record)) {
      if (isRecord(value) && depth < 4) visit(value, `${prefix}${key}.`, depth + 1);
      else paths.add(prefix + key);
    }
  };
  for (const record of records.slice(0, SAMPLE_RECORDS)) visit(record, '', 0);
  return [...paths];
}

const pick = (record: JsonRecord, column: string, keys = keysOfPath(column)): unknown =>
  Object.hasOwn(record, column) ? record[column] : follow(record, keys);

function pickInto(values: unknown[], records: readonly JsonRecord[], column: string): void {
  const keys = keysOfPath(column);
  for (const record of records) values.push(pick(record, column, keys));
}

/** Python writes NaN and Infinity, which JSON lacks. */
function parseLoosely(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return JSON.parse(
      text.replace(/"(?:\\.|[^"\\])*"|NaN|Infinity/g, (token) =>
        token === 'NaN' ? 'null' : token === 'Infinity' ? '1e999' : token,
      ),
    );
  }
}

/** Bad bytes matter only in a value that is used. */
function checkText(
  source: Source,
  wanted: readonly Wanted[],
  columns: unknown[][],
  from: number,
  lineOf: (row: number) => number | undefined,
): void {
  for (const [index, values] of columns.entries()) {
    const row = values.findIndex((value, at) => at >= from && String(value).includes('\ufffd'));
    if (row >= 0) throw fileError(source, `${show(wanted[index].column)} ${NOT_UTF8}`, lineOf(row));
  }
}

function decode(bytes: Uint8Array): { text: string; isClean: boolean } {
  try {
    return { text: strict.decode(bytes), isClean: true };
  } catch {
    return { text: lenient.decode(bytes), isClean: false };
  }
}

interface Parsed {
  records: JsonRecord[];
  /** Each record's line, if they are not consecutive. */
  lines?: number[];
  lineCount: number;
}

/** One call parses all the lines, as an array. Undefined unless each is one object. */
function parseTogether(text: string): JsonRecord[] | undefined {
  const lines = text.split('\n');
  if (lines.at(-1) === '') lines.pop();
  try {
    const records: unknown[] = JSON.parse(`[${lines.join(',')}]`);
    return records.length === lines.length && records.every(isRecord) ? records : undefined;
  } catch {
    return undefined;
  }
}

function parseLineByLine(source: Source, text: string, firstLine: number): Parsed {
  const texts = text.split(/\r\n|\n|\r/);
  if (texts.at(-1) === '') texts.pop();
  const [records, lines]: [JsonRecord[], number[]] = [[], []];
  for (const [index, line] of texts.entries()) {
    if (line.trim() === '') continue;
    let record: unknown;
    try {
      record = parseLoosely(line.trim());
    } catch (error) {
      const advice =
        'JSON Lines has one whole object on each line. Mend the line, or write the records on single lines or as one array.';
      throw fileError(
        source,
        `this is not valid JSON (${printable((error as Error).message)}). ${advice}`,
        firstLine + index,
      );
    }
    if (!isRecord(record))
      throw fileError(
        source,
        `this line holds ${show(record)}. Each line must be an object, such as {"truth": 1, "predicted": 0}.`,
        firstLine + index,
      );
    records.push(record);
    lines.push(firstLine + index);
  }
  return { records, lines, lineCount: texts.length };
}

/** The whole lines in `size` bytes, or if there is none, the first line alone. */
async function readLines(source: Source, position: number, size: number, line: number): Promise<Uint8Array> {
  for (let length = size; ; length = Math.min(Math.max(4 * length, 4096), MAX_LINE + 2)) {
    const bytes = await readBytes(source, position, length);
    const endsLine = (byte: number, at: number): boolean =>
      byte === LF || (byte === CR && at + 1 < bytes.length && bytes[at + 1] !== LF);
    const end =
      length > size
        ? bytes.findIndex(endsLine)
        : bytes.length < length
          ? bytes.length - 1
          : bytes.findLastIndex(endsLine);
    if (end >= 0) return bytes.subarray(0, end + 1);
    if (bytes.length < length) return bytes;
    if (length > MAX_LINE) throw fileError(source, LINE_TOO_LONG, line);
  }
}

function parseLines(source: Source, text: string, line: number): Parsed {
  const records = parseTogether(text);
  return records ? { records, lineCount: records.length } : parseLineByLine(source, text, line);
}

/** A template is given up after this many windows in a row that did not fit one. */
const MAX_MISFITS = 4;

export async function openJsonLines(source: Source): Promise<Table> {
  const columns = pathsIn(parseLines(source, decode(await readLines(source, 0, WINDOW, 1)).text, 1).records);
  let template: Template | undefined;
  let misfits = 0;

  /** Appends a window's values and the line of each row. Returns how many lines it has. */
  function take(
    bytes: Uint8Array,
    line: number,
    wanted: readonly Wanted[],
    values: unknown[][],
    lines: number[],
  ): number {
    const { text, isClean } = decode(bytes);
    if (!template && misfits < MAX_MISFITS)
      template = Template.from(text.slice(0, text.search(/\r?\n|$/)), wanted, pick);
    const fitted = template?.read(text, wanted, values) ?? 0;
    for (let row = 0; row < fitted; row++) lines.push(line + row);
    misfits = fitted ? 0 : misfits + 1;
    if (fitted) return fitted;

    template = undefined;
    const [parsed, before] = [parseLines(source, text, line), lines.length];
    for (const [index, { column }] of wanted.entries()) pickInto(values[index], parsed.records, column);
    for (let row = 0; row < parsed.records.length; row++) lines.push(parsed.lines ? parsed.lines[row] : line + row);
    if (!isClean) checkText(source, wanted, values, before, (row) => lines[row]);
    return parsed.lineCount;
  }

  async function* read(
    wanted: readonly Wanted[],
    span: Span = { start: 0, end: Infinity, firstLine: 1 },
  ): AsyncGenerator<Chunk, Covered> {
    const { end, firstLine = 1 } = span;
    const start = span.firstLine ? span.start : span.start - 1 + (await readLines(source, span.start - 1, 1, 1)).length;
    let [position, line, isDone] = [start, firstLine, false];
    [template, misfits] = [undefined, 0];
    while (!isDone) {
      const values = wanted.map((): unknown[] => []);
      const lines: number[] = [];
      while (!isDone && lines.length < CHUNK_ROWS) {
        const bytes =
          position < end ? await readLines(source, position, Math.min(WINDOW, end - position), line) : undefined;
        isDone = !bytes?.length;
        if (bytes?.length)
          [position, line] = [position + bytes.length, line + take(bytes, line, wanted, values, lines)];
      }
      const placeOf = (row: number): string => `${printable(source.name)}, line ${lines[row]}`;
      if (lines.length > 0) yield { rows: lines.length, columns: values.map((data): Cells => ({ data })), placeOf };
    }
    return { start, end: position, lines: line - firstLine };
  }
  return {
    name: source.name,
    format: 'jsonl',
    columns,
    isNested: true,
    spans: () => byteSpans(0, source.size ?? 0, 1),
    read,
  };
}

export async function openJsonArray(given: Source): Promise<Table> {
  const source = await seekable(given);
  if (source.size > MAX_ARRAY_BYTES)
    throw fileError(
      source,
      'a JSON array is read whole, and may be at most 500 MB. Write it as JSON Lines, which has no limit.',
    );
  const { text, isClean } = decode(await readBytes(source, 0, source.size));
  let records: JsonRecord[];
  try {
    records = parseLoosely(text) as JsonRecord[];
  } catch (error) {
    const { message } = error as Error;
    const offset = Number(/position (\d+)/.exec(message)?.[1] ?? Number.NaN);
    const line = offset >= 0 ? text.slice(0, offset).split('\n').length : undefined;
    throw fileError(source, `this is not valid JSON (${printable(message)}). Mend it, or write it again.`, line);
  }
  const placeOf = (row: number): string => `${printable(source.name)}, record ${row + 1}`;
  // A list of bare values is one column.
  if (!records.some(isRecord)) records = records.map((value) => ({ value }));
  const stray = records.findIndex((record) => !isRecord(record));
  if (stray >= 0)
    throw fileError(
      { name: placeOf(stray) },
      `this is ${show(records[stray])}, where the other records are objects. Remove it.`,
    );
  async function* read(wanted: readonly Wanted[]): AsyncGenerator<Chunk, undefined> {
    const values = wanted.map((): unknown[] => []);
    for (const [index, { column }] of wanted.entries()) pickInto(values[index], records, column);
    if (!isClean) checkText(source, wanted, values, 0, () => undefined);
    yield { rows: records.length, columns: values.map((data) => ({ data })), placeOf };
  }
  if (records.length === 0) throw fileError(source, 'the array is empty, so there are no rows.');
  return { name: source.name, format: 'json', columns: pathsIn(records), isNested: true, read };
}
