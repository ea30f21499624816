// The second half of exact ranking: radix passes over one bucket of the keys that partition.ts describes.

import { bitsIn, Carrying, claim, flip, highestKey, payloadAt, lowestKey, put } from './partition';

function insertionSort<K, Payload>(keys: usize, payloads: usize, count: u32): void {
  for (let next: u32 = 1; next < count; next++) {
    const key = load<K>(keys + next * sizeof<K>());
    const carried = payloadAt<Payload>(payloads, next);
    let to = next;
    for (; to > 0 && load<K>(keys + (to - 1) * sizeof<K>()) > key; to--) {
      put<K, Payload>(keys, payloads, to, load<K>(keys + (to - 1) * sizeof<K>()), payloadAt<Payload>(payloads, to - 1));
    }
    put<K, Payload>(keys, payloads, to, key, carried);
  }
}

/** Turns two interleaved histograms into first places. */
// @ts-ignore: decorator
@inline
function toPlaces(counters: usize, digits: usize): void {
  let places: u64 = 0;
  for (const end = counters + digits * 8; counters < end; counters += 8) {
    const counts = load<u64>(counters);
    store<u64>(counters, places);
    places += counts;
  }
}

// @ts-ignore: decorator
@inline
function counterOf<K>(key: K, least: K, shift: K, mask: usize, counters: usize): usize {
  return counters + (((<usize>((key - least) >> shift)) & mask) << 3);
}

/** One radix pass. Four places are claimed before any is written, so that their lookups overlap. */
function scatter<K, Payload>(
  keys: usize,
  payloads: usize,
  count: u32,
  least: K,
  shift: K,
  mask: usize,
  counters: usize,
  toKeys: usize,
  toPayloads: usize,
): void {
  const end = keys + count * sizeof<K>();
  do {
    const a = claim(counterOf<K>(load<K>(keys), least, shift, mask, counters));
    const b = claim(counterOf<K>(load<K>(keys, sizeof<K>()), least, shift, mask, counters));
    const c = claim(counterOf<K>(load<K>(keys, 2 * sizeof<K>()), least, shift, mask, counters));
    const d = claim(counterOf<K>(load<K>(keys, 3 * sizeof<K>()), least, shift, mask, counters));
    put<K, Payload>(toKeys, toPayloads, a, load<K>(keys), payloadAt<Payload>(payloads, 0));
    put<K, Payload>(toKeys, toPayloads, b, load<K>(keys, sizeof<K>()), payloadAt<Payload>(payloads, 1));
    put<K, Payload>(toKeys, toPayloads, c, load<K>(keys, 2 * sizeof<K>()), payloadAt<Payload>(payloads, 2));
    put<K, Payload>(toKeys, toPayloads, d, load<K>(keys, 3 * sizeof<K>()), payloadAt<Payload>(payloads, 3));
    payloads += 4 * sizeof<Payload>();
  } while ((keys += 4 * sizeof<K>()) + 4 * sizeof<K>() <= end);
  for (; keys < end; keys += sizeof<K>(), payloads += sizeof<Payload>()) {
    const key = load<K>(keys);
    put<K, Payload>(
      toKeys,
      toPayloads,
      claim(counterOf<K>(key, least, shift, mask, counters)),
      key,
      payloadAt<Payload>(payloads, 0),
    );
  }
}

const MAX_DIGIT_BITS = 10;
const SHORT_RUN: u32 = 24;

// Room for the bucket in progress, and 8 KiB of counters.
let spareKeys: usize, sparePayloads: usize, counters: usize;

function countDigits<K>(keys: usize, count: u32, least: K, lowShift: K, highShift: K, mask: usize, table: usize): void {
  memory.fill(table, 0, (mask + 1) * 8);
  const end = keys + count * sizeof<K>();
  do {
    const key = load<K>(keys) - least;
    claim(table + (((<usize>(key >> lowShift)) & mask) << 3));
    const high = table + ((<usize>(key >> highShift)) << 3);
    store<u32>(high, load<u32>(high, 4) + 1, 4);
  } while ((keys += sizeof<K>()) < end);
  toPlaces(table, mask + 1);
}

/**
 * Sorts keys that lie between `least` and `greatest` into `keys`, from the same place or a later one. Two radix passes
 * order the top bits in which they can differ, and the few runs that still agree on those are sorted in turn.
 */
function radixSort<K, Payload>(
  fromKeys: usize,
  fromPayloads: usize,
  count: u32,
  least: K,
  greatest: K,
  keys: usize,
  payloads: usize,
): void {
  least &= ~(<K>1);
  const varying = bitsIn<K>() - <i32>clz<K>((greatest - least) >> 1);
  if (varying == 0 || count <= SHORT_RUN) {
    memory.copy(keys, fromKeys, count * sizeof<K>());
    if (sizeof<Payload>() > 1) memory.copy(payloads, fromPayloads, count * sizeof<Payload>());
    if (varying) insertionSort<K, Payload>(keys, payloads, count);
    return;
  }
  // Seven bits more than the count has leave about one key in a hundred sharing its top bits.
  const digitBits = min(MAX_DIGIT_BITS, (min(varying, 32 - <i32>clz(count) + 7) + 1) >> 1);
  const lowShift = <K>(max(0, varying - 2 * digitBits) + 1);
  const highShift = lowShift + <K>digitBits;
  const mask = ((<usize>1) << digitBits) - 1;
  countDigits<K>(fromKeys, count, least, lowShift, highShift, mask, counters);
  scatter<K, Payload>(fromKeys, fromPayloads, count, least, lowShift, mask, counters, spareKeys, sparePayloads);
  scatter<K, Payload>(spareKeys, sparePayloads, count, least, highShift, mask, counters + 4, keys, payloads);
  if (lowShift > 1) sortRuns<K, Payload>(keys, payloads, count, least, lowShift);
}

