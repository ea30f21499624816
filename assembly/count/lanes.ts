// Adding to a cell must wait for the addition before, so skewed or sorted rows would be counted several times slower.
// Kernels therefore take four copies of a table in turn, `laneBytes` apart. With a distance of 0 there is one copy.

function joinLanesOf<T>(table: usize, end: usize, laneBytes: usize): void {
  for (; table < end; table += 16) {
    const second = table + laneBytes,
      third = second + laneBytes,
      fourth = third + laneBytes;
    v128.store(
      table,
      v128.add<T>(v128.add<T>(v128.load(table), v128.load(second)), v128.add<T>(v128.load(third), v128.load(fourth))),
    );
    v128.store(second, i32x4.splat(0));
    v128.store(third, i32x4.splat(0));
    v128.store(fourth, i32x4.splat(0));
  }
}

/** Moves the other copies' counts, or their float64 sums, into the first. */
export function joinLanes(areSums: bool, table: usize, bytes: usize, laneBytes: usize): void {
  if (areSums) joinLanesOf<f64>(table, table + bytes, laneBytes);
  else joinLanesOf<u32>(table, table + bytes, laneBytes);
}
