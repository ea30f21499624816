// Drives assembly/scan over a memory of its own.

import type { EngineChoice } from '../../../options/types.js';
import { HEAP_START, Layout } from '../memory/heap.js';
import { embedded, instantiate, requireModule, reserveMemory } from '../memory/module.js';
import { BINARY, type Kernels } from './generated.js';

/** The longest line, and so the longest window. */
export const MAX_WINDOW = 2 ** 24 + 64;
/** Distinct label and group cells in one file, and their bytes. */
const MAX_TEXTS = 1_400_000;
const ARENA_BYTES = 2 ** 26;
/** Matches assembly/scan/powers.ts. */
const MAX_POWER = 280;
/** For json.ts to lay out. */
export const JSON_BYTES = 2 ** 26;
/** Up to these, a scanner has touched a few megabytes. */
const LIGHT_TEXTS = 1024;
const LIGHT_WINDOW = 2 ** 20;
/** Columns are converted this many rows at a time. */
const RUN = 2 ** 15;
/** With its list of cell ends, a window of this size stays in the second-level cache. A longer one holds a single row. */
export const SCAN_WINDOW = 2 ** 18;

/** Matches assembly/scan/quotes.ts. */
const QUOTINGS = ['double', 'backslash', 'none'] as const;
export type Quoting = (typeof QUOTINGS)[number];

/** Sized for the worst case. Pages that are never touched cost nothing. */
function layOut() {
  const layout = new Layout(HEAP_START);
  return {
    powers: layout.take(16 * (2 * MAX_POWER + 1)),
    results: layout.take(8 * RUN),
    hard: layout.take(4 * RUN),
    json: layout.take(JSON_BYTES),
    text: layout.take(MAX_WINDOW),
    ends: layout.take(4 * MAX_WINDOW),
    passed: layout.take(16 * SCAN_WINDOW),
    lines: layout.take(MAX_WINDOW / 4 + 32),
    slots: layout.take(4 * 2 ** 21),
    entries: layout.take(32 * MAX_TEXTS),
    arena: layout.take(ARENA_BYTES),
    end: layout.end,
  };
}

const embeddedScanner = /* @__PURE__ */ embedded(BINARY);
const released = /* @__PURE__ */ new WeakMap<WebAssembly.Module, Pick<WeakRef<Scanner>, 'deref'>>();

/** What `findCells` found. Offsets are into `text`. */
export interface Structure {
  /** Cells in whole rows, and the bytes and line breaks up to the end of the last. */
  cells: number;
  bytes: number;
  lines: number;
  endsInQuotes: boolean;
  /** Whether one of those rows spans lines. */
  hasQuotedBreaks: boolean;
  /** Whether a quote stands inside an unquoted cell, or text follows a closing one. */
  hasOddQuotes: boolean;
  /** The start of a quoted cell that spans lines and has text after its closing quote, or -1. */
  strayQuote: number;
}

/** A row that `findRows` took out, from `start` up to its line break. It came before `row`, and has no cells if it is blank. */
export interface PassedRow {
  row: number;
  start: number;
  end: number;
  cells: number;
}

export class Scanner {
  /** The window. The caller fills it from the start of a row. */
  readonly text: Uint8Array;
  readonly kernels: Kernels;
  readonly at = layOut();
  readonly buffer: ArrayBuffer;
  readonly words: Int32Array;
  private isLent = false;
  private isHeavy = false;
  private hasPowers = false;
  private separator = 0;
  private cells = 0;
  /** The bytes whose line breaks are yet to be indexed. Most windows never need that. */
  private unindexed = 0;
  /** The cells in a row. */
  width = 1;

  private constructor(private readonly module: WebAssembly.Module) {
    const memory = reserveMemory(this.at.end);
    this.kernels = instantiate<Kernels>(module, memory);
    this.buffer = memory.buffer;
    this.text = new Uint8Array(this.buffer, this.at.text, MAX_WINDOW);
    this.words = new Int32Array(this.buffer);
  }

  /** One that knows no texts. Reserving its memory sets off a garbage collection, so a released one is used again. */
  static borrow(engine: EngineChoice | undefined): Scanner {
    const module = requireModule(engine, 'Reading CSV', embeddedScanner);
    const scanner = released.get(module)?.deref() ?? new Scanner(module);
    const { kernels, at } = scanner;
    released.delete(module);
    scanner.isLent = true;
    kernels.prepareTexts(at.slots, at.entries, MAX_TEXTS, at.arena, ARENA_BYTES);
    return scanner;
  }

  /** One that has touched much of its memory is left to the garbage collector, which may take it before it is wanted. */
  release(): void {
    this.isHeavy ||= this.textCount > LIGHT_TEXTS;
    if (this.isLent) released.set(this.module, this.isHeavy ? new WeakRef(this) : { deref: () => this });
    this.isLent = false;
  }

  findCells(length: number, separator: string, quoting: Quoting): Structure {
    const { kernels, at } = this;
    this.separator = separator.charCodeAt(0);
    this.cells = kernels.findCells(at.text, length, this.separator, QUOTINGS.indexOf(quoting), at.ends, at.lines);
    this.unindexed = kernels.unindexed.value;
    this.isHeavy ||= length > LIGHT_WINDOW;
    const [bytes, rows] = [this.startOf(this.cells), kernels.rowCount.value];
    const lines = kernels.hasQuotedBreaks.value ? this.linesBefore(bytes) : rows;
    return {
      cells: this.cells,
      bytes,
      lines,
      endsInQuotes: kernels.endsInQuotes.value !== 0,
      hasQuotedBreaks: lines > rows,
      hasOddQuotes: kernels.hasOddQuotes.value !== 0,
      strayQuote: kernels.strayQuote.value ? kernels.strayQuote.value - at.text : -1,
    };
  }

