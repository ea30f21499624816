// Working out from the top of a text file how it is laid out. The reader then holds every row to it.

import { MAX_WINDOW, type Scanner } from '../../../engine/wasm/scan/scanner.js';
import { AciertoError } from '../../../errors/error.js';
import { option, say } from '../../../errors/wording.js';
import { fillWindow } from '../../io/scanning.js';
import { fileError, type Source } from '../../io/source.js';
import { LINE_TOO_LONG } from '../../table.js';
import { findHeader, type Header } from './header.js';
import type { CsvHints } from './hints.js';
import { type Layout, QuoteJudge } from './quoting.js';
import { findSeparator, isNumber, type Reading } from './separator.js';
import { CLOSE_THE_QUOTE, UNCLOSED_QUOTE } from './windows.js';

export interface Dialect extends Header, Layout {}

const BOM = [0xef, 0xbb, 0xbf];

/** Commas and tabs go without saying. */
const UNUSUAL_SEPARATORS: Record<string, string> = { ';': 'semicolons', '|': 'bars', ' ': 'spaces' };

export async function findDialect(scanner: Scanner, source: Source, hints: CsvHints): Promise<Dialect> {
  for (let size = 2 ** 15; ; size = Math.min(size * 8, MAX_WINDOW - 1)) {
    const { length: read, isLast } = await fillWindow(scanner, source, 0, size);
    const skipped = BOM.every((byte, at) => at < read && scanner.text[at] === byte) ? BOM.length : 0;
    scanner.text.copyWithin(0, skipped, read);
    const length = read - skipped;
    const first = findSeparator(scanner, length, hints, hints.quote);
    if (first.lines.length < 4 && !isLast && size < MAX_WINDOW - 1) continue;
    if (first.lines.length === 0) throw whyNoLines(scanner, source, length, isLast);

    // The rows show how quotes are written, and with that the lines may fall differently.
    const { separator, width } = first;
    const judge = new QuoteJudge(scanner, { separator, width, quoting: hints.quote ?? 'double' }, hints);
    judge.scan(length, isLast);
    const { quoting } = judge.layout;
    const reading = quoting === (hints.quote ?? 'double') ? first : findSeparator(scanner, length, hints, quoting);
    if (!hints.separator) checkFirstWords(source, reading, hints);
    const header = findHeader(source, reading, hints);
    const split = !hints.separator && UNUSUAL_SEPARATORS[reading.separator];
    return {
      ...judge.layout,
      ...header,
      separator: reading.separator,
      width: header.columns.length,
      position: header.position + skipped,
      guesses: [...(split ? [`cells split by ${split}`] : []), ...header.guesses, ...judge.guesses],
    };
  }
}

function whyNoLines(scanner: Scanner, source: Source, length: number, isLast: boolean): AciertoError {
  if (scanner.findCells(length, ',', 'double').endsInQuotes)
    return fileError(source, UNCLOSED_QUOTE, CLOSE_THE_QUOTE, 1);
  return isLast
    ? fileError(source, 'the file is empty.', 'Check that the program that wrote it finished.')
    : fileError(source, LINE_TOO_LONG, '', 1);
}

/** Column 1 of lines such as `New York` may be the first word, or the whole label. */
function checkFirstWords(source: Source, { separator, lines }: Reading, { isOneRole, names }: CsvHints): void {
  const isWords = separator === ' ' && !lines.some(({ cells }) => cells.every(isNumber) || /^__label__/.test(cells[0]));
  if (!isOneRole || !isWords || names.length === 0 || !names.every((name) => /^#?1$/.test(name))) return;
  throw new AciertoError(
    'ambiguous-file',
    'column 1 may be the first word of each line, or the whole line.',
    say`For the word, set ${option('separator', 'space')}; for the line, set ${option('separator', 'tab')}.`,
    { location: { file: source.name } },
  );
}
