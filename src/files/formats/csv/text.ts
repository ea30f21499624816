// A cell's bytes as text.

import type { Quoting } from '../../../engine/wasm/scan/scanner.js';
import { lenientText, strictText } from '../../io/utf8.js';

/**
 * Without the white space and quotes around it. Text after the closing quote leaves the quotes as they are.
 * Unless `quoting` is given, a cell that is whole only with `\"` is read so, and thus a cell's bytes alone give its text.
 */
export function unquoted(cell: string, quoting?: Quoting): string {
  const text = cell.trim();
  if (quoting === 'none' || text.length < 2 || text[0] !== '"' || text.at(-1) !== '"') return text;
  const inner = text.slice(1, -1).replaceAll('\r\n', '\n');
  const isEscaped = quoting ? quoting === 'backslash' : inner.replaceAll('""', '').includes('"');
  const escapes = isEscaped ? /\\["\\]|""/g : /""/g;
  return inner.replace(escapes, '').includes('"') ? text : inner.replace(escapes, (pair) => pair[1]);
}

/** For a cell whose value is used. Undefined if it is not UTF-8. */
export function decodeCell(bytes: Uint8Array, quoting?: Quoting): string | undefined {
  const text = strictText(bytes);
  return text && unquoted(text, quoting);
}

/** For a cell that is only looked at, and may be in any state. */
export const glanceAt = (bytes: Uint8Array, quoting?: Quoting): string => unquoted(lenientText(bytes), quoting).trim();

/** A header's cell as a column's name. NumPy starts its header with `# `. */
export const nameOf = (cell: string, column: number): string =>
  (column === 0 ? cell.replace(/^#\s+/, '') : cell).normalize('NFC');