  hasEscapedQuote(length: number): boolean {
    return !!this.kernels.hasEscapedQuote(this.at.text, length);
  }

  /** Keeps the rows of `width` cells, and takes out the others. Blank lines can be kept only as rows of one cell. */
  findRows(width: number, keepsBlanks: boolean): { rows: number; ragged: number } {
    const { kernels, at } = this;
    this.width = width;
    const rows = kernels.findRows(at.ends, this.cells, width, this.separator, keepsBlanks, at.passed, SCAN_WINDOW);
    return { rows, ragged: kernels.raggedCount.value };
  }

  passedRows(): PassedRow[] {
    const { kernels, at, words } = this;
    return Array.from({ length: kernels.passedCount.value }, (_, index) => {
      const entry = at.passed / 4 + 4 * index;
      const [start, end] = [words[entry + 1] - at.text, words[entry + 2] - at.text];
      return { row: words[entry], start, end, cells: words[entry + 3] };
    });
  }

  /** Makes white space of the rows that were taken out. Until then, the cells after them cannot be read. */
  wipePassed(): void {
    this.kernels.wipePassed(this.at.passed);
  }

  /** The offset of a cell, counting through all rows. The byte before it ended the cell before. */
  startOf(cell: number): number {
    return this.words[this.at.ends / 4 + cell] + 1 - this.at.text;
  }

  bytesOf(cell: number): Uint8Array {
    return this.text.subarray(this.startOf(cell), this.startOf(cell + 1) - 1);
  }

  startAt(row: number, column: number): number {
    return this.startOf(row * this.width + column);
  }

  bytesAt(row: number, column: number): Uint8Array {
    return this.bytesOf(row * this.width + column);
  }

  endsRow(cell: number): boolean {
    return this.text[this.startOf(cell + 1) - 1] !== this.separator;
  }

  linesBefore(offset: number): number {
    return this.kernels.linesBefore(this.at.text, this.at.text + offset, this.indexedLines());
  }

  /** The line that each row starts on. */
  numberLines(firstLine: number, lines: Float64Array): void {
    const { kernels, at, width } = this;
    this.inRuns(lines, 0, (ends, rows) =>
      kernels.numberLines(at.text, ends, rows, width, this.indexedLines(), firstLine, at.results),
    );
  }

  /**
   * Numbers a column's cells by their bytes, in one series for all columns. False if there are too many.
   * Bytes hold the codes only while `textCount` stays within 256.
   */
  codeTexts(column: number, codes: Int32Array | Uint8Array): boolean {
    let fits = true;
    this.inRuns(codes, column, (ends, rows) => {
      fits &&= this.kernels.codeTexts(ends, 4 * this.width, 1, rows, this.at.results);
      if (codes instanceof Uint8Array) this.kernels.narrowCodes(this.at.results, rows);
    });
    return fits;
  }

  get textCount(): number {
    return this.kernels.textCount.value;
  }

  bytesOfText(code: number): Uint8Array {
    const entry = this.at.entries / 4 + 8 * code;
    return new Uint8Array(this.buffer, this.words[entry + 5], this.words[entry + 4] - 1);
  }

  /** Parses a column. Returns the rows that are not plain decimals, or too close to call, which are left as NaN. */
  parseDecimals(column: number, mark: string, values: Float64Array): number[] {
    const { kernels, at, words } = this;
    if (!this.hasPowers) this.fillPowers();
    const hard: number[] = [];
    this.inRuns(values, column, (ends, rows, first) => {
      const count = kernels.parseDecimals(
        ends,
        4 * this.width,
        rows,
        mark.charCodeAt(0),
        at.powers,
        at.results,
        at.hard,
      );
      for (let index = 0; index < count; index++) hard.push(first + words[at.hard / 4 + index]);
    });
    return hard;
  }

  private indexedLines(): number {
    if (this.unindexed > 0) this.kernels.indexLines(this.at.text, this.unindexed, this.at.lines);
    this.unindexed = 0;
    return this.at.lines;
  }

  private inRuns(
    out: Uint8Array | Int32Array | Float64Array,
    column: number,
    convert: (ends: number, rows: number, first: number) => void,
  ): void {
    const Type = out.constructor as Float64ArrayConstructor;
    for (let first = 0; first < out.length; first += RUN) {
      const rows = Math.min(RUN, out.length - first);
      convert(this.at.ends + 4 * (first * this.width + column), rows, first);
      out.set(new Type(this.buffer, this.at.results, rows), first);
    }
  }

  /** The top 128 bits of each power of ten, rounded down. */
  private fillPowers(): void {
    const powers = new BigUint64Array(this.buffer, this.at.powers, 2 * (2 * MAX_POWER + 1));
    const put = (exponent: number, top: bigint): void => powers.set([top, top >> 64n], 2 * (MAX_POWER + exponent));
    for (let exponent = 0, power = 1n; exponent <= MAX_POWER; exponent++, power *= 10n) {
      const bits = BigInt(Math.floor(exponent * Math.log2(10)) + 1);
      put(-exponent, (1n << (bits + 127n)) / power);
      put(exponent, (power << 128n) >> bits);
    }
    this.hasPowers = true;
  }
}
