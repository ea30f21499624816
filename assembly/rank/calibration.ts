// Calibration bins: equal in width and closed on the right, the first also holding 0.

import { constant, ONE, ROUNDER } from '../constants';
import { addTo, loadPair } from '../count/floats';

function binRowsOf<F>(confidences: usize, cameTrue: usize, weights: usize, rows: usize, bins: u32, table: usize): void {
  const scale = f64x2.splat(<f64>bins),
    zero = i32x4.splat(0);
  // The two rows of a pair sum into tables of their own, so that a crowded bin is not one long chain.
  const second = table + ((<usize>bins) << 5);
  for (let row: usize = 0; row < rows; row += 2, confidences += 2 * sizeof<F>()) {
    const p = f64x2.pmin(f64x2.pmax(loadPair<F>(confidences), zero), constant(ONE));
    // The nearest edge is k/bins, and the bin is k - 1 if p lies at or below it.
    const rounded = f64x2.add(f64x2.mul(p, scale), constant(ROUNDER));
    const edge = f64x2.div(f64x2.sub(rounded, constant(ROUNDER)), scale);
    const bin = i32x4.max_s(i64x2.add(rounded, f64x2.le(p, edge)), zero);
    const w = weights ? v128.load(weights + row * 8) : constant(ONE),
      wp = f64x2.mul(w, p);
    addTo(
      table + ((<usize>i32x4.extract_lane(bin, 0)) << 5) + ((<usize>load<u8>(cameTrue + row)) << 4),
      v128.shuffle<f64>(w, wp, 0, 2),
    );
    if (row + 1 == rows) break;
    addTo(
      second + ((<usize>i32x4.extract_lane(bin, 2)) << 5) + ((<usize>load<u8>(cameTrue + row, 1)) << 4),
      v128.shuffle<f64>(w, wp, 1, 3),
    );
  }
}

/**
 * Adds to `sums`, for each bin, three float64: Σw, Σw·confidence and Σw of the rows that came true.
 * `weights` is 0 if there are none. `table` has 64 bytes a bin, at zero before and after.
 */
export function binRows(
  size: i32,
  confidences: usize,
  cameTrue: usize,
  weights: usize,
  rows: usize,
  bins: u32,
  table: usize,
  sums: usize,
): void {
  if (size == 4) binRowsOf<f32>(confidences, cameTrue, weights, rows, bins, table);
  else binRowsOf<f64>(confidences, cameTrue, weights, rows, bins, table);
  for (
    let cell = table, second = table + ((<usize>bins) << 5);
    cell < table + ((<usize>bins) << 5);
    cell += 32, second += 32, sums += 24
  ) {
    const held = f64x2.add(v128.load(cell, 16), v128.load(second, 16));
    addTo(sums, f64x2.add(f64x2.add(v128.load(cell), v128.load(second)), held));
    store<f64>(sums, load<f64>(sums, 16) + f64x2.extract_lane(held, 0), 16);
  }
  memory.fill(table, 0, (<usize>bins) << 6);
}
