// The first half of exact ranking. A score becomes an unsigned key that is lowest for the highest score. Keys fall
// into bins by their top bits, and neighbouring bins join into buckets that fit the cache, for sort.ts to finish.
//
// No bucket spans the keys' top bit, so a stored key drops that bit and carries the row's truth in its place:
//   [ key without its top bit | truth ]
// `K` is u32 for float32 scores and u64 for float64.
// A payload may move with each key: its weight, or its row number. `Payload` is u32 or u64, and u8 where there is none.

/** The type of the scores, and the bytes in a payload. */
export const enum Carrying {
  F32,
  F32_4,
  F32_8,
  F64,
  F64_4,
  F64_8,
}

// @ts-ignore: decorator
@inline
export function bitsIn<K>(): i32 {
  return <i32>sizeof<K>() * 8;
}

/** Flips all bits but the sign of a positive float, and none of a negative one. It is its own inverse. */
// @ts-ignore: decorator
@inline
export function flip<K>(bits: v128): v128 {
  const signs = sizeof<K>() == 4 ? bits : v128.shuffle<i32>(bits, bits, 1, 1, 3, 3);
  return v128.xor(bits, v128.shr<K>(v128.not(i32x4.shr_s(signs, 31)), 1));
}

// @ts-ignore: decorator
@inline
export function toKeys<K>(scores: v128): v128 {
  // Adding +0 turns -0 into +0.
  return flip<K>(sizeof<K>() == 4 ? f32x4.add(scores, i32x4.splat(0)) : f64x2.add(scores, i32x4.splat(0)));
}

function keyOf(size: i32, score: f64): u64 {
  return size == 4
    ? <u64>v128.extract_lane<u32>(toKeys<u32>(f32x4.splat(<f32>score)), 0)
    : v128.extract_lane<u64>(toKeys<u64>(f64x2.splat(score)), 0);
}

// What `planBins` decides for the sort in progress.
let firstKey: u64, lastKey: u64, binShift: u64, signBin: u32;

/** Cuts the keys between two scores into equal bins, at most 2^binBits + 1. Returns how many. */
export function planBins(size: i32, least: f64, greatest: f64, binBits: i32): u32 {
  firstKey = keyOf(size, greatest);
  lastKey = keyOf(size, least);
  binShift = <u64>max(0, 64 - <i32>clz(lastKey - firstKey) - binBits);
  signBin = greatest >= 0 && least < 0 ? <u32>((keyOf(size, 0) >> binShift) + 1 - (firstKey >> binShift)) : 0;
  return <u32>((lastKey >> binShift) - (firstKey >> binShift)) + 1;
}

/** The lowest key that a bin can hold. */
export function lowestKey(bin: u32): u64 {
  return max(firstKey, ((firstKey >> binShift) + bin) << binShift);
}

export function highestKey(bin: u32): u64 {
  return min(lastKey, (((firstKey >> binShift) + bin + 1) << binShift) - 1);
}

function binScoresOf<K>(scores: usize, truth: usize, count: usize, bins: usize): void {
  const shift = <i32>binShift;
  const firstBin = i32x4.splat(<i32>(firstKey >> binShift));
  const end = bins + count * 4;
  do {
    const keys = toKeys<K>(v128.load(scores));
    const truths = i32x4.extend_low_i16x8_u(v128.load8x8_u(truth));
    v128.store(scores, v128.or(v128.add<K>(keys, keys), sizeof<K>() == 4 ? truths : i64x2.extend_low_i32x4_u(truths)));
    let tops = v128.shr<K>(keys, shift);
    if (sizeof<K>() == 8) {
      const more = toKeys<K>(v128.load(scores, 16));
      v128.store(scores, v128.or(v128.add<K>(more, more), i64x2.extend_high_i32x4_u(truths)), 16);
      tops = v128.shuffle<i32>(tops, v128.shr<K>(more, shift), 0, 2, 4, 6);
    }
    v128.store(bins, i32x4.sub(tops, firstBin));
    scores += 4 * sizeof<K>();
    truth += 4;
  } while ((bins += 16) < end);
}

/** Replaces padded scores by their stored keys, and writes each one's bin. */
export function binScores(size: i32, scores: usize, truth: usize, count: usize, bins: usize): void {
  if (size == 4) binScoresOf<u32>(scores, truth, count, bins);
  else binScoresOf<u64>(scores, truth, count, bins);
}

