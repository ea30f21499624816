// JSON Lines. Lines that fit a template go through the scanner, and all others through JSON.parse.

import { defaultEngine } from '../../../engine/engine.js';
import { matchLines } from '../../../engine/wasm/scan/json.js';
import { Scanner } from '../../../engine/wasm/scan/scanner.js';
import type { FileLocation } from '../../../errors/error.js';
import { printable, show } from '../../../errors/show.js';
import { isRecord } from '../../../options/check.js';
import type { EngineChoice } from '../../../options/types.js';
import { CR, fillWindow, LF, SCAN_WINDOW } from '../../io/scanning.js';
import { fileError, readBytes, type Source } from '../../io/source.js';
import { lenientText } from '../../io/utf8.js';
import {
  byteSpans,
  CHUNK_CELLS,
  type Chunk,
  type Covered,
  LINE_TOO_LONG,
  MAX_LINE,
  type Span,
  type Table,
  type Wanted,
} from '../../table.js';
import { MatchedColumns } from './columns.js';
import { checkText, columnsOf, decode, type JsonRecord, parseLoosely, pathsIn } from './records.js';
import { type Template, templateOf } from './template.js';

/** Small enough for a window's records to die young. */
const PARSE_WINDOW = 2 ** 16;

interface Parsed {
  records: JsonRecord[];
  /** Each record's line, if they are not consecutive. */
  lines?: number[];
  lineCount: number;
}

/** One call parses all the lines, as an array. Undefined unless each is one object. */
function parseTogether(text: string): JsonRecord[] | undefined {
  // A lone CR ends a line, where JSON.parse would take it for a space.
  if (/\r(?!\n)/.test(text)) return undefined;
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
        `this is not valid JSON (${printable((error as Error).message)}).`,
        advice,
        firstLine + index,
      );
    }
    if (!isRecord(record))
      throw fileError(
        source,
        `this line holds ${show(record)}.`,
        'Each line must be an object, such as {"truth": 1, "predicted": 0}.',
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
    if (length > MAX_LINE) throw fileError(source, LINE_TOO_LONG, '', line);
  }
}

function parseLines(source: Source, text: string, line: number): Parsed {
  const records = parseTogether(text);
  return records ? { records, lineCount: records.length } : parseLineByLine(source, text, line);
}

export async function openJsonLines(source: Source, engine: EngineChoice = defaultEngine()): Promise<Table> {
  const { records } = parseLines(source, lenientText(await readLines(source, 0, PARSE_WINDOW, 1)), 1);
  return new JsonLinesTable(source, pathsIn(records), engine === 'js' ? undefined : Scanner.borrow(engine));
}

/** How far a span has been read. */
interface Cursor {
  position: number;
  line: number;
  readonly end: number;
}

class JsonLinesTable implements Table {
  readonly format = 'jsonl';
  readonly isNested = true;
  readonly name: string;
  private matched: MatchedColumns | undefined;

  constructor(
    private readonly source: Source,
    readonly columns: readonly string[],
    private readonly scanner: Scanner | undefined,
  ) {
    this.name = source.name;
  }

  spans(): Span[] {
    return byteSpans(0, this.source.size ?? 0, 1);
  }

  close(): void {
    this.scanner?.release();
  }

  async *read(
    wanted: readonly Wanted[],
    span: Span = { start: 0, end: Infinity, firstLine: 1 },
  ): AsyncGenerator<Chunk, Covered> {
    const { source, scanner } = this;
    const { end, firstLine = 1 } = span;
    const start = span.firstLine ? span.start : span.start - 1 + (await readLines(source, span.start - 1, 1, 1)).length;
    const cursor: Cursor = { position: start, line: firstLine, end };
    while (cursor.position < end) {
      const { position, line } = cursor;
      const bytes = await readLines(source, position, Math.min(PARSE_WINDOW, end - position), line);
      if (bytes.length === 0) break;
      const first = bytes.subarray(0, Math.max(0, bytes.indexOf(LF)));
      const template = scanner && templateOf(first, wanted);
      if (template) yield* this.match(scanner, template, wanted, cursor);
      // Where shapes keep changing, a template for each would cost more than it saves.
      const rest = bytes.subarray(cursor.position - position);
      if (rest.length > 0) yield* this.parse(rest, wanted, cursor);
    }
    return { start, end: Math.min(cursor.position, source.size ?? Infinity), lines: cursor.line - firstLine };
  }

  /** Reads on for as long as lines fit. */
  private async *match(
    scanner: Scanner,
    template: Template,
    wanted: readonly Wanted[],
    cursor: Cursor,
  ): AsyncGenerator<Chunk> {
    this.matched ??= new MatchedColumns(scanner);
    const { matched, source } = this;
    for (let fits = true; fits; ) {
      const { length } = await fillWindow(
        scanner,
        source,
        cursor.position,
        Math.min(SCAN_WINDOW, cursor.end - cursor.position),
      );
      const { lines, bytes } = matchLines(scanner, length, template.bytes, template.width);
      fits = lines > 0 && matched.add(lines, template, wanted);
      if (fits) [cursor.position, cursor.line] = [cursor.position + bytes, cursor.line + lines];
      fits &&= cursor.position < cursor.end;
      const { rows } = matched;
      if (rows === 0 || (fits && rows * template.width < CHUNK_CELLS)) continue;
      const firstLine = cursor.line - rows;
      yield { rows, columns: matched.take(template), locate: locatorIn(source.name, linesFrom(firstLine)) };
    }
  }

  private *parse(bytes: Uint8Array, wanted: readonly Wanted[], cursor: Cursor): Generator<Chunk> {
    const { source } = this;
    const { text, isClean } = decode(bytes);
    const { records, lines, lineCount } = parseLines(source, text, cursor.line);
    const lineOf = linesFrom(cursor.line, lines);
    const columns = columnsOf(records, wanted, locatorIn(source.name, lineOf));
    if (!isClean) checkText(source, wanted, columns, lineOf);
    cursor.position += bytes.length;
    cursor.line += lineCount;
    if (records.length > 0) yield { rows: records.length, columns, locate: locatorIn(source.name, lineOf) };
  }
}

// These are made apart, so that keeping a place keeps none of its window.

const linesFrom =
  (first: number, listed?: number[]) =>
  (row: number): number =>
    listed?.[row] ?? first + row;

const locatorIn =
  (name: string, lineOf: (row: number) => number) =>
  (row: number): FileLocation => ({ file: name, line: lineOf(row) });
