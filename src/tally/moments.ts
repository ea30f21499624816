/** The sums over rows that give the mean of a value x and its variance: `wxx` is Σwx², and so on. */
export interface Moments {
  w: number;
  ww: number;
  wx: number;
  wxx: number;
  wwx: number;
  wwxx: number;
}

/** A value takes this many places in a vector of sums, which the engine's `addMoments` fills. */
export const MOMENT_PLACES = 4;

export function momentsAt(sums: Float64Array, place: number, w: number, ww: number): Moments {
  return { w, ww, wx: sums[place], wxx: sums[place + 1], wwx: sums[place + 2], wwxx: sums[place + 3] };
}
