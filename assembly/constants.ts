// V8 moves what a loop does not change out of it only if the loop always reaches that code, so hot loops are `do` loops.
// Elsewhere it rebuilds a vector literal at each use, which costs more than the arithmetic on it, and more than this load.

/** One float64 from `memory.data`, in both lanes. */
// @ts-ignore: decorator
@inline
export function constant(table: usize, index: usize = 0): v128 {
  return v128.load64_splat(table + index * 8);
}

export const ONE = memory.data<f64>([1]);
/** 1.5 * 2^52: adding it leaves an integer in the low bits. */
export const ROUNDER = memory.data<f64>([6755399441055744]);

/** Every module exports this, which tells it from a foreign one. */
export const ACIERTO = 1;
