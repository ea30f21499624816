// How quotes are written. The way that served so far reads each window; where it leaves a doubt, the others are tried.

import { MAX_WINDOW, type Quoting, type Scanner, type Structure } from '../../../engine/wasm/scan/scanner.js';
import { type CsvHints, pairsByOrder } from './hints.js';

/** What it takes to cut text into rows. */
export interface Layout {
  separator: string;
  width: number;
  quoting: Quoting;
  /** Whether some row has shown that quotes cannot be ordinary characters. */
  needsQuotes?: boolean;
}

/** Some text cut into rows, by one way of quoting. */
export interface Scan extends Omit<Structure, 'cells' | 'strayQuote'> {
  rows: number;
  ragged: number;
  /** An offset within the row of the first quote that is not closed, or -1. */
  unclosed: number;
  /** Another way that fits as well, and gives other rows. */
  rival?: Quoting;
}

const GUESSES = { backslash: 'quotes escaped by a backslash', none: 'quotes read as ordinary characters' };

const [QUOTE, LINE_FEED] = [34, 10];

const faultsOf = ({ ragged, unclosed }: Scan): number => ragged + +(unclosed >= 0);

export class QuoteJudge {
  readonly layout: Layout;
  readonly guesses: string[] = [];

  constructor(
    private readonly scanner: Scanner,
    layout: Layout,
    private readonly hints: CsvHints,
  ) {
    this.layout = { ...layout };
  }

  /** Cuts the scanner's text into rows, by the way of quoting that fits it best. */
  scan(length: number, isLast: boolean): Scan {
    const { layout, scanner } = this;
    const scanAs = (quoting: Quoting): Scan => this.scanAs(quoting, length, isLast);
    let scan = scanAs(layout.quoting);
    if (this.hints.quote || layout.quoting === 'none') return scan;
    const weighsEscapes = (faultsOf(scan) > 0 || scan.hasOddQuotes) && scanner.hasEscapedQuote(length);
    if (weighsEscapes) scan = this.weighEscapes(scan, scanAs);
    const weighsNone = !layout.needsQuotes && (faultsOf(scan) > 0 || scan.hasQuotedBreaks);
    if (weighsNone) scan = this.weighNone(scan, scanAs('none'));
    return weighsEscapes || weighsNone ? { ...scanAs(layout.quoting), rival: scan.rival } : scan;
  }

  scanAs(quoting: Quoting, length: number, isLast: boolean): Scan {
    const { scanner, layout } = this;
    const { strayQuote, endsInQuotes, bytes, lines, hasQuotedBreaks, hasOddQuotes } = scanner.findCells(
      length,
      layout.separator,
      quoting,
    );
    const staysOpen = endsInQuotes && (isLast || (bytes === 0 && length >= MAX_WINDOW - 1));
    const unclosed = strayQuote >= 0 ? strayQuote : staysOpen ? bytes : -1;
    const { rows, ragged } = scanner.findRows(layout.width, pairsByOrder(this.hints));
    return { bytes, lines, endsInQuotes, hasQuotedBreaks, hasOddQuotes, rows, ragged, unclosed };
  }

  /** `\"` is a quote in Spark's and R's files, and the end of a path in others. */
  private weighEscapes(scan: Scan, scanAs: (quoting: Quoting) => Scan): Scan {
    const quoting = this.layout.quoting === 'double' ? 'backslash' : 'double';
    const other = scanAs(quoting);
    // The lesser fault wins: a quote left open is worse than one out of place, and that than any number of ragged rows.
    const [cost, otherCost] = [scan, other].map(
      ({ unclosed, ragged, hasOddQuotes }) => (2 * +(unclosed >= 0) + +hasOddQuotes) * MAX_WINDOW + ragged,
    );
    if (otherCost < cost) {
      this.adopt(quoting);
      return other;
    }
    const areRivals =
      otherCost === cost && faultsOf(other) === 0 && other.bytes === scan.bytes && other.rows !== scan.rows;
    return areRivals ? { ...scan, rival: quoting } : scan;
  }

  /** A corpus may have `"` as a token. Between tabs or spaces that is so usual that it needs no asking, if it alone fits. */
  private weighNone(scan: Scan, none: Scan): Scan {
    const { layout } = this;
    // Quoted prose falls apart into ragged lines. Rows that two stray quotes swallowed are mostly whole.
    if (none.ragged - scan.ragged > Math.max(0, none.rows - scan.rows) / 4) layout.needsQuotes = true;
    const isCutShort = scan.endsInQuotes && none.lines <= scan.lines + 1;
    if (layout.needsQuotes || none.rows <= scan.rows || isCutShort) return scan;
    const isCorpus = '\t '.includes(layout.separator);
    if (faultsOf(scan) > none.ragged && isCorpus) {
      this.adopt('none');
      return none;
    }
    if (scan.unclosed >= 0 || !scan.hasQuotedBreaks) return scan;
    if (isCorpus || this.opensWithToken(scan.bytes)) return { ...scan, rival: 'none' };
    layout.needsQuotes = true;
    return scan;
  }

  /** Whether some quote that would open a cell of several lines could be a whole cell itself. */
  private opensWithToken(length: number): boolean {
    const text = this.scanner.text.subarray(0, length);
    for (let open = text.indexOf(QUOTE); open >= 0; ) {
      const close = text.indexOf(QUOTE, open + 1);
      if (close < 0) break;
      const isWholeCell = `${this.layout.separator}\r\n`.includes(String.fromCharCode(text[open + 1]));
      if (isWholeCell && text[open - 1] !== QUOTE && text.subarray(open, close).includes(LINE_FEED)) return true;
      open = text.indexOf(QUOTE, close + 1);
    }
    return false;
  }

  private adopt(quoting: Quoting): void {
    this.layout.quoting = quoting;
    if (quoting !== 'double' && !this.guesses.includes(GUESSES[quoting])) this.guesses.push(GUESSES[quoting]);
  }
}
