import type { CellSink } from '../engine/types.js';

/** The cells of a table with three axes, as columns. Only cells that hold rows are listed. */
export interface Cells {
  a: Int32Array;
  b: Int32Array;
  c: Int32Array;
  rows: Float64Array;
  /** Σw */
  weight: Float64Array;
  /** Σw² */
  square: Float64Array;
}

/** Without weights a cell's three sums are equal, and may be one array. */
export function makeCells(length: number, isWeighted = true): Cells {
  // One buffer: six would cost a small call more than its counting does.
  const idsAt = (isWeighted ? 24 : 8) * length;
  const buffer = new ArrayBuffer(idsAt + 12 * length);
  const rows = new Float64Array(buffer, 0, length);
  return {
    rows,
    weight: isWeighted ? new Float64Array(buffer, 8 * length, length) : rows,
    square: isWeighted ? new Float64Array(buffer, 16 * length, length) : rows,
    a: new Int32Array(buffer, idsAt, length),
    b: new Int32Array(buffer, idsAt + 4 * length, length),
    c: new Int32Array(buffer, idsAt + 8 * length, length),
  };
}

const isWeighted = ({ rows, weight, square }: Cells): boolean => weight !== rows || square !== rows;

export function sliceCells({ a, b, c, rows, weight, square }: Cells, start: number, end: number): Cells {
  const counts = rows.subarray(start, end);
  return {
    a: a.subarray(start, end),
    b: b.subarray(start, end),
    c: c.subarray(start, end),
    rows: counts,
    weight: weight === rows ? counts : weight.subarray(start, end),
    square: square === rows ? counts : square.subarray(start, end),
  };
}

/** Calls `visit` with each run of cells that share a value of `key`. */
export function eachRun(cells: Cells, key: Int32Array, visit: (value: number, run: Cells) => void): void {
  for (let start = 0, end = 1; start < key.length; end++) {
    if (end < key.length && key[end] === key[start]) continue;
    visit(key[start], sliceCells(cells, start, end));
    start = end;
  }
}

export function total(values: ArrayLike<number>): number {
  let sum = 0;
  for (let at = 0; at < values.length; at++) sum += values[at];
  return sum;
}

const AXES = ['a', 'b', 'c'] as const;

/** New ids for an axis: by old id, or one for all. An axis that is not named keeps its ids. */
type Renumbering = Partial<Record<(typeof AXES)[number], ArrayLike<number> | number>>;

function renumber(from: Int32Array, ids: Renumbering['a'], to: Int32Array): Int32Array {
  if (ids === undefined) to.set(from);
  else if (typeof ids === 'number') to.fill(ids);
  else for (let at = 0; at < from.length; at++) to[at] = ids[from[at]];
  return to;
}

function keepsIds(from: Int32Array, ids: Renumbering['a']): boolean {
  if (ids === undefined) return true;
  if (typeof ids === 'number') {
    for (let at = 0; at < from.length; at++) if (from[at] !== ids) return false;
    return true;
  }
  for (let id = 0; id < ids.length; id++) if (ids[id] !== id) return false;
  return true;
}

/** Each cell once and in order, under new ids. Whatever is already so is shared and not copied. */
export function renumbered(cells: Cells, renumbering: Renumbering): Cells {
  const [a, b, c] = AXES.map((axis) => {
    const [from, ids] = [cells[axis], renumbering[axis]];
    return keepsIds(from, ids) ? from : renumber(from, ids, new Int32Array(from.length));
  });
  return coalesced({ ...cells, a, b, c });
}

/**
 * A sparse table that only appends, so that a failed batch is undone by forgetting its cells.
 * Cells that were added more than once are summed when the table has doubled, and when it is read.
 */
export class CellTable implements CellSink {
  length = 0;
  private cells = makeCells(16, false);
  private distinct = 0;

  add(a: number, b: number, c: number, rows: number, weight: number, square: number): void {
    this.reserve(1, weight !== rows || square !== rows);
    const { cells } = this;
    const at = this.length++;
    cells.a[at] = a;
    cells.b[at] = b;
    cells.c[at] = c;
    cells.rows[at] = rows;
    cells.weight[at] = weight;
    cells.square[at] = square;
  }

  addCounts(a: Int32Array, b: Int32Array, rows: Int32Array): void {
    this.reserve(rows.length, false);
    const { cells, length } = this;
    for (const name of this.sumNames()) cells[name].set(rows, length);
    cells.a.set(a, length);
    cells.b.set(b, length);
    this.length += rows.length;
    cells.c.fill(0, length, this.length);
  }

