// Cutting a text file into windows of whole rows.

import { MAX_WINDOW, type Quoting, type Scanner } from '../../../engine/wasm/scan/scanner.js';
import { AciertoError } from '../../../errors/error.js';
import { option, say } from '../../../errors/wording.js';
import { CR, fillWindow, LF, SCAN_WINDOW } from '../../io/scanning.js';
import { fileError, readBytes, type Source } from '../../io/source.js';
import { LINE_TOO_LONG } from '../../table.js';
import type { CsvHints } from './hints.js';
import { type Layout, QuoteJudge, type Scan } from './quoting.js';

export interface Window extends Pick<Scan, 'bytes' | 'lines' | 'rows' | 'ragged'> {
  isLast: boolean;
  /** Whether it is just a line with a quote that is never closed, which is to be passed over. */
  isBadLine?: boolean;
}

export const OR_SKIP = say`To pass over such rows, set ${option('skipBadRows')}.`;
export const UNCLOSED_QUOTE = 'a quote opens a cell here and never closes it.';
export const CLOSE_THE_QUOTE = say`Close it, or write a quote inside a quoted cell twice (""). If quotes are ordinary characters in this file, set ${option('quote', 'none')}.`;

/** How many lines are tried as the first row of a span. */
const GUESSES = 40;
const SHORT_WINDOW = 2 ** 12;

const MEANINGS: Record<Quoting, string> = {
  double: 'a quote opens a cell that only another can close',
  backslash: 'a backslash escapes a quote',
  none: 'quotes are ordinary characters',
};

const isBreak = (byte: number): boolean => byte === LF || byte === CR;

/** Serves one span, so that what a span is read as never depends on which thread read the one before. */
export class WindowCutter {
  readonly judge: QuoteJudge;
  /** A quote that never closes wastes the rest of its window, so windows start small again after one. */
  private reach = SCAN_WINDOW;

  constructor(
    private readonly scanner: Scanner,
    private readonly source: Source,
    layout: Layout,
    private readonly hints: CsvHints,
  ) {
    this.judge = new QuoteJudge(scanner, layout, hints);
  }

  /** Leaves in the scanner the whole rows in a window of at most `left` bytes, or if there is none, the first row alone. */
  async next(position: number, line: number, left: number): Promise<Window> {
    const { scanner, source, judge } = this;
    const size = Math.min(left, this.reach);
    for (let length = size; ; length = Math.min(Math.max(4 * length, SHORT_WINDOW), MAX_WINDOW - 1)) {
      const filled = await fillWindow(scanner, source, position, length);
      const scan = judge.scan(filled.length, filled.isLast);
      if (scan.rival) throw this.twoReadings(scan, scan.rival, line);
      this.reach = scan.unclosed < 0 ? Math.min(SCAN_WINDOW, 2 * this.reach) : SHORT_WINDOW;
      // The rows before a quote that is never closed are read first.
      const sound = scan.unclosed < 0 ? scan.bytes : this.cut(scan.unclosed + 1).bytes;
      if (sound > 0) {
        const end = length > size ? this.endOfFirstRow(sound) : sound;
        const { bytes, lines, rows, ragged } =
          end === scan.bytes && scan.unclosed < 0 && length === size ? scan : this.cut(end, true);
        return { bytes, lines, rows, ragged, isLast: filled.isLast && end === filled.length };
      }
      if (scan.unclosed >= 0) return this.badLine(await fillWindow(scanner, source, position, length), line);
      if (filled.isLast) return { ...scan, isLast: true };
      if (length === MAX_WINDOW - 1) throw fileError(source, LINE_TOO_LONG, '', line);
    }
  }

  /** The first line from which the text reads as whole rows. Inside quoted text it may be wrong, which the spans' ends show. */
  async guessRowStart(from: number): Promise<number> {
    const bytes = await readBytes(this.source, from - 1, 2 ** 16);
    let best = { start: from, faults: Infinity };
    for (let at = 0, tried = 0; at + 1 < bytes.length && tried < GUESSES && best.faults > 0; at++) {
      if (bytes[at] !== LF && (bytes[at] !== CR || bytes[at + 1] === LF)) continue;
      tried++;
      this.scanner.text.set(bytes.subarray(at + 1));
      const { unclosed, ragged } = this.cut(bytes.length - at - 1);
      if (unclosed < 0 && ragged < best.faults) best = { start: from + at, faults: ragged };
    }
    return best.start;
  }

  /** Scans the first bytes again. What lies after them is lost. */
  private cut(length: number, endsRow = false): Scan {
    // A CR at the end of the text would not count as a line break.
    if (endsRow) this.scanner.text[length - 1] = LF;
    return this.judge.scanAs(this.judge.layout.quoting, length, false);
  }

  private endOfFirstRow(length: number): number {
    const { scanner, judge } = this;
    scanner.text[length - 1] = LF;
    scanner.findCells(length, judge.layout.separator, judge.layout.quoting);
    let cell = 0;
    while (!scanner.endsRow(cell)) cell++;
    return scanner.startOf(cell + 1);
  }

  /** Only the line is passed over, so the quote takes no rows with it. */
  private badLine({ length, isLast }: { length: number; isLast: boolean }, line: number): Window {
    const { text } = this.scanner;
    const end = text.subarray(0, length).findIndex(isBreak) + 1;
    if (end === 0) throw fileError(this.source, LINE_TOO_LONG, '', line);
    if (!this.hints.skipBadRows) throw fileError(this.source, UNCLOSED_QUOTE, say`${CLOSE_THE_QUOTE} ${OR_SKIP}`, line);
    const bytes = end + +(text[end - 1] === CR && text[end] === LF);
    return { bytes, lines: 1, rows: 0, ragged: 0, isLast: isLast && bytes === length, isBadLine: true };
  }

  private twoReadings(scan: Scan, rival: Quoting, firstLine: number): AciertoError {
    const { scanner, judge } = this;
    const { separator, quoting } = judge.layout;
    // The two part ways at the first cell that spans lines.
    const { cells } = scanner.findCells(scan.bytes, separator, scan.hasQuotedBreaks ? quoting : rival);
    const linesBefore = (cell: number): number => scanner.linesBefore(scanner.startOf(cell));
    let cell = 0;
    while (cell < cells && linesBefore(cell + 1) - linesBefore(cell) === +scanner.endsRow(cell)) cell++;
    const ways = [rival, quoting].map((way) => say` If ${MEANINGS[way]}, set ${option('quote', way)}.`);
    return new AciertoError(
      'ambiguous-file',
      'a quote here may open a cell of several lines, but each of those lines is also a whole row.',
      say`Say which.${ways}`,
      { location: { file: this.source.name, line: firstLine + linesBefore(cell) } },
    );
  }
}
