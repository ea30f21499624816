import type { FloatArray, NumericArray } from '../arrays.js';
import type { Axis, CellSink, IndicatorSums, RowOutcomes } from '../engine.js';

const BLOCK = 2 ** 16;

/** Numbers an axis's distinct values in order of appearance. */
class Codes {
  readonly values: (number | bigint)[] = [];
  private readonly ids: number[] = [];
  private readonly ofSmall: number[] = new Array(256).fill(-1);
  private readonly ofOthers = new Map<number | bigint, number>();
  private readonly axis: Axis;

  constructor(axis: Axis) {
    this.axis = axis;
  }

  write(values: NumericArray, codes: Int32Array): Int32Array {
    for (let row = 0; row < values.length; row++) {
      const value = values[row];
      const small = typeof value === 'number' && (value & 255) === value;
      const code = small ? this.ofSmall[value] : (this.ofOthers.get(value) ?? -1);
      codes[row] = code >= 0 ? code : this.values.push(value) - 1;
      if (code >= 0) continue;
      if (small) this.ofSmall[value] = codes[row];
      else this.ofOthers.set(value, codes[row]);
    }
    return codes;
  }

  idOf(code: number): number {
    while (this.ids.length <= code) this.ids.push(Number.NaN);
    if (Number.isNaN(this.ids[code])) this.ids[code] = this.axis.idOf(this.values[code]);
    return this.ids[code];
  }
}

export function encode(axis: Axis, ids: Uint8Array | Int32Array): void {
  const coding = new Codes(axis);
  const codes = new Int32Array(Math.min(BLOCK, axis.length));
  for (let start = 0; start < axis.length; start += BLOCK) {
    const end = Math.min(axis.length, start + BLOCK);
    coding.write(axis.read(start, end), codes);
    for (let row = start; row < end; row++) ids[row] = coding.idOf(codes[row - start]);
  }
}

export function tabulate(axes: readonly Axis[], weights: FloatArray | undefined, sink: CellSink): boolean {
  const { length } = axes[0];
  const codings = axes.map((axis) => new Codes(axis));
  const [a, b, c] = [0, 1, 2].map(() => new Int32Array(Math.min(BLOCK, length)));
  const idOf = (axis: number, code: number): number => (axis < axes.length ? codings[axis].idOf(code) : 0);

  for (let start = 0; start < length; start += BLOCK) {
    const rows = Math.min(BLOCK, length - start);
    const [sizeA, sizeB = 1, sizeC = 1] = codings.map((coding, axis) => {
      coding.write(axes[axis].read(start, start + rows), [a, b, c][axis]);
      return coding.values.length;
    });
    // With more cells than rows a table saves nothing, and each row is a cell of its own.
    const cells = sizeA * sizeB * sizeC <= rows ? sizeA * sizeB * sizeC : 0;
    const [counts, sums, squares] = [0, 1, 2].map(() => new Float64Array(cells));
    for (let row = 0; row < rows; row++) {
      const weight = weights ? weights[start + row] : 1;
      if (!(weight >= 0 && weight < Infinity)) return false;
      if (weight === 0) continue;
      if (cells === 0) {
        sink.add(idOf(0, a[row]), idOf(1, b[row]), idOf(2, c[row]), 1, weight, weight * weight);
        continue;
      }
      const cell = (a[row] * sizeB + b[row]) * sizeC + c[row];
      counts[cell]++;
      if (!weights) continue;
      sums[cell] += weight;
      squares[cell] += weight * weight;
    }
    for (const [cell, count] of counts.entries()) {
      if (count === 0) continue;
      const [first, second] = [Math.floor(cell / sizeC / sizeB), Math.floor(cell / sizeC) % sizeB];
      const [weight, square] = weights ? [sums[cell], squares[cell]] : [count, count];
      sink.add(idOf(0, first), idOf(1, second), idOf(2, cell % sizeC), count, weight, square);
    }
  }
  return true;
}

export function sumIndicators(truth: Uint8Array, predicted: Uint8Array, width: number): IndicatorSums | undefined {
  const [inTruth, inPredicted, inBoth] = [0, 1, 2].map(() => new Float64Array(width));
  for (let at = 0; at < truth.length; ) {
    for (let column = 0; column < width; column++, at++) {
      if ((truth[at] | predicted[at]) > 1) return undefined;
      inTruth[column] += truth[at];
      inPredicted[column] += predicted[at];
      inBoth[column] += truth[at] & predicted[at];
    }
  }
  return { inTruth, inPredicted, inBoth };
}

export function rowOutcomes(truth: Uint8Array, predicted: Uint8Array, width: number): RowOutcomes {
  const [tp, fp, fn] = [0, 1, 2].map(() => new Int32Array(truth.length / width));
  for (let row = 0; row < tp.length; row++) {
    for (let at = row * width; at < (row + 1) * width; at++) {
      tp[row] += truth[at] & predicted[at];
      fp[row] += ~truth[at] & predicted[at];
      fn[row] += truth[at] & ~predicted[at];
    }
  }
  return { tp, fp, fn };
}
