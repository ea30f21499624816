// A cell's bytes as text.

import type { Scanner } from '../../engine/wasm/scanner.js';
import type { Source } from '../source.js';

const strict = new TextDecoder('utf-8', { fatal: true });
const lenient = new TextDecoder();

export const lenientText = (bytes: Uint8Array): string => lenient.decode(bytes);

/** Undefined if the bytes are not UTF-8. */
export function strictText(bytes: Uint8Array): string | undefined {
  try {
    return strict.decode(bytes);
  } catch {
    return undefined;
  }
}

export const NOT_UTF8 = 'is not UTF-8 text. Name the encoding with `encoding`, such as windows-1252.';

/** Without the white space and quotes around it. Text after the closing quote leaves the quotes as they are. */
function unquoted(cell: string): string {
  const text = cell.trim();
  const inner = text.length >= 2 && text[0] === '"' && text.at(-1) === '"' ? text.slice(1, -1) : undefined;
  return inner === undefined || inner.replaceAll('""', '').includes('"')
    ? text
    : inner.replaceAll('""', '"').replaceAll('\r\n', '\n');
}

/** For a cell whose value is used. Undefined if it is not UTF-8. */
export function decodeCell(bytes: Uint8Array): string | undefined {
  const text = strictText(bytes);
  return text && unquoted(text);
}

/** For a cell that is only looked at, and may be in any state. */
export const glanceAt = (bytes: Uint8Array): string => unquoted(lenientText(bytes)).trim();

/** A header's cell as a column's name. NumPy starts its header with `# `. */
export const nameOf = (cell: string, column: number): string =>
  (column === 0 ? cell.replace(/^#\s+/, '') : cell).normalize('NFC');

export const LF = 10;
export const CR = 13;

/** With its list of cell ends, a window of this size stays in the second-level cache. */
export const SCAN_WINDOW = 2 ** 18;

/** Fills the window from a position, and gives the last line of the file a line break. */
export async function fillWindow(
  scanner: Scanner,
  source: Source,
  position: number,
  size: number,
): Promise<{ length: number; isLast: boolean }> {
  const read = await source.read(scanner.text.subarray(0, size), position);
  if (read === size) return { length: read, isLast: false };
  const needsBreak = read > 0 && scanner.text[read - 1] !== LF;
  if (needsBreak) scanner.text[read] = LF;
  return { length: read + +needsBreak, isLast: true };
}