  absorb(cells: Cells, renumbering: Renumbering = {}): this {
    const count = cells.a.length;
    this.reserve(count, isWeighted(cells));
    for (const name of this.sumNames()) this.cells[name].set(cells[name], this.length);
    for (const axis of AXES)
      renumber(cells[axis], renumbering[axis], this.cells[axis].subarray(this.length, this.length + count));
    this.length += count;
    return this;
  }

  /** Returns a function that restores the table. Cells once written are never changed, so nothing is copied. */
  checkpoint(): () => void {
    const { cells, length, distinct } = this;
    return () => {
      this.cells = cells;
      this.length = length;
      this.distinct = distinct;
    };
  }

  /** Keeps memory in proportion to the distinct cells. It moves them, so an earlier `length` no longer marks a place. */
  tidy(): void {
    if (this.length > 4096 + 2 * this.distinct) this.coalesce();
  }

  /** The cells as they were added, some perhaps more than once. */
  unsorted(): Cells {
    return sliceCells(this.cells, 0, this.length);
  }

  /** Each cell once, in order of c, then a, then b. */
  sorted(): Cells {
    if (this.length > this.distinct) this.coalesce();
    return this.unsorted();
  }

  private sumNames(): ('rows' | 'weight' | 'square')[] {
    return isWeighted(this.cells) ? ['rows', 'weight', 'square'] : ['rows'];
  }

  private reserve(more: number, hasWeights: boolean): void {
    if (this.length + more <= this.cells.a.length && (!hasWeights || isWeighted(this.cells))) return;
    const old = this.unsorted();
    // Room that is never written costs nothing, and each move costs a copy.
    const room = Math.max(16, this.length + more, 8 * Math.min(this.length, 2 ** 20), 2 * this.length);
    this.cells = makeCells(room, hasWeights || isWeighted(old));
    this.length = 0;
    this.absorb(old);
  }

  private coalesce(): void {
    const before = this.unsorted();
    const after = coalesced(before);
    if (after !== before) this.cells = after;
    this.length = after.a.length;
    this.distinct = after.a.length;
  }
}

function isStrictlyOrdered({ a, b, c }: Cells): boolean {
  for (let at = 1; at < a.length; at++)
    if ((c[at] - c[at - 1] || a[at] - a[at - 1] || b[at] - b[at - 1]) <= 0) return false;
  return true;
}

function coalesced(old: Cells): Cells {
  if (isStrictlyOrdered(old)) return old;
  const order = [old.b, old.a, old.c].reduce(sortedBy, undefined as Uint32Array | undefined);
  const hasWeights = isWeighted(old);
  const cells = makeCells(old.a.length, hasWeights);
  let last = -1;
  for (let at = 0; at < old.a.length; at++) {
    const from = order ? order[at] : at;
    if (last < 0 || old.b[from] !== cells.b[last] || old.a[from] !== cells.a[last] || old.c[from] !== cells.c[last]) {
      last++;
      cells.a[last] = old.a[from];
      cells.b[last] = old.b[from];
      cells.c[last] = old.c[from];
    }
    cells.rows[last] += old.rows[from];
    if (!hasWeights) continue;
    cells.weight[last] += old.weight[from];
    cells.square[last] += old.square[from];
  }
  return sliceCells(cells, 0, last + 1);
}

/** Stable radix passes that reorder `order` by `keys`. No order stands for the original one. */
function sortedBy(order: Uint32Array | undefined, keys: Int32Array): Uint32Array | undefined {
  let least = keys[0];
  let greatest = least;
  for (let at = 1; at < keys.length; at++) {
    if (keys[at] < least) least = keys[at];
    if (keys[at] > greatest) greatest = keys[at];
  }
  const bits = 32 - Math.clz32(greatest - least);
  const digitBits = Math.min(bits, Math.max(6, Math.min(16, 32 - Math.clz32(keys.length))));
  const mask = (1 << digitBits) - 1;
  let sorted = order;
  for (let shift = 0; shift < bits; shift += digitBits) {
    const places = new Uint32Array(mask + 2);
    for (let at = 0; at < keys.length; at++) places[(((keys[at] - least) >>> shift) & mask) + 1]++;
    for (let digit = 1; digit <= mask; digit++) places[digit] += places[digit - 1];
    const next = new Uint32Array(keys.length);
    for (let at = 0; at < keys.length; at++) {
      const from = sorted ? sorted[at] : at;
      next[places[((keys[from] - least) >>> shift) & mask]++] = from;
    }
    sorted = next;
  }
  return sorted;
}
