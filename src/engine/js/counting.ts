import { F32, type FloatArray, I64, type NumericArray, setValues, typeOf } from '../arrays.js';
import type { Extent } from '../types.js';
import {
  type Axis,
  type CellSink,
  COUNTING_RUN,
  type IndicatorSums,
  isMasked,
  type RowOutcomes,
  SUMMING_RUN,
} from '../types.js';

const BLOCK = 2 ** 13;
const MAX_CELLS = 2 ** 22;

/** Copies values as 32-bit integers, with a negative one for any that is not such. Returns their OR. */
function toIntegers(values: NumericArray, integers: Int32Array): number {
  const { length } = values;
  if (typeOf(values) < I64) {
    setValues(integers, values, 0);
  } else if (typeOf(values) < F32) {
    const halves = new Int32Array(values.buffer, values.byteOffset, 2 * length);
    for (let row = 0; row < length; row++) integers[row] = halves[2 * row + 1] ? -1 : halves[2 * row];
  } else {
    const floats = values as FloatArray;
    for (let row = 0; row < length; row++) integers[row] = (floats[row] | 0) === floats[row] ? floats[row] : -1;
  }
  let bits = 0;
  for (let row = 0; row < length; row++) bits |= integers[row];
  return bits;
}

/** Reads an axis into codes of `bits` bits. Small integers are their own codes, until some other value turns up. */
class ColumnEncoder {
  bits = 0;
  readonly codes: Int32Array;
  private codeOf: Map<number | bigint, number> | undefined;
  private values: (number | bigint)[] = [];
  private readonly ids: (number | undefined)[] = [];

  constructor(private readonly axis: Axis) {
    this.codes = new Int32Array(Math.min(BLOCK, axis.length));
  }

  read(start: number, end: number): void {
    const block = this.axis.read(start, end);
    if (!this.codeOf) {
      const bits = 32 - Math.clz32(toIntegers(block, this.codes));
      if (bits <= 16 && 1 << bits <= 256 + this.axis.length) {
        this.widen(bits);
        return;
      }
      this.values = Array.from({ length: 2 ** this.bits }, (_, code) => code);
      this.codeOf = new Map(this.values.map((value, code) => [value, code]));
    }
    const { codes, codeOf, values } = this;
    for (let row = 0; row < block.length; row++) {
      let code = codeOf.get(block[row]);
      if (code === undefined) {
        code = values.push(block[row]) - 1;
        codeOf.set(block[row], code);
      }
      codes[row] = code;
    }
    this.widen(32 - Math.clz32(values.length - 1));
  }

  idOf(code: number): number {
    this.ids[code] ??= this.axis.idOf(this.values[code] ?? code);
    return this.ids[code];
  }

  private widen(bits: number): void {
    this.bits = Math.max(this.bits, bits);
    while (this.ids.length < 1 << bits) this.ids.push(undefined);
  }
}

export function encode(axis: Axis, ids: Uint8Array | Int32Array): void {
  const encoder = new ColumnEncoder(axis);
  for (let start = 0; start < axis.length; start += BLOCK) {
    const end = Math.min(axis.length, start + BLOCK);
    encoder.read(start, end);
    for (let row = start; row < end; row++) ids[row] = encoder.idOf(encoder.codes[row - start]);
  }
}

/** A cell for every combination of three codes:   [ a | b | c ] */
class DenseCounts {
  rows = 0;
  readonly counts: Uint32Array;
  /** Σw and Σw² of each cell. */
  private readonly sums: Float64Array | undefined;

  constructor(
    cells: number,
    private readonly shiftA: number,
    private readonly shiftB: number,
    weighted: boolean,
  ) {
    this.counts = new Uint32Array(cells);
    this.sums = weighted ? new Float64Array(2 * cells) : undefined;
  }

  add(a: Int32Array, b: Int32Array, c: Int32Array, rows: number, weights: FloatArray | undefined): void {
    const { counts, sums, shiftA, shiftB } = this;
    this.rows += rows;
    if (!weights || !sums) {
      for (let row = 0; row < rows; row++) counts[(a[row] << shiftA) | (b[row] << shiftB) | c[row]]++;
      return;
    }
    for (let row = 0; row < rows; row++) {
      const cell = (a[row] << shiftA) | (b[row] << shiftB) | c[row];
      if (weights[row] > 0) counts[cell]++;
      sums[2 * cell] += weights[row];
      sums[2 * cell + 1] += weights[row] * weights[row];
    }
  }

  drain(emit: CellSink['add']): void {
    const { counts, sums, shiftA, shiftB } = this;
    for (let cell = 0; cell < counts.length; cell++) {
      const rows = counts[cell];
      if (rows === 0) continue;
      const [b, c] = [(cell & ((1 << shiftA) - 1)) >> shiftB, cell & ((1 << shiftB) - 1)];
      emit(cell >> shiftA, b, c, rows, sums?.[2 * cell] ?? rows, sums?.[2 * cell + 1] ?? rows);
    }
  }
}

function areValid(weights: FloatArray): boolean {
  for (let row = 0; row < weights.length; row++) if (!(weights[row] >= 0 && weights[row] < Infinity)) return false;
  return true;
}

