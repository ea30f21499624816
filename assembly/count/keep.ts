/** Copies the rows of `size` bytes whose mark is `wanted` to `kept`, with no branch on the marks. Returns the bytes copied. */
export function keepRows(values: usize, size: usize, marks: usize, rows: usize, wanted: u8, kept: usize): usize {
  const end = marks + rows;
  let next = kept;
  do {
    v128.store(next, v128.load(values));
    if (size > 16) for (let at: usize = 16; at < size; at += 16) v128.store(next + at, v128.load(values + at));
    next += size & -(<usize>(load<u8>(marks) == wanted));
    values += size;
  } while (++marks < end);
  return next - kept;
}
