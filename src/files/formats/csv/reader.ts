// Delimited text as a table.

import { Scanner } from '../../../engine/wasm/scan/scanner.js';

import type { Source } from '../../io/source.js';
import { lenientText } from '../../io/utf8.js';
import { RawCells } from '../../raw-cells.js';
import { columnIndex } from '../../schema/names.js';
import { byteSpans, CHUNK_CELLS, type Chunk, type Covered, type Span, type Table, type Wanted } from '../../table.js';
import { parseLabel } from '../../values/spelling.js';
import { Conversion, type CsvFile } from './conversion.js';
import { findDialect } from './dialect.js';
import { Gathering, type Target } from './gathering.js';
import { firstLineUnclear } from './header.js';
import type { CsvHints } from './hints.js';
import { LabelTexts } from './labels.js';
import { NonData } from './non-data.js';
import { unquoted } from './text.js';
import { WindowCutter } from './windows.js';

export type { CsvHints };

export async function openCsv(source: Source, hints: CsvHints): Promise<Table> {
  const scanner = Scanner.borrow(hints.engine);
  const dialect = await findDialect(scanner, source, hints);
  const nonData = new NonData(dialect);
  return new CsvTable({
    scanner,
    source,
    dialect,
    hints,
    nonData,
    labels: new LabelTexts(scanner, nonData, hints.quote),
  });
}

class CsvTable implements Table {
  readonly format = 'csv';
  readonly name: string;
  readonly columns: readonly string[];
  guesses: readonly string[];
  /** Arrays from spans already read, whose pages are mapped. */
  private readonly spare: Target['values'][] = [];
  private readonly raw = new RawCells((bytes) => unquoted(lenientText(bytes), this.file.hints.quote) || null);

  constructor(private readonly file: CsvFile) {
    this.name = file.source.name;
    this.columns = file.dialect.columns;
    this.guesses = file.dialect.guesses;
  }

  spans(): Span[] {
    const { position, line, doubt } = this.file.dialect;
    return byteSpans(position, doubt ? 0 : (this.file.source.size ?? 0), line);
  }

  close(): void {
    this.file.scanner.release();
  }

  async *read(wanted: readonly Wanted[], span?: Span): AsyncGenerator<Chunk, Covered> {
    const { scanner, source, dialect, hints, labels } = this.file;
    const cutter = new WindowCutter(scanner, source, dialect, hints);
    const { end = Infinity, firstLine } = span ?? { firstLine: dialect.line };
    const start =
      span && firstLine === undefined ? await cutter.guessRowStart(span.start) : (span?.start ?? dialect.position);
    const targets = wanted.map((one) => this.targetFor(one));
    const gathering = new Gathering(source.name, targets, wanted.some(({ raw }) => raw) ? this.raw : undefined);
    this.raw.rewind();
    const conversion = new Conversion(this.file, gathering);
    const { doubt } = dialect;
    let [position, line, timesMet] = [start, firstLine ?? 1, 0];

    for (let isLast = false; !isLast && position < end; ) {
      const window = await cutter.next(position, line, end - position);
      conversion.add(window, line);
      [position, line, isLast] = [position + window.bytes, line + window.lines, window.isLast];
      const isFull = gathering.size >= CHUNK_CELLS || this.raw.isFull;
      if (gathering.size === 0) this.raw.rewind();
      if (gathering.size === 0 || !(isLast || position >= end || isFull)) continue;
      const hasCommas = targets.some(
        ({ index, use }) => use === 'number' && conversion.numbers.marks.of(index) === ',',
      );
      this.guesses = [...new Set([...this.guesses, ...cutter.judge.guesses, ...(hasCommas ? ['decimal commas'] : [])])];
      const chunk = gathering.take(labels.texts);
      if (doubt && timesMet < 2) timesMet += timesOf(doubt.first, chunk);
      if (doubt && !doubt.mustRecur && timesMet > 0) throw firstLineUnclear(source, doubt.first);
      yield chunk;
    }
    if (doubt?.mustRecur && timesMet < 2 && wanted[0].use === 'label') throw firstLineUnclear(source, doubt.first);
    this.spare.push(...targets.map(({ values }) => values));
    return { start, end: Math.min(position, source.size ?? Infinity), lines: line - (firstLine ?? 1) };
  }

  private targetFor({ column, raw, defersFaults, ...wanted }: Wanted): Target {
    const use = raw ? 'raw' : wanted.use;
    const Codes = this.file.scanner.textCount > 256 ? Int32Array : Uint8Array;
    const Type = use === 'label' ? Codes : Float64Array;
    const spare = this.spare.findIndex((values) => values instanceof Type);
    const values = spare < 0 ? new Type(0) : this.spare.splice(spare, 1)[0];
    return { index: columnIndex(this.columns, column), use, defersFaults, values, texts: [] };
  }
}

/** How often a lone column of labels has this one, counted up to two. */
function timesOf(label: string, { columns: [{ values, dictionary = [] }] }: Chunk): number {
  const [codes, wanted] = [values as Int32Array, parseLabel(label)];
  return dictionary.reduce((times: number, text, code) => {
    const first = parseLabel(text as string) === wanted ? codes.indexOf(code) : -1;
    return first < 0 ? times : times + 1 + +codes.includes(code, first + 1);
  }, 0);
}
