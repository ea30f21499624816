// A cell's bytes as text.

import { lenientText, strictText } from '../../io/utf8.js';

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
