// Two axes with too many codes for a table of every cell. Rows whose codes are equal are counted by code. The others
// are listed as   [ b | a ]   32 bits each, and then sorted, which brings each cell's rows together.

// @ts-ignore: decorator
@inline
function increase(counter: usize, by: u32): u32 {
  const before = load<u32>(counter);
  store<u32>(counter, before + by);
  return before;
}

/** Counts or lists some rows. `end` is that of the list; returns its new end. */
export function listMistakes(a: usize, b: usize, rows: usize, hits: usize, end: usize): usize {
  let at: usize = 0;
  do {
    const first = load<u32>(a + at),
      second = load<u32>(b + at);
    store<u32>(end, second);
    store<u32>(end, first, 4);
    end += usize(first != second) << 3;
    increase(hits + (first << 2), u32(first == second));
  } while ((at += 4) < rows * 4);
  return end;
}

/** A stable counting sort by the code at `offset` in each entry. */
function sortByCode(from: usize, bytes: usize, offset: usize, codes: u32, places: usize, to: usize): void {
  const end = from + bytes;
  memory.fill(places, 0, (codes + 1) << 2);
  for (let at = from; at < end; at += 8) increase(places + 4 + (load<u32>(at + offset) << 2), 8);
  for (let code: u32 = 1; code < codes; code++) increase(places + (code << 2), load<u32>(places + (code << 2) - 4));
  for (let at = from; at < end; at += 8)
    store<u64>(to + increase(places + (load<u32>(at + offset) << 2), 8), load<u64>(at));
}

/** Leaves each cell once in the list, in order of a and then b, and its rows in `table`. Returns how many cells. */
export function sortMistakes(
  list: usize,
  end: usize,
  hits: usize,
  codes: u32,
  spare: usize,
  places: usize,
  table: usize,
): usize {
  for (let code: u32 = 0; code < codes; code++) {
    store<u64>(end, u64(code) * 0x100000001);
    end += usize(load<u32>(hits + (code << 2)) > 0) << 3;
  }
  sortByCode(list, end - list, 0, codes, places, spare);
  sortByCode(spare, end - list, 4, codes, places, list);
  let cells: usize = 0,
    before: u64 = u64.MAX_VALUE;
  for (let at = list; at < end; at += 8) {
    const cell = load<u64>(at);
    cells += usize(cell != before);
    store<u64>(list + (cells << 3) - 8, (before = cell));
    increase(table + (cells << 2) - 4, u32(cell) == u32(cell >> 32) ? load<u32>(hits + (u32(cell) << 2)) : 1);
  }
  return cells;
}
