// Lane arithmetic on float32 and float64 that several kernels share.

import { constant, ONE, ROUNDER } from '../constants';

/** Two values as float64 lanes. */
// @ts-ignore: decorator
@inline
export function loadPair<F>(at: usize): v128 {
  return sizeof<F>() == 4 ? f64x2.promote_low_f32x4(v128.load64_zero(at)) : v128.load(at);
}

/** Adds to two float64 in memory. */
// @ts-ignore: decorator
@inline
export function addTo(at: usize, sums: v128): void {
  v128.store(at, f64x2.add(v128.load(at), sums));
}

// @ts-ignore: decorator
@inline
export function sumPair(lanes: v128): f64 {
  return f64x2.extract_lane(lanes, 0) + f64x2.extract_lane(lanes, 1);
}

/** The greatest lane, in every lane. */
// @ts-ignore: decorator
@inline
export function greatestLane<F>(lanes: v128): v128 {
  const halves = v128.pmax<F>(lanes, v128.shuffle<i32>(lanes, lanes, 2, 3, 0, 1));
  return sizeof<F>() == 8 ? halves : v128.pmax<F>(halves, v128.shuffle<i32>(halves, halves, 1, 0, 3, 2));
}

function floatExtentOf<F>(values: usize, count: usize, result: usize): void {
  let least = v128.load(values),
    greatest = least;
  let unordered = i32x4.splat(0);
  for (const end = values + count * sizeof<F>(); values < end; values += 64) {
    const a = v128.load(values),
      b = v128.load(values, 16),
      c = v128.load(values, 32),
      d = v128.load(values, 48);
    least = v128.pmin<F>(least, v128.pmin<F>(v128.pmin<F>(a, b), v128.pmin<F>(c, d)));
    greatest = v128.pmax<F>(greatest, v128.pmax<F>(v128.pmax<F>(a, b), v128.pmax<F>(c, d)));
    unordered = v128.or(
      unordered,
      v128.or(v128.or(v128.ne<F>(a, a), v128.ne<F>(b, b)), v128.or(v128.ne<F>(c, c), v128.ne<F>(d, d))),
    );
  }
  const poison = v128.any_true(unordered) ? NaN : 0;
  store<f64>(result, poison - <f64>v128.extract_lane<F>(greatestLane<F>(v128.neg<F>(least)), 0));
  store<f64>(result, poison + <f64>v128.extract_lane<F>(greatestLane<F>(greatest), 0), 8);
}

/** The least and greatest of some padded floats, as two float64 at `result`: both NaN if any value is. */
export function floatExtent(size: i32, values: usize, count: usize, result: usize): void {
  if (size == 4) floatExtentOf<f32>(values, count, result);
  else floatExtentOf<f64>(values, count, result);
}

/** Padded float32 to float64. */
export function widen(values: usize, count: usize, out: usize): void {
  for (const end = values + count * 4; values < end; values += 8, out += 16) v128.store(out, loadPair<f32>(values));
}

// @ts-ignore: decorator
@inline
function horner(sum: v128, x: v128, series: usize, term: usize): v128 {
  return f64x2.add(f64x2.mul(sum, x), constant(series, term));
}

const LOG_SERIES = memory.data<f64>([2, 2.0 / 3, 2.0 / 5, 2.0 / 7, 2.0 / 9, 2.0 / 11, 2.0 / 13, 2.0 / 15, 2.0 / 17]);
/** The bits of 1 less the bits of √½. */
const TO_OCTAVE = memory.data<u64>([0x3ff0000000000000 - 0x3fe6a09e667f3bcd]);
const BIASED_ROUNDER = memory.data<f64>([6755399441055744.0 + 1023]);
/** ln 2 whole, and in two parts, the first short enough for its product with an exponent to be exact. */
const LN2 = memory.data<f64>([0.6931471805599453, 0.6931471803691238, 1.9082149292705877e-10]);

/** ln x for normal positive x. With x = 2^e * m, m in [√½, √2) and s = (m-1)/(m+1): ln m = 2(s + s³/3 + s⁵/5 + ...). */
// @ts-ignore: decorator
@inline
export function log(x: v128): v128 {
  const one = constant(ONE);
  const biased = i64x2.shr_u(i64x2.add(x, constant(TO_OCTAVE)), 52);
  const m = i64x2.add(i64x2.sub(x, i64x2.shl(biased, 52)), one);
  const e = f64x2.sub(v128.or(biased, constant(ROUNDER)), constant(BIASED_ROUNDER));
  const s = f64x2.div(f64x2.sub(m, one), f64x2.add(m, one));
  const z = f64x2.mul(s, s),
    zz = f64x2.mul(z, z);
  const even = horner(
    horner(horner(horner(constant(LOG_SERIES, 8), zz, LOG_SERIES, 6), zz, LOG_SERIES, 4), zz, LOG_SERIES, 2),
    zz,
    LOG_SERIES,
    0,
  );
  const odd = horner(horner(horner(constant(LOG_SERIES, 7), zz, LOG_SERIES, 5), zz, LOG_SERIES, 3), zz, LOG_SERIES, 1);
  return f64x2.add(f64x2.mul(e, constant(LN2)), f64x2.mul(s, f64x2.add(even, f64x2.mul(z, odd))));
}

const EXP_SERIES = memory.data<f64>([
  1,
  1,
  1.0 / 2,
  1.0 / 6,
  1.0 / 24,
  1.0 / 120,
  1.0 / 720,
  1.0 / 5040,
  1.0 / 40320,
  1.0 / 362880,
  1.0 / 3628800,
  1.0 / 39916800,
  1.0 / 479001600,
]);
const EXP_LIMITS = memory.data<f64>([-700, 700]);
const LOG2_E = memory.data<f64>([1.4426950408889634]);

/** e^x, with x held to ±700. With x = k ln 2 + r: e^x = 2^k * (1 + r + r²/2! + ... + r¹²/12!). */
// @ts-ignore: decorator
@inline
export function exp(x: v128): v128 {
  x = f64x2.pmin(f64x2.pmax(x, constant(EXP_LIMITS, 0)), constant(EXP_LIMITS, 1));
  const rounded = f64x2.add(f64x2.mul(x, constant(LOG2_E)), constant(ROUNDER));
  const k = f64x2.sub(rounded, constant(ROUNDER));
  const r = f64x2.sub(f64x2.sub(x, f64x2.mul(k, constant(LN2, 1))), f64x2.mul(k, constant(LN2, 2)));
  const rr = f64x2.mul(r, r);
  let even = horner(horner(horner(constant(EXP_SERIES, 12), rr, EXP_SERIES, 10), rr, EXP_SERIES, 8), rr, EXP_SERIES, 6);
  even = horner(horner(horner(even, rr, EXP_SERIES, 4), rr, EXP_SERIES, 2), rr, EXP_SERIES, 0);
  let odd = horner(horner(horner(constant(EXP_SERIES, 11), rr, EXP_SERIES, 9), rr, EXP_SERIES, 7), rr, EXP_SERIES, 5);
  odd = horner(horner(odd, rr, EXP_SERIES, 3), rr, EXP_SERIES, 1);
  return i64x2.add(f64x2.add(even, f64x2.mul(r, odd)), i64x2.shl(rounded, 52));
}
