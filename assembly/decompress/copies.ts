// Snappy and LZ4 are both runs of literal bytes and matches: copies of earlier output.
// These may read and write 64 bytes past the end.

// @ts-ignore: decorator
@inline
export function copyLiteral(to: usize, from: usize, length: usize): void {
  v128.store(to, v128.load(from));
  if (length <= 16) return;
  if (length > 64) {
    memory.copy(to, from, length);
    return;
  }
  v128.store(to, v128.load(from, 16), 16);
  v128.store(to, v128.load(from, 32), 32);
  v128.store(to, v128.load(from, 48), 48);
}

/** A match that overlaps itself repeats its first `distance` bytes, so each copy of them doubles what can be copied at once. */
// @ts-ignore: decorator
@inline
export function copyMatch(to: usize, distance: usize, length: usize): void {
  const stop = to + length;
  while (distance < 16) {
    v128.store(to, v128.load(to - distance));
    if ((to += distance) >= stop) return;
    distance <<= 1;
  }
  do v128.store(to, v128.load(to - distance));
  while ((to += 16) < stop);
}
