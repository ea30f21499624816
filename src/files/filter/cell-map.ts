// A number for each cell of a column, in whatever form the file gave it. Equal cells are worked out once.

import { I64, type NumericArray, typeOf, U64 } from '../../engine/arrays.js';
import { lengthOfCell, type RawCells, type RawColumn, startOfCell } from '../raw-cells.js';
import { Translation } from '../values/translation.js';

export interface CellRule {
  /** A missing cell is null. */
  ofCell(cell: unknown): number;
  /** A short cut for undecoded cells, which gives NaN for one that it leaves to `ofCell`. */
  ofBytes?(bytes: Uint8Array, start: number, end: number): number;
  /** Whether the numbers of this column are their own results. */
  keeps?(column: RawColumn): boolean;
}

/** Slots of the table of recent cells. */
const SLOTS = 2 ** 12;

function areSame(bytes: Uint8Array, a: number, b: number, length: number): boolean {
  for (let at = 0; at < length; at++) if (bytes[a + at] !== bytes[b + at]) return false;
  return true;
}

/** By their two words, since making a BigInt of each takes far longer. */
function widenIntegers(values: NumericArray, numbers: Float64Array): void {
  const words = new Int32Array(values.buffer, values.byteOffset, 2 * values.length);
  const isSigned = typeOf(values) === I64;
  for (let row = 0; row < numbers.length; row++)
    numbers[row] = (isSigned ? words[2 * row + 1] : words[2 * row + 1] >>> 0) * 2 ** 32 + (words[2 * row] >>> 0);
}

export class CellMap {
  private readonly translation: Translation<number>;
  private results = new Float64Array(0);

  constructor(private readonly rule: CellRule) {
    this.translation = new Translation((cell) => rule.ofCell(cell ?? null));
  }

  /** Of a column with one value a row. The array is lent until the next call. */
  of(column: RawColumn): Float64Array {
    const { rows, values, dictionary, validity, raw } = column;
    if (this.results.length < rows) this.results = new Float64Array(rows + (rows >> 2));
    const results = this.results.subarray(0, rows);
    const missing = this.rule.ofCell(null);
    if (raw) this.mapBytes(raw, values as Float64Array, results);
    else if (dictionary) {
      const known = this.translation.of(dictionary);
      for (let row = 0; row < rows; row++) results[row] = known[Number(values[row])] ?? missing;
    } else if (!this.rule.keeps?.(column)) this.mapNumbers(values, results);
    else if (typeOf(values) === I64 || typeOf(values) === U64) widenIntegers(values, results);
    else results.set(values as Float64Array);
    for (let row = 0; validity && row < rows; row++) if (validity[row] === 0) results[row] = missing;
    return results;
  }

  private mapNumbers(values: NumericArray, results: Float64Array): void {
    for (let row = 0; row < results.length; row++) {
      const value = values[row];
      results[row] =
        value === values[row - 1] ? results[row - 1] : this.rule.ofCell(Number.isNaN(value) ? null : value);
    }
  }

  private mapBytes(raw: RawCells, handles: Float64Array, results: Float64Array): void {
    const [{ bytes }, { ofBytes, ofCell }] = [raw, this.rule];
    // For each hash, the last row that had it.
    const recent = new Int32Array(SLOTS).fill(-1);
    for (let row = 0; row < results.length; row++) {
      const start = startOfCell(handles[row]);
      const length = lengthOfCell(handles[row]);
      if (ofBytes) {
        results[row] = ofBytes(bytes, start, start + length);
        if (!Number.isNaN(results[row])) continue;
      }
      let hash = length;
      for (let at = start; at < start + length; at++) hash = Math.imul(hash ^ bytes[at], 0x9e3779b1);
      const slot = hash >>> 20;
      const other = recent[slot];
      const isKnown =
        other >= 0 &&
        lengthOfCell(handles[other]) === length &&
        areSame(bytes, startOfCell(handles[other]), start, length);
      results[row] = isKnown ? results[other] : ofCell(raw.cellOf(handles[row]));
      if (!isKnown) recent[slot] = row;
    }
  }
}