/**
 * Joins bins into buckets of about `target` rows, and clears `counts`. Writes each bin's bucket to `buckets` (u16),
 * and each bucket's count and last bin to `plan` (two u32). Returns how many buckets.
 */
export function planBuckets(counts: usize, bins: u32, target: u32, buckets: usize, plan: usize): u32 {
  let bucket: u32 = 0,
    rows: u32 = 0;
  for (let bin: u32 = 0; bin < bins; bin++) {
    const count = load<u32>(counts + (bin << 2));
    if ((bin > 0 && bin == signBin) || (rows > 0 && count > 0 && rows + count > target)) {
      bucket++;
      rows = 0;
    }
    rows += count;
    store<u64>(plan + (bucket << 3), ((<u64>bin) << 32) | rows);
    store<u16>(buckets + (bin << 1), <u16>bucket);
    store<u32>(counts + (bin << 2), 0);
  }
  return bucket + 1;
}

/** The place that a counter names, which it then moves past. */
// @ts-ignore: decorator
@inline
export function claim(counter: usize): u32 {
  const place = load<u32>(counter);
  store<u32>(counter, place + 1);
  return place;
}

// @ts-ignore: decorator
@inline
export function put<K, Payload>(keys: usize, payloads: usize, place: u32, key: K, carried: Payload): void {
  store<K>(keys + place * sizeof<K>(), key);
  if (sizeof<Payload>() > 1) store<Payload>(payloads + place * sizeof<Payload>(), carried);
}

// @ts-ignore: decorator
@inline
export function payloadAt<Payload>(payloads: usize, place: u32): Payload {
  return sizeof<Payload>() > 1 ? load<Payload>(payloads + place * sizeof<Payload>()) : <Payload>0;
}

// @ts-ignore: decorator
@inline
function claimFor(bin: usize, offset: usize, buckets: usize, cursors: usize): void {
  store<u32>(bin + offset, claim(cursors + ((<usize>load<u16>(buckets + (load<u32>(bin + offset) << 1))) << 2)));
}

/** Replaces each row's bin by the next place in its bucket. False if a bucket has now passed its limit. */
export function claimPlaces(
  bins: usize,
  count: usize,
  buckets: usize,
  cursors: usize,
  limits: usize,
  bucketCount: usize,
): bool {
  const end = bins + count * 4;
  for (; bins + 16 <= end; bins += 16) {
    claimFor(bins, 0, buckets, cursors);
    claimFor(bins, 4, buckets, cursors);
    claimFor(bins, 8, buckets, cursors);
    claimFor(bins, 12, buckets, cursors);
  }
  for (; bins < end; bins += 4) claimFor(bins, 0, buckets, cursors);
  for (let at: usize = 0; at < bucketCount * 4; at += 4)
    if (load<u32>(cursors + at) > load<u32>(limits + at)) return false;
  return true;
}

function fillPlacesOf<T>(values: usize, places: usize, count: usize, target: usize): void {
  const end = places + count * 4;
  for (; places + 16 <= end; places += 16, values += 4 * sizeof<T>()) {
    store<T>(target + load<u32>(places) * sizeof<T>(), load<T>(values));
    store<T>(target + load<u32>(places, 4) * sizeof<T>(), load<T>(values, sizeof<T>()));
    store<T>(target + load<u32>(places, 8) * sizeof<T>(), load<T>(values, 2 * sizeof<T>()));
    store<T>(target + load<u32>(places, 12) * sizeof<T>(), load<T>(values, 3 * sizeof<T>()));
  }
  for (; places < end; places += 4, values += sizeof<T>())
    store<T>(target + load<u32>(places) * sizeof<T>(), load<T>(values));
}

/** Moves a window of keys, or of payloads, to the places claimed for them. */
export function fillPlaces(size: i32, values: usize, places: usize, count: usize, target: usize): void {
  if (size == 1) fillPlacesOf<u8>(values, places, count, target);
  else if (size == 4) fillPlacesOf<u32>(values, places, count, target);
  else fillPlacesOf<u64>(values, places, count, target);
}

/** Writes consecutive row numbers, to be carried as payloads. */
export function numberRows(first: u32, count: usize, numbers: usize): void {
  const end = numbers + count * 4,
    four = i32x4.splat(4);
  let next = i32x4.add(i32x4.splat(first), i32x4(0, 1, 2, 3));
  do {
    v128.store(numbers, next);
    next = i32x4.add(next, four);
  } while ((numbers += 16) < end);
}
