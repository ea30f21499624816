import type { FloatArray } from '../engine/arrays.js';

/** The sums over rows that give the mean of a value x and its variance: `wxx` is Σwx², and so on. */
export interface Moments {
  w: number;
  ww: number;
  wx: number;
  wxx: number;
  wwx: number;
  wwxx: number;
}

/** A value takes this many places in a vector of sums: Σwx, Σwx², Σw²x and Σw²x². */
export const MOMENT_PLACES = 4;

export function momentsAt(sums: Float64Array, place: number, w: number, ww: number): Moments {
  return { w, ww, wx: sums[place], wxx: sums[place + 1], wwx: sums[place + 2], wwxx: sums[place + 3] };
}

/** Adds the first `count` values. Only intervals need `all` four sums. */
export function addMoments(
  sums: Float64Array,
  place: number,
  values: Float64Array,
  count: number,
  weights: FloatArray | undefined,
  all: boolean,
): void {
  if (!all || !weights) {
    let sum = 0;
    let square = 0;
    for (let at = 0; at < count; at++) {
      const weighted = weights ? weights[at] * values[at] : values[at];
      sum += weighted;
      square += weighted * weighted;
    }
    sums[place] += sum;
    if (!all) return;
    sums[place + 1] += square;
    sums[place + 2] += sum;
    sums[place + 3] += square;
    return;
  }
  let wx = 0;
  let wxx = 0;
  let wwx = 0;
  let wwxx = 0;
  for (let at = 0; at < count; at++) {
    const weight = weights[at];
    const weighted = weight * values[at];
    wx += weighted;
    wxx += weighted * values[at];
    wwx += weighted * weight;
    wwxx += weighted * weighted;
  }
  sums[place] += wx;
  sums[place + 1] += wxx;
  sums[place + 2] += wwx;
  sums[place + 3] += wwxx;
}
