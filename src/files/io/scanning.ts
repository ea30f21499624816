// Feeding lines of text to the scanner.

import type { Scanner } from '../../engine/wasm/scan/scanner.js';
import type { Source } from './source.js';

export { SCAN_WINDOW } from '../../engine/wasm/scan/scanner.js';

export const LF = 10;
export const CR = 13;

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
