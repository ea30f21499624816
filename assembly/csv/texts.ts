// Numbering a column's distinct cells by their bytes, so that JavaScript decodes each one once.
// `slots` is an open-addressing table of entry addresses. An entry is 32 bytes:
//   [ first 16 bytes, zero-padded | length (u32) | address of all its bytes in the arena (u32) | unused ]

const SLOT_BITS = 21;

/** Loading from `MASKS + 16 - n` gives n bytes of ones. */
const MASKS = memory.data<i64>([-1, -1, 0, 0]);

let slots: usize, entries: usize, arenaNext: usize, arenaEnd: usize, mostEntries: u32;
export let textCount: u32;

export function prepareTexts(slotsAt: usize, entriesAt: usize, most: u32, arena: usize, arenaSize: usize): void {
  slots = slotsAt;
  entries = entriesAt;
  mostEntries = most;
  arenaNext = arena;
  arenaEnd = arena + arenaSize;
}

// @ts-ignore: decorator
@inline
function mix(hash: u64, word: u64): u64 {
  return (hash ^ word ^ (hash >> 32)) * 0x9e3779b97f4a7c15;
}

function hashOfRest(hash: u64, start: usize, end: usize): u64 {
  for (let at = start + 16; at + 8 < end; at += 8) hash = mix(hash, load<u64>(at));
  return mix(hash, load<u64>(end - 8));
}

function restEquals(kept: usize, start: usize, length: usize): bool {
  let differences = v128.xor(v128.load(kept + length - 16), v128.load(start + length - 16));
  for (let at: usize = 16; at + 16 < length; at += 16) differences = v128.or(differences, v128.xor(v128.load(kept + at), v128.load(start + at)));
  return !v128.any_true(differences);
}

/** The entry for any cell, new if need be, or 0 if there is no room. */
function find(start: usize, length: usize, low: u64, high: u64, hash: u64): usize {
  if (length > 16) hash = hashOfRest(hash, start, start + length);
  let slot = <usize>(hash >> (64 - SLOT_BITS));
  for (let entry = load<usize>(slots + (slot << 2)); entry; entry = load<usize>(slots + (slot << 2))) {
    const startsAlike = load<u64>(entry) == low && load<u64>(entry, 8) == high && load<usize>(entry, 16) == length;
    if (startsAlike && (length <= 16 || restEquals(load<u32>(entry, 20), start, length))) return entry;
    slot = (slot + 1) & ((1 << SLOT_BITS) - 1);
  }
  if (textCount == mostEntries || arenaNext + length > arenaEnd) return 0;
  const entry = entries + (textCount++ << 5);
  store<u64>(entry, low);
  store<u64>(entry, high, 8);
  store<u32>(entry, length, 16);
  store<u32>(entry, arenaNext, 20);
  memory.copy(arenaNext, start, length);
  arenaNext += length;
  store<u32>(slots + (slot << 2), entry);
  return entry;
}

/** Codes cells for as long as each is short and in its first slot. A loop with no call in it keeps everything in registers. */
function codeKnown(ends: usize, stride: usize, gap: usize, codes: usize, stop: usize): usize {
  const table = slots, first = entries;
  for (; codes < stop; codes += 4, ends += stride) {
    const start = load<usize>(ends) + gap, length = load<usize>(ends, 4) - start;
    if (length > 16) break;
    const low = load<u64>(start) & load<u64>(16 - length, MASKS), high = load<u64>(start, 8) & load<u64>(16 - length, MASKS + 8);
    const entry = load<usize>(table + (<usize>(hashOfShort(low, high) >> (64 - SLOT_BITS)) << 2));
    if ((load<u64>(entry) ^ low) | (load<u64>(entry, 8) ^ high) | <u64>(load<usize>(entry, 16) ^ length) | <u64>(entry == 0)) break;
    store<u32>(codes, (entry - first) >> 5);
  }
  return codes;
}

// @ts-ignore: decorator
@inline
function hashOfShort(low: u64, high: u64): u64 {
  return (low + high * 0xc2b2ae3d27d4eb4f) * 0x9e3779b97f4a7c15;
}

/**
 * Writes a code for each of `rows` cells. A cell lies between the two addresses at `ends`, which advances by `stride`,
 * and starts `gap` bytes after the first. False if the table is full.
 */
export function codeTexts(ends: usize, stride: usize, gap: usize, rows: usize, codes: usize): bool {
  const stop = codes + rows * 4;
  while (codes < stop) {
    const start = load<usize>(ends) + gap, length = load<usize>(ends, 4) - start;
    const mask = <usize>16 - min<usize>(length, 16);
    const low = load<u64>(start) & load<u64>(mask, MASKS), high = load<u64>(start, 8) & load<u64>(mask, MASKS + 8);
    const entry = find(start, length, low, high, hashOfShort(low, high));
    if (!entry) return false;
    store<u32>(codes, (entry - entries) >> 5);
    const next = length > 16 ? codes + 4 : codeKnown(ends + stride, stride, gap, codes + 4, stop);
    ends += ((next - codes) >> 2) * stride;
    codes = next;
  }
  return true;
}
