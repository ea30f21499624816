import type { Column } from '../../../dataset/column.js';
import { flatColumn } from '../../../dataset/column.js';
import { encodeValues } from '../../../dataset/encode-values.js';
import { MAX_WINDOW, Scanner, type Structure } from '../../../engine/wasm/scan/scanner.js';
import type { FileLocation } from '../../../errors/error.js';
import type { Wording } from '../../../errors/wording.js';
import type { EngineChoice } from '../../../options/types.js';
import { CR, fillWindow, LF, SCAN_WINDOW } from '../../io/scanning.js';
import { fileError, readBytes, type Source } from '../../io/source.js';
import {
  byteSpans,
  CHUNK_CELLS,
  type Chunk,
  type Covered,
  LINE_TOO_LONG,
  type Span,
  type Table,
  type Wanted,
} from '../../table.js';
import { parseLabel } from '../../values/spelling.js';
import { type Dialect, FirstLineUnclear, findDialect, type Hints, UNCLOSED_QUOTE } from './dialect.js';
import { type Target, WindowReader } from './window.js';

/** How many lines are tried as the first row of a span. */
const GUESSES = 40;

/** The rows of one window within a chunk: on consecutive lines from `lines`, or each on the line listed. */
interface LineRun {
  firstRow: number;
  lines: number | Float64Array;
}

export interface CsvHints extends Hints {
  engine?: EngineChoice;
  /** Whether the classes are declared, so that a row of totals is refused by them. */
  hasLabels?: boolean;
  /** Whether an empty cell is an empty list, so that a row of them is data. */
  isMultilabel?: boolean;
}

export async function openCsv(source: Source, hints: CsvHints): Promise<Table> {
  const scanner = Scanner.borrow(hints.engine);
  try {
    return new CsvTable(scanner, source, await findDialect(scanner, source, hints), hints);
  } catch (error) {
    if (!(error instanceof FirstLineUnclear)) throw error;
    return new CsvTable(scanner, source, error.asData, hints, error);
  }
}

class CsvTable implements Table {
  readonly format = 'csv';
  readonly name: string;
  readonly columns: readonly string[];
  private reader: WindowReader;

  /** With `unclear`, the first line is read as data, and that is refused at the end unless it recurred. */
  constructor(
    private readonly scanner: Scanner,
    private readonly source: Source,
    private readonly dialect: Dialect,
    private readonly hints: CsvHints,
    private unclear?: FirstLineUnclear,
  ) {
    this.name = source.name;
    this.columns = dialect.columns;
    this.reader = new WindowReader(scanner, source, dialect);
  }

  spans(): Span[] {
    const { position, line } = this.dialect;
    return byteSpans(position, this.unclear ? 0 : (this.source.size ?? 0), line);
  }

  close(): void {
    this.scanner.release();
  }

  async *read(wanted: readonly Wanted[], span?: Span): AsyncGenerator<Chunk, Covered> {
    const { scanner, reader, source, dialect } = this;
    const { end = Infinity, firstLine } = span ?? { firstLine: dialect.line };
    const start =
      span && firstLine === undefined ? await this.guessRowStart(span.start) : (span?.start ?? dialect.position);
    const targets = wanted.map(
      ({ column, use }): Target => ({ index: dialect.columns.indexOf(column), use, values: this.spareFor(use) }),
    );
    let [position, line, rows, runs] = [start, firstLine ?? 1, 0, [] as LineRun[]];

    for (let isLast = false; !isLast && position < end; ) {
      const window = await this.nextWindow(position, line, Math.min(SCAN_WINDOW, end - position));
      isLast = window.isLast;
      const known = scanner.textCount;
      let found = -1;
      for (let scan = 0; found < 0; scan++) {
        if (scan > 0) scanner.findCellsUpTo(window.bytes, dialect.separator);
        found = reader.findRows(line);
        if (found <= 0) continue;
        for (const target of targets) reserve(target, rows, rows + found);
        if (!reader.convert(targets, rows, found)) found = -1;
      }
      if (isLast && found > 0 && !this.hints.hasLabels) this.checkLastRow(targets, rows, found, known);
      const lines = window.lines === found ? line : new Float64Array(found);
      if (typeof lines !== 'number') scanner.numberLines(line, lines);
      runs.push({ firstRow: rows, lines });
      [position, line, rows] = [position + window.bytes, line + window.lines, rows + found];

      if (rows > 0 && (isLast || position >= end || rows * targets.length >= CHUNK_CELLS)) {
        this.watchFirstLine(targets[0], rows, position - window.bytes === start || runs[0].lines === dialect.line);
        yield {
          rows,
          columns: targets.map((target) => this.cellsOf(target, rows)),
          locate: locatorIn(source.name, runs),
        };
        [rows, runs] = [0, []];
      }
    }
    if (this.unclear) throw this.unclear;
    this.spare.push(...targets.map(({ values }) => values));
    return { start, end: Math.min(position, source.size ?? Infinity), lines: line - (firstLine ?? 1) };
  }

