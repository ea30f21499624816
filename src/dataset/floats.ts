// The three precisions that scores come in.

import type { Column } from './column.js';
import { flatColumn } from './column.js';

export type FloatType = 'float16' | 'float32' | 'float64';

/** What scores of two types meet a threshold as. Float32's rounding is too fine to matter to the float64 scores beside it. */
export const mixedType = (a: FloatType, b: FloatType): FloatType => (a === b ? a : 'float32');

/** A half is   [ sign | 5 bits of exponent | 10 of fraction ] */
function halfOf(bits: number): number {
  const [exponent, fraction] = [(bits >> 10) & 31, bits & 1023];
  const finite = (exponent ? 1024 + fraction : 2 * fraction) * 2 ** (exponent - 25);
  return (bits >> 15 ? -1 : 1) * (exponent < 31 ? finite : fraction ? Number.NaN : Infinity);
}

let halves: Float32Array | undefined;

/** Float16 bit patterns as a column of their values. */
export function columnOfHalves(bits: Uint16Array): Column {
  halves ??= new Float32Array(2 ** 16).map((_, pattern) => halfOf(pattern));
  const [table, values] = [halves, new Float32Array(bits.length)];
  for (let at = 0; at < bits.length; at++) values[at] = table[bits[at]];
  return { ...flatColumn(values), type: 'float16' };
}

function roundToHalf(value: number): number {
  if (!(Math.abs(value) < 65520)) return value * Infinity;
  // Adding a number whose last digit is the half's last digit makes float64 do the rounding, ties to even.
  const shift = 1.5 * 2 ** (Math.max(Math.floor(Math.log2(Math.abs(value))), -14) + 42);
  return value + shift - shift;
}

/** Where to cut scores of this type for a threshold. A score that was written as the threshold passes it, however it was rounded. */
export function cutFor(threshold: number, type: FloatType): number {
  if (type === 'float64') return threshold;
  return Math.min(threshold, type === 'float32' ? Math.fround(threshold) : roundToHalf(threshold));
}
