// Finding the codes of cells of bytes in a column's own open-addressing table. A slot is 16 bytes:
//   [ hash | length + 1, or 0 if the slot is empty | where its bytes lie among those kept | code ]   u32 each

/** The first `length` bytes at `at`, or the first 8. `length` is not 0. */
// @ts-ignore: decorator
@inline
function leading(at: usize, length: usize): u64 {
  return load<u64>(at) << u64(64 - 8 * min<usize>(length, 8));
}

// @ts-ignore: decorator
@inline
function hashOf(start: usize, length: usize): u32 {
  let hash = u64(length);
  for (let at: usize = 0; at < length; at += 8) {
    const word = leading(start + at, length - at);
    hash = (hash ^ (hash >> 29) ^ word ^ (word >> 32)) * 0x9e3779b97f4a7c15;
  }
  return u32(((hash ^ (hash >> 32)) * 0x9e3779b97f4a7c15) >> 32);
}

// @ts-ignore: decorator
@inline
function areEqual(a: usize, b: usize, length: usize): bool {
  let differences: u64 = 0;
  for (let at: usize = 0; at < length; at += 8)
    differences |= leading(a + at, length - at) ^ leading(b + at, length - at);
  return !differences;
}

/**
 * Writes cells' codes, as u32, up to the first that the table lacks, for which it writes the hash. Returns how many it
 * found. Cell i starts `gap` bytes after the address bounds[i], and ends at bounds[i + 1].
 */
export function lookUpCells(
  bounds: usize,
  gap: usize,
  count: usize,
  slots: usize,
  slotCount: u32,
  kept: usize,
  codes: usize,
): usize {
  for (let cell: usize = 0; cell < count; cell++, bounds += 4, codes += 4) {
    const start = load<usize>(bounds) + gap,
      length = load<usize>(bounds, 4) - start,
      hash = hashOf(start, length);
    for (let probe = hash; ; probe++) {
      const slot = slots + ((probe & (slotCount - 1)) << 4),
        stored = load<usize>(slot, 4);
      if (!stored) {
        store<u32>(codes, hash);
        return cell;
      }
      if (load<u32>(slot) != hash || stored != length + 1) continue;
      if (!areEqual(kept + load<usize>(slot, 8), start, length)) continue;
      store<u32>(codes, load<u32>(slot, 12));
      break;
    }
  }
  return count;
}
