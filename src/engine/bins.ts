// The bins of ranking in fixed memory. They follow the float's exponent, 1,024 an octave: of 1 - p from 0.5 to 1, and of
// the magnitude elsewhere. A magnitude's code is its exponent and first ten bits, and a bin's number rises with the score.

const float = /* @__PURE__ */ new Float64Array(1);
const words = /* @__PURE__ */ new Int32Array(float.buffer);

function floorCode(magnitude: number): number {
  float[0] = magnitude;
  return words[1] >> 10;
}

const ceilingCode = (magnitude: number): number => floorCode(magnitude) + +(((words[1] & 1023) | words[0]) !== 0);

function edgeOf(code: number): number {
  words[0] = 0;
  words[1] = code << 10;
  return float[0];
}

/** The code of 0.5, and room for the 53 octaves of 1 - p. */
const HALF = 1022 << 10;
const NEAR_ONE = 53 << 10;
/** The bin of 1. Counted down from there, probabilities have small keys, which index a table directly. */
export const TOP_BIN = (1023 << 10) + NEAR_ONE;

export function binOf(score: number): number {
  if (score < 0) return -ceilingCode(-score);
  if (score < 0.5) return floorCode(score + 0);
  return score < 1 ? 2 * HALF - ceilingCode(1 - score) : floorCode(score) + NEAR_ONE;
}

export function lowerEdge(bin: number): number {
  if (bin < 0) return -edgeOf(-bin);
  if (bin < HALF) return edgeOf(bin);
  return bin < HALF + NEAR_ONE ? 1 - edgeOf(2 * HALF - bin) : edgeOf(bin - NEAR_ONE);
}