export function tabulate(axes: readonly Axis[], weights: FloatArray | undefined, sink: CellSink): boolean {
  const { length } = axes[0];
  const encoders = axes.map((axis) => new ColumnEncoder(axis));
  const absent: Axis = { ...axes[0], length, idOf: () => 0 };
  const [a, b = new ColumnEncoder(absent), c = new ColumnEncoder(absent)] = encoders;
  let sumsAreFinite = true;
  const emit: CellSink['add'] = (x, y, z, rows, weight, square) => {
    sumsAreFinite &&= weight < Infinity;
    sink.add(a.idOf(x), b.idOf(y), c.idOf(z), rows, weight, square);
  };

  let table: DenseCounts | undefined;
  for (let start = 0; start < length; start += BLOCK) {
    const rows = Math.min(BLOCK, length - start);
    const block = weights?.subarray(start, start + rows);
    if (block && !areValid(block)) return false;
    for (const encoder of encoders) encoder.read(start, start + rows);
    const cells = 2 ** (a.bits + b.bits + c.bits);
    const run = weights ? Math.max(SUMMING_RUN, cells) : COUNTING_RUN;
    if (table?.counts.length !== cells || table.rows >= run) {
      table?.drain(emit);
      const repays = cells <= Math.min(MAX_CELLS, 256 + 4 * length);
      table = repays ? new DenseCounts(cells, b.bits + c.bits, c.bits, !!weights) : undefined;
    }
    table?.add(a.codes, b.codes, c.codes, rows, block);
    // With far more cells than rows a table saves nothing, and each row is a cell of its own.
    for (let row = 0; !table && row < rows; row++) {
      const weight = block ? block[row] : 1;
      if (weight > 0) emit(a.codes[row], b.codes[row], c.codes[row], 1, weight, weight * weight);
    }
  }
  table?.drain(emit);
  return sumsAreFinite;
}

export function keep(bytes: Uint8Array, marks: Uint8Array, wanted: number, kept: Uint8Array): void {
  const size = bytes.length / marks.length;
  for (let row = 0, filled = 0; row < marks.length; row++) {
    if (marks[row] === wanted) for (let at = row * size; at < (row + 1) * size; at++) kept[filled++] = bytes[at];
  }
}

export function sumIndicators(truth: Uint8Array, predicted: Uint8Array, width: number, mask: number): IndicatorSums {
  const [inTruth, inPredicted, inBoth, known] = [0, 1, 2, 3].map(() => new Float64Array(width));
  let isSound = true;
  for (let first = 0; first < truth.length; first += width) {
    let masked = 0;
    for (let column = 0; column < width; column++) {
      const actual = truth[first + column];
      const given = predicted[first + column];
      if (isMasked(actual)) {
        isSound &&= actual === mask && ++masked < width;
        continue;
      }
      isSound &&= given <= 1;
      inTruth[column] += actual;
      inPredicted[column] += given;
      inBoth[column] += actual & given;
      known[column]++;
    }
  }
  return { inTruth, inPredicted, inBoth, known, isSound };
}

export function rowOutcomes(truth: Uint8Array, predicted: Uint8Array, width: number): RowOutcomes {
  const [tp, fp, fn] = [0, 1, 2].map(() => new Int32Array(truth.length / width));
  for (let row = 0; row < tp.length; row++) {
    for (let at = row * width; at < (row + 1) * width; at++) {
      if (isMasked(truth[at])) continue;
      tp[row] += truth[at] & predicted[at];
      fp[row] += ~truth[at] & predicted[at];
      fn[row] += truth[at] & ~predicted[at];
    }
  }
  return { tp, fp, fn };
}

export function extent(values: FloatArray): Extent {
  let [least, greatest] = [Infinity, -Infinity];
  for (let at = 0; at < values.length; at++) {
    least = Math.min(least, values[at]);
    greatest = Math.max(greatest, values[at]);
  }
  return { least, greatest };
}

/** -1 if the row holds a NaN. */
export function highestColumn(scores: FloatArray, first: number, width: number): number {
  let best = 0;
  let highest = -Infinity;
  for (let column = 0; column < width; column++) {
    const score = scores[first + column];
    if (score <= highest) continue;
    if (Number.isNaN(score)) return -1;
    highest = score;
    best = column;
  }
  return best;
}

export function argmax(scores: FloatArray, width: number): Int32Array | undefined {
  const columns = new Int32Array(scores.length / width).map((_, row) => highestColumn(scores, row * width, width));
  return columns.includes(-1) ? undefined : columns;
}

export function highestPlanes(scores: FloatArray, classes: number, plane: number): Int32Array | undefined {
  const found = new Int32Array(scores.length / classes);
  const highest = new Float64Array(plane);
  for (let first = 0, at = 0; first < found.length; first += plane) {
    highest.fill(-Infinity);
    for (let label = 0; label < classes; label++) {
      for (let element = 0; element < plane; element++, at++) {
        if (scores[at] <= highest[element]) continue;
        if (Number.isNaN(scores[at])) return undefined;
        highest[element] = scores[at];
        found[first + element] = label;
      }
    }
  }
  return found;
}