/** Sorts each run of keys that agree above `shift` and are out of order. */
function sortRuns<K, Payload>(keys: usize, payloads: usize, count: u32, base: K, shift: K): void {
  const end = keys + count * sizeof<K>();
  for (let at = keys + sizeof<K>(); at < end; at += sizeof<K>()) {
    const key = load<K>(at);
    if ((key | 1) >= load<K>(at - sizeof<K>())) continue;
    const top = (key - base) >> shift;
    let first = at - sizeof<K>();
    while (first > keys && (load<K>(first - sizeof<K>()) - base) >> shift == top) first -= sizeof<K>();
    while (at + sizeof<K>() < end && (load<K>(at + sizeof<K>()) - base) >> shift == top) at += sizeof<K>();
    const length = <u32>((at - first) / sizeof<K>()) + 1;
    const firstPayload = payloads + ((first - keys) / sizeof<K>()) * sizeof<Payload>();
    if (length <= SHORT_RUN) {
      insertionSort<K, Payload>(first, firstPayload, length);
      continue;
    }
    let least = key,
      greatest = key;
    for (let other = first; other <= at; other += sizeof<K>()) {
      least = min(least, load<K>(other));
      greatest = max(greatest, load<K>(other));
    }
    radixSort<K, Payload>(first, firstPayload, length, least, greatest, first, firstPayload);
  }
}

/** Four sorted keys' marks, in 32-bit lanes. */
// @ts-ignore: decorator
@inline
function fourMarks<K>(at: usize, ones: v128): v128 {
  let keys = v128.load(at);
  let changes = v128.shr<K>(v128.xor(keys, v128.load(at, sizeof<K>())), 1);
  if (sizeof<K>() == 8) {
    const more = v128.load(at, 16);
    const moreChanges = i64x2.shr_u(v128.xor(more, v128.load(at, 24)), 1);
    keys = v128.shuffle<i32>(keys, more, 0, 2, 4, 6);
    changes = i16x8.narrow_i32x4_s(changes, moreChanges);
  }
  const differs = i32x4.min_u(changes, ones);
  return v128.or(v128.and(keys, ones), i32x4.add(differs, differs));
}

const ONES = memory.data<u32>([1]);

/** Writes the marks of a sorted bucket, and turns its keys back into scores. */
function finish<K>(keys: usize, count: usize, sign: K, marks: usize): void {
  const ones = v128.load32_splat(ONES);
  for (let at: usize = 0; at < count; at += 8) {
    const words = i16x8.narrow_i32x4_s(
      fourMarks<K>(keys + at * sizeof<K>(), ones),
      fourMarks<K>(keys + (at + 4) * sizeof<K>(), ones),
    );
    v128.store64_lane(marks + at, i8x16.narrow_i16x8_u(words, words), 0);
  }
  store<u8>(marks + count - 1, load<u8>(marks + count - 1) | 2);

  const signs = v128.splat<K>(sign);
  const end = keys + count * sizeof<K>();
  const neighbours = v128.load(end); // the next bucket's first keys, which the last store may reach
  for (; keys < end; keys += 16) v128.store(keys, flip<K>(v128.or(v128.shr<K>(v128.load(keys), 1), signs)));
  v128.store(end, neighbours);
}

function sortBucketOf<K, Payload>(
  keys: usize,
  payloads: usize,
  marks: usize,
  from: u32,
  to: u32,
  count: u32,
  firstBin: u32,
  lastBin: u32,
): void {
  const least = <K>lowestKey(firstBin),
    greatest = <K>highestKey(lastBin);
  const sorted = keys + to * sizeof<K>();
  radixSort<K, Payload>(
    keys + from * sizeof<K>(),
    payloads + from * sizeof<Payload>(),
    count,
    least << 1,
    greatest << 1,
    sorted,
    payloads + to * sizeof<Payload>(),
  );
  finish<K>(sorted, count, least & ((1 as K) << ((bitsIn<K>() - 1) as K)), marks + to);
}

/** Names the room that `sortBucket` works in. */
export function prepareSort(keys: usize, payloads: usize, table: usize): void {
  spareKeys = keys;
  sparePayloads = payloads;
  counters = table;
}

/**
 * Sorts the `count` keys at place `from` into place `to`, as scores. A row's mark has its truth in bit 0,
 * and bit 1 set if the next score differs.
 */
export function sortBucket(
  carrying: Carrying,
  keys: usize,
  payloads: usize,
  marks: usize,
  from: u32,
  to: u32,
  count: u32,
  firstBin: u32,
  lastBin: u32,
): void {
  switch (carrying) {
    case Carrying.F32:
      return sortBucketOf<u32, u8>(keys, payloads, marks, from, to, count, firstBin, lastBin);
    case Carrying.F32_4:
      return sortBucketOf<u32, u32>(keys, payloads, marks, from, to, count, firstBin, lastBin);
    case Carrying.F32_8:
      return sortBucketOf<u32, u64>(keys, payloads, marks, from, to, count, firstBin, lastBin);
    case Carrying.F64:
      return sortBucketOf<u64, u8>(keys, payloads, marks, from, to, count, firstBin, lastBin);
    case Carrying.F64_4:
      return sortBucketOf<u64, u32>(keys, payloads, marks, from, to, count, firstBin, lastBin);
    default:
      return sortBucketOf<u64, u64>(keys, payloads, marks, from, to, count, firstBin, lastBin);
  }
}
