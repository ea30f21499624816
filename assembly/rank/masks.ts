// A multilabel truth byte above 1 masks its cell. Its score is made NaN, which every comparison passes over.

// @ts-ignore: decorator
@inline
function areMasked(truth: usize): v128 {
  return i8x16.gt_u(v128.load(truth), i8x16.splat(1));
}

/** A float with every bit set is NaN. */
// @ts-ignore: decorator
@inline
function maskFour<F>(scores: usize, lanes: v128): void {
  if (sizeof<F>() == 4) {
    v128.store(scores, v128.or(v128.load(scores), lanes));
    return;
  }
  v128.store(scores, v128.or(v128.load(scores), i64x2.extend_low_i32x4_s(lanes)));
  v128.store(scores, v128.or(v128.load(scores, 16), i64x2.extend_high_i32x4_s(lanes)), 16);
}

export function maskScoresOf<F>(scores: usize, truth: usize, count: usize): void {
  const end = truth + count;
  v128.store(end, i8x16.splat(0));
  do {
    const masked = areMasked(truth);
    const low = i16x8.extend_low_i8x16_s(masked),
      high = i16x8.extend_high_i8x16_s(masked);
    maskFour<F>(scores, i32x4.extend_low_i16x8_s(low));
    maskFour<F>(scores + 4 * sizeof<F>(), i32x4.extend_high_i16x8_s(low));
    maskFour<F>(scores + 8 * sizeof<F>(), i32x4.extend_low_i16x8_s(high));
    maskFour<F>(scores + 12 * sizeof<F>(), i32x4.extend_high_i16x8_s(high));
    scores += 16 * sizeof<F>();
  } while ((truth += 16) < end);
}

/** It clears the 16 bytes after the truth, and reads up to 15 scores more. */
export function maskScores(size: i32, scores: usize, truth: usize, count: usize): void {
  if (size == 4) maskScoresOf<f32>(scores, truth, count);
  else maskScoresOf<f64>(scores, truth, count);
}

export function hasMasked(truth: usize, count: usize): bool {
  const end = truth + count;
  v128.store(end, i8x16.splat(0));
  let masked = i8x16.splat(0);
  do masked = v128.or(masked, areMasked(truth));
  while ((truth += 16) < end);
  return v128.any_true(masked);
}

export function countMasked(truth: usize, count: usize): usize {
  let masked: usize = 0;
  for (let at: usize = 0; at < count; at += 16)
    masked += popcnt(i8x16.bitmask(areMasked(truth + at)) & ((1 << i32(min(16, count - at))) - 1));
  return masked;
}
