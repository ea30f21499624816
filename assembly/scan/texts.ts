// Numbering a column's distinct cells by their bytes, so that JavaScript decodes each one once.
// `slots` is an open-addressing table of entry addresses. An entry is 32 bytes:
//   [ first 16 bytes, zero-padded | length + 1 | address of all its bytes in the arena | code | its slot ]   u32 each

const SLOT_BITS = 21;

/** Vector n has ones in its first n bytes. */
const MASKS = memory.data(17 * 16, 16);

/** The entries of cells of one byte. */
const SINGLES = memory.data(256 * 4, 4);

let slots: usize, entries: usize, arenaNext: usize, arenaEnd: usize, mostEntries: u32;
export let textCount: u32;

/** Names the room for the table, and forgets any earlier texts. */
export function prepareTexts(slotsAt: usize, entriesAt: usize, most: u32, arena: usize, arenaSize: usize): void {
  while (textCount) store<u32>(slots + (load<u32>(entries + (--textCount << 5), 28) << 2), 0);
  memory.fill(SINGLES, 0, 256 * 4);
  slots = slotsAt;
  entries = entriesAt;
  mostEntries = most;
  arenaNext = arena;
  arenaEnd = arena + arenaSize;
  for (let length: usize = 0; length <= 16; length++) memory.fill(MASKS + length * 16, 0xff, length);
}

// @ts-ignore: decorator
@inline
export function mix(hash: u64, word: u64): u64 {
  return (hash ^ word ^ (hash >> 32)) * 0x9e3779b97f4a7c15;
}

function hashOfRest(hash: u64, start: usize, end: usize): u64 {
  for (let at = start + 16; at + 8 < end; at += 8) hash = mix(hash, load<u64>(at));
  return mix(hash, load<u64>(end - 8));
}

function restEquals(kept: usize, start: usize, length: usize): bool {
  let differences = v128.xor(v128.load(kept + length - 16), v128.load(start + length - 16));
  for (let at: usize = 16; at + 16 < length; at += 16)
    differences = v128.or(differences, v128.xor(v128.load(kept + at), v128.load(start + at)));
  return !v128.any_true(differences);
}

/** The entry for any cell, new if need be, or 0 if there is no room. */
function find(start: usize, length: usize): usize {
  const key = v128.and(v128.load(start), v128.load(min<usize>(length, 16) << 4, MASKS));
  const hash = length > 16 ? hashOfRest(hashOfShort(key), start, start + length) : hashOfShort(key);
  let slot = <usize>(hash >> (64 - SLOT_BITS));
  for (let entry = load<usize>(slots + (slot << 2)); entry; entry = load<usize>(slots + (slot << 2))) {
    const startsAlike = !v128.any_true(v128.xor(v128.load(entry), key)) && load<usize>(entry, 16) == length + 1;
    if (startsAlike && (length <= 16 || restEquals(load<u32>(entry, 20), start, length))) return entry;
    slot = (slot + 1) & ((1 << SLOT_BITS) - 1);
  }
  if (textCount == mostEntries || arenaNext + length > arenaEnd) return 0;
  const entry = entries + (textCount << 5);
  v128.store(entry, key);
  store<u32>(entry, length + 1, 16);
  store<u32>(entry, arenaNext, 20);
  store<u32>(entry, textCount++, 24);
  store<u32>(entry, slot, 28);
  if (length == 1) store<u32>((<usize>load<u8>(start)) << 2, entry, SINGLES);
  memory.copy(arenaNext, start, length);
  arenaNext += length;
  store<u32>(slots + (slot << 2), entry);
  return entry;
}

/** Codes cells for as long as each is one byte that has been met, as 0 and 1 are. */
export function codeSingles(ends: usize, stride: usize, gap: usize, codes: usize, stop: usize): usize {
  for (; codes < stop; codes += 4, ends += stride) {
    const start = load<usize>(ends) + gap,
      entry = load<usize>((<usize>load<u8>(start)) << 2, SINGLES);
    if (load<usize>(ends, 4) != start + 1 || !entry) break;
    store<u32>(codes, load<u32>(entry, 24));
  }
  return codes;
}

/** Codes cells for as long as each is short and in its first slot. */
export function codeKnown(ends: usize, stride: usize, gap: usize, codes: usize, stop: usize): usize {
  const table = slots;
  for (; codes < stop; codes += 4, ends += stride) {
    const start = load<usize>(ends) + gap,
      length = load<usize>(ends, 4) - start;
    if (length > 16) break;
    const key = v128.and(v128.load(start), v128.load(length << 4, MASKS));
    const entry = load<usize>(table + ((<usize>(hashOfShort(key) >> (64 - SLOT_BITS))) << 2));
    if (v128.any_true(v128.xor(v128.load(entry), key))) break;
    // An empty slot leads to address 0, where the memory is all zeros: hence the stored length is one more.
    if (load<usize>(entry, 16) != length + 1) break;
    store<u32>(codes, load<u32>(entry, 24));
  }
  return codes;
}

// @ts-ignore: decorator
@inline
function hashOfShort(key: v128): u64 {
  return (<u64>i64x2.extract_lane(key, 0) + rotl<u64>(i64x2.extract_lane(key, 1), 37)) * 0x9e3779b97f4a7c15;
}

/**
 * Writes a code for each of `rows` cells. A cell lies between the two addresses at `ends`, which advances by `stride`,
 * and starts `gap` bytes after the first. False if the table is full.
 */
export function codeTexts(ends: usize, stride: usize, gap: usize, rows: usize, codes: usize): bool {
  const stop = codes + rows * 4;
  while (codes < stop) {
    const start = load<usize>(ends) + gap,
      length = load<usize>(ends, 4) - start;
    const entry = find(start, length);
    if (!entry) return false;
    store<u32>(codes, load<u32>(entry, 24));
    let next = length == 1 ? codeSingles(ends + stride, stride, gap, codes + 4, stop) : codes + 4;
    if (length <= 16) next = codeKnown(ends + ((next - codes) >> 2) * stride, stride, gap, next, stop);
    ends += ((next - codes) >> 2) * stride;
    codes = next;
  }
  return true;
}
