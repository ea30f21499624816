// How each multilabel row ranks its own labels.

import { onesAmong } from './columns';
import { countMasked, hasMasked, maskScoresOf } from './masks';
import { columnsFrom, countLanes } from './matrix-rows';
import { claim } from './partition';

/** Up to this many true labels, each is compared with the whole row. Past it, the row is looked up among them. */
const FEW_LABELS: usize = 48;

/** Writes the true labels' scores, highest first, by Shell's sort. Returns how many. */
function sortTrueScores<F>(scores: usize, truth: usize, width: usize, sorted: usize): usize {
  let end = sorted;
  for (let at: usize = 0; at < width; at += 64) {
    for (let ones = onesAmong(truth + at, width - at); ones; ones &= ones - 1, end += sizeof<F>())
      store<F>(end, load<F>(scores + (at + <usize>ctz(ones)) * sizeof<F>()));
  }
  const count = (end - sorted) / sizeof<F>();
  let gap: usize = 1;
  while (gap * 9 < count) gap = gap * 3 + 1;
  for (; gap > 0; gap /= 3) {
    const stride = gap * sizeof<F>();
    for (let next = sorted + stride; next < end; next += sizeof<F>()) {
      const score = load<F>(next);
      let to = next;
      for (; to >= sorted + stride && load<F>(to - stride) < score; to -= stride) store<F>(to, load<F>(to - stride));
      store<F>(to, score);
    }
  }
  return count;
}

function countAtLeast<F>(scores: usize, width: usize, least: v128): u32 {
  const whole = width & ~(16 / sizeof<F>() - 1),
    end = scores + whole * sizeof<F>();
  const isInRow = i32x4.lt_s(columnsFrom<F>(<i32>whole), i32x4.splat(<i32>width));
  let counts = i32x4.neg(v128.and(v128.ge<F>(v128.load(end), least), isInRow));
  for (; scores + 32 <= end; scores += 32)
    counts = i32x4.sub(
      counts,
      i32x4.add(v128.ge<F>(v128.load(scores), least), v128.ge<F>(v128.load(scores, 16), least)),
    );
  if (scores < end) counts = i32x4.sub(counts, v128.ge<F>(v128.load(scores), least));
  return countLanes<F>(counts);
}

/** For each of `count` sorted scores, how many of the row's are at least as high. */
function countEachAtLeast<F>(scores: usize, width: usize, sorted: usize, count: usize, counts: usize): void {
  if (count <= FEW_LABELS) {
    for (let place: usize = 0; place < count; place++)
      store<u32>(counts + place * 4, countAtLeast<F>(scores, width, v128.load_splat<F>(sorted + place * sizeof<F>())));
    return;
  }
  memory.fill(counts, 0, (count + 1) * 4);
  for (const end = scores + width * sizeof<F>(); scores < end; scores += sizeof<F>()) {
    const score = load<F>(scores);
    let place: usize = 0;
    for (let left = count; left > 0; left >>= 1)
      place += (left - (left >> 1)) & -usize(!(score >= load<F>(sorted + (place + (left >> 1)) * sizeof<F>())));
    claim(counts + place * 4);
  }
  for (let at = counts + 4; at < counts + count * 4; at += 4) store<u32>(at, load<u32>(at) + load<u32>(at - 4));
}

function rankLabelsOf<F>(
  scores: usize,
  truth: usize,
  rows: usize,
  width: usize,
  sorted: usize,
  counts: usize,
  results: usize,
): void {
  const hasMasks = hasMasked(truth, rows * width);
  if (hasMasks) maskScoresOf<F>(scores, truth, rows * width);
  for (let row: usize = 0; row < rows; row++, scores += width * sizeof<F>(), truth += width) {
    const count = sortTrueScores<F>(scores, truth, width, sorted);
    countEachAtLeast<F>(scores, width, sorted, count, counts);
    let rank: f64 = 0,
      inversions: f64 = 0,
      precision: f64 = 0;
    for (let place: usize = 0, through: usize = 0; place < count; place++) {
      while (through < count && load<F>(sorted + through * sizeof<F>()) >= load<F>(sorted + place * sizeof<F>()))
        through++;
      rank = <f64>load<u32>(counts + place * 4);
      inversions += rank - <f64>through;
      precision += <f64>through / rank;
    }
    const falseLabels = width - count - (hasMasks ? countMasked(truth, width) : 0);
    store<f64>(results + row * 8, rank);
    store<f64>(results + (rows + row) * 8, inversions > 0 ? inversions / (<f64>count * <f64>falseLabels) : 0);
    store<f64>(results + (2 * rows + row) * 8, count ? precision / <f64>count : 1);
  }
}

/**
 * Writes three runs of `rows` float64: coverage errors, ranking losses and average precisions.
 * `sorted` and `counts` have room for a row.
 */
export function rankLabels(
  size: i32,
  scores: usize,
  truth: usize,
  rows: usize,
  width: usize,
  sorted: usize,
  counts: usize,
  results: usize,
): void {
  if (size == 4) rankLabelsOf<f32>(scores, truth, rows, width, sorted, counts, results);
  else rankLabelsOf<f64>(scores, truth, rows, width, sorted, counts, results);
}
