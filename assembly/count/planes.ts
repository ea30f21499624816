/**
 * Keeps each element's highest score so far and the class that had it, given one more class's plane of scores. Earlier
 * classes win ties. Elements are padded. False if a score is NaN.
 */
export function raiseHighest(
  size: i32,
  scores: usize,
  elements: usize,
  label: i32,
  highest: usize,
  labels: usize,
): bool {
  const own = i32x4.splat(label);
  const end = labels + 4 * elements;
  let missing = i32x4.splat(0);
  do {
    let wins: v128;
    if (size == 4) {
      wins = raise<f32>(scores, highest);
      missing = v128.or(missing, f32x4.ne(v128.load(scores), v128.load(scores)));
    } else {
      wins = v128.shuffle<i32>(raise<f64>(scores, highest), raise<f64>(scores + 16, highest + 16), 0, 2, 4, 6);
      missing = v128.or(missing, f64x2.ne(v128.load(scores), v128.load(scores)));
      missing = v128.or(missing, f64x2.ne(v128.load(scores, 16), v128.load(scores, 16)));
    }
    // Classes come in order, so a later winner is also a greater number.
    v128.store(labels, i32x4.max_s(v128.load(labels), v128.and(wins, own)));
    scores += 4 * size;
    highest += 4 * size;
  } while ((labels += 16) < end);
  return !v128.any_true(missing);
}

// @ts-ignore: decorator
@inline
function raise<F>(scores: usize, highest: usize): v128 {
  const score = v128.load(scores);
  const before = v128.load(highest);
  v128.store(highest, v128.pmax<F>(before, score));
  return v128.gt<F>(score, before);
}
