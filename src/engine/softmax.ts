// The exponential of a softmax. Rows are ranked by what it gives, so both engines take the same steps, to the last bit.
// With x = (k + r)·ln 2/256 for a whole k:   e^x = 2^(k/256) · (1 + s + s²/2 + s³/6 + s⁴/24),   where s = r·ln 2/256.

const STEP = Math.LN2 / 256;
/** e^-300 adds nothing to a sum that holds a 1, and its square is still a normal number. */
const LEAST = -300;
/** Adding and subtracting it rounds to a whole number. */
const ROUNDER = 1.5 * 2 ** 52;

let roots: Float64Array | undefined;
let halvings: Float64Array | undefined;

/** 2^(j/256) */
export function rootsOfTwo(): Float64Array {
  roots ??= new Float64Array(256).map((_, j) => 2 ** (j / 256));
  return roots;
}

/** e^x for x up to 0. */
export function decay(x: number): number {
  halvings ??= new Float64Array(512).map((_, times) => 2 ** -times);
  const steps = Math.max(x, LEAST) * (256 / Math.LN2);
  const k = steps + ROUNDER - ROUNDER;
  const r = steps - k;
  const middle = (STEP * STEP) / 2 + r * ((STEP * STEP * STEP) / 6);
  const series = 1 + r * STEP + r * r * (middle + r * r * ((STEP * STEP * STEP * STEP) / 24));
  return rootsOfTwo()[k & 255] * halvings[0 - (k >> 8)] * series;
}