  /** Arrays from spans already read, whose pages are mapped. */
  private readonly spare: Target['values'][] = [];

  private spareFor(use: Wanted['use']): Target['values'] {
    const Type = use === 'label' ? Int32Array : Float64Array;
    const index = this.spare.findIndex((values) => values instanceof Type);
    return index < 0 ? new Type(0) : this.spare.splice(index, 1)[0];
  }

  /** The whole rows in `size` bytes, or if there is none, the first row alone. */
  private async nextWindow(position: number, line: number, size: number): Promise<Structure & { isLast: boolean }> {
    const { scanner, source, dialect } = this;
    for (let length = size; ; length = Math.min(Math.max(4 * length, 4096), MAX_WINDOW - 1)) {
      const filled = await fillWindow(scanner, source, position, length);
      let structure = scanner.findCells(filled.length, dialect.separator);
      let { isLast } = filled;
      if (length > size && structure.cells > 0) {
        let cell = 0;
        while (!scanner.endsRow(cell)) cell++;
        const rowEnd = scanner.startOf(cell + 1);
        [structure, isLast] = [scanner.findCellsUpTo(rowEnd, dialect.separator), isLast && rowEnd === filled.length];
      }
      const fault = (message: Wording, offset: number): Error =>
        fileError(source, message, '', line + scanner.linesBefore(offset));
      if (structure.strayQuote >= 0) throw fault(UNCLOSED_QUOTE, structure.strayQuote);
      if (structure.endsInQuotes && isLast) throw fault(UNCLOSED_QUOTE, structure.bytes);
      if (structure.cells > 0 || isLast) return { ...structure, isLast };
      if (length === MAX_WINDOW - 1)
        throw fault(structure.endsInQuotes ? `${LINE_TOO_LONG} Perhaps ${UNCLOSED_QUOTE}` : LINE_TOO_LONG, 0);
    }
  }

  /** The first line from which the text reads as whole rows. Inside quoted text it may be wrong, which the spans' ends show. */
  private async guessRowStart(from: number): Promise<number> {
    const { scanner, dialect } = this;
    const bytes = await readBytes(this.source, from - 1, 2 ** 16);
    for (let at = 0, tried = 0; at + 1 < bytes.length && tried < GUESSES; at++) {
      if (bytes[at] !== LF && (bytes[at] !== CR || bytes[at + 1] === LF)) continue;
      tried++;
      scanner.text.set(bytes.subarray(at + 1));
      const { strayQuote } = scanner.findCells(bytes.length - at - 1, dialect.separator);
      if (strayQuote < 0 && !scanner.findRows(dialect.columns.length).ragged) return from + at;
    }
    return from;
  }

  private checkLastRow(targets: readonly Target[], at: number, rows: number, known: number): void {
    const labels = targets.filter(({ use }) => use === 'label').map(({ values }) => values.subarray(at, at + rows));
    const { texts } = this.reader;
    const isNew = (code: number): boolean =>
      texts.indexOf(texts[code]) >= known &&
      labels.every((codes) => codes.subarray(0, -1).every((other) => texts[other] !== texts[code]));
    this.reader.checkLastRow(
      rows - 1,
      labels.map((codes) => codes[rows - 1]),
      isNew,
    );
  }

  private watchFirstLine({ values, use }: Target, rows: number, isFirstChunk: boolean): void {
    if (!this.unclear || use !== 'label') return;
    const label = parseLabel(this.unclear.first);
    const codes = this.reader.texts.flatMap((text, code) => (parseLabel(text) === label ? [code] : []));
    if (codes.some((code) => values.subarray(+isFirstChunk, rows).includes(code))) this.unclear = undefined;
  }

  private cellsOf(target: Target, rows: number): Column {
    const { use, texts } = target;
    const data = target.values.subarray(0, rows);
    target.texts = undefined;
    if (use === 'label') return flatColumn(data, this.reader.texts);
    return texts ? encodeValues(Array.from(data, (id, row) => texts.get(row) ?? id)) : flatColumn(data);
  }
}

function reserve(target: Target, kept: number, rows: number): void {
  const { values } = target;
  if (rows <= values.length) return;
  target.values = new (values instanceof Int32Array ? Int32Array : Float64Array)(Math.max(rows, 4 * values.length));
  target.values.set(values.subarray(0, kept));
}

function locatorIn(name: string, runs: readonly LineRun[]): (row: number) => FileLocation {
  return (row) => {
    const { firstRow, lines } = runs.findLast((run) => run.firstRow <= row) as LineRun;
    return { file: name, line: typeof lines === 'number' ? lines + row - firstRow : lines[row - firstRow] };
  };
}
