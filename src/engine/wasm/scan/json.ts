import type { Scanner } from './scanner.js';

/** Goes through lines of JSON that fit a template. Each then has `2 * values` cells, of which the even ones are its wanted values. */
export function matchLines(
  scanner: Scanner,
  length: number,
  template: Uint8Array,
  values: number,
): { lines: number; bytes: number } {
  const { kernels, at } = scanner;
  new Uint8Array(scanner.buffer).set(template, at.json);
  scanner.width = 2 * values;
  const lines = kernels.matchLines(at.text, length, at.json, at.ends);
  return { lines, bytes: kernels.matchedEnd.value - at.text };
}
