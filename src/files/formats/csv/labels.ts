// The distinct label cells of one file.

import type { Quoting, Scanner } from '../../../engine/wasm/scan/scanner.js';
import type { NonData } from './non-data.js';
import { decodeCell } from './text.js';

/** Bytes that are not UTF-8; or text that is empty or spells a column's name, so that its row may be no data. */
type Flaw = 'undecoded' | 'suspect';

export class LabelTexts {
  /** The text of each code. It only grows. */
  readonly texts: string[] = [];
  /** True at the codes that have the flaw. */
  private readonly flaws: Record<Flaw, boolean[]> = { undecoded: [], suspect: [] };

  constructor(
    private readonly scanner: Scanner,
    private readonly nonData: NonData,
    private readonly quoting: Quoting | undefined,
  ) {}

  /** Decodes the cells that the scanner has newly met. */
  learn(): void {
    const { scanner, texts, flaws } = this;
    for (let code = texts.length; code < scanner.textCount; code++) {
      const text = decodeCell(scanner.bytesOfText(code), this.quoting);
      texts.push(text ?? '');
      const flagged = text === undefined ? flaws.undecoded : this.nonData.isSuspect(text) ? flaws.suspect : undefined;
      while (flagged && flagged.length <= code) flagged.push(flagged.length === code);
    }
  }

  has(flaw: Flaw, code: number): boolean {
    return this.flaws[flaw][code] === true;
  }

  rowsWith(flaw: Flaw, codes: ArrayLike<number>): number[] {
    const [flags, rows] = [this.flaws[flaw], [] as number[]];
    if (flags.length === 0) return rows;
    for (let row = 0; row < codes.length; row++) if (codes[row] < flags.length && flags[codes[row]]) rows.push(row);
    return rows;
  }
}
