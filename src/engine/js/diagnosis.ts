import type { FloatArray } from '../arrays.js';
import { LAST_OF_SCORE } from '../types.js';
import { type Block, type CodeRange, cellsIn, TERMS, type WriteTerms } from './diagnosis-types.js';

const WINDOW = 2 ** 12;

export function packBits(bytes: Uint8Array, bits: Int32Array): number {
  let [seen, ones] = [0, 0];
  for (let row = 0; row < bytes.length; row++) {
    seen |= bytes[row];
    ones += bytes[row];
    bits[row >>> 5] |= bytes[row] << row;
  }
  return seen > 1 ? -1 : ones;
}

function onesIn(word: number): number {
  const pairs = word - ((word >>> 1) & 0x55555555);
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

export function countBits(mask: Int32Array, a: Int32Array, b: Int32Array): number[] {
  let [inA, inB, inBoth] = [0, 0, 0];
  for (let at = 0; at < mask.length; at++) {
    inA += onesIn(mask[at] & a[at]);
    inB += onesIn(mask[at] & b[at]);
    inBoth += onesIn(mask[at] & a[at] & b[at]);
  }
  return [inA, inB, inBoth];
}

export function keepSorted(entries: Uint32Array, bits: Int32Array, kept: Uint8Array | Uint32Array): void {
  const wanted = kept.BYTES_PER_ELEMENT === 1 ? 3 : -1;
  for (let at = 0, last = -1; at < entries.length; at++) {
    const entry = entries[at];
    if ((bits[entry >>> 7] >>> (entry >>> 2)) & 1) kept[++last] = entry & wanted;
    else if (last >= 0) kept[last] |= entry & LAST_OF_SCORE;
  }
}

/** The cells of the rows from `start` on. */
function findCells(block: Block, start: number, cells: Int32Array): Int32Array {
  cells.fill(0);
  for (const { codes, size } of block)
    for (let at = 0; at < cells.length; at++) cells[at] = cells[at] * size + Math.min(codes[start + at], size - 1);
  return cells;
}

export function countCrossed(blocks: readonly Block[], states: Uint8Array, stateCount: number): Uint32Array[] {
  const window = new Int32Array(WINDOW);
  return blocks.map((block) => {
    const layer = cellsIn(block);
    const table = new Uint32Array(stateCount * layer);
    for (let start = 0; start < states.length; start += WINDOW) {
      const cells = findCells(block, start, window.subarray(0, states.length - start));
      for (let at = 0; at < cells.length; at++) table[states[start + at] * layer + cells[at]]++;
    }
    return table;
  });
}

export function sumCrossed(blocks: readonly Block[], rows: number, write: WriteTerms): Float64Array[] {
  const [window, terms] = [new Int32Array(WINDOW), new Float64Array(TERMS * WINDOW)];
  const tables = blocks.map((block) => new Float64Array(TERMS * cellsIn(block)));
  for (let start = 0; start < rows; start += WINDOW) {
    write(start, terms.subarray(0, TERMS * (rows - start)));
    for (const [index, table] of tables.entries()) {
      const cells = findCells(blocks[index], start, window.subarray(0, rows - start));
      for (let at = 0; at < cells.length; at++)
        for (let term = 0; term < TERMS; term++) table[TERMS * cells[at] + term] += terms[TERMS * at + term];
    }
  }
  return tables;
}

export function eachRowsWithin(a: CodeRange, b: CodeRange, use: (rows: Uint32Array) => void): void {
  const found = new Uint32Array(WINDOW);
  const isWithin = ({ codes, first, last }: CodeRange, row: number): boolean =>
    codes[row] >= first && codes[row] <= last;
  for (let start = 0; start < a.codes.length; start += WINDOW) {
    let count = 0;
    for (let row = start, end = Math.min(a.codes.length, start + WINDOW); row < end; row++)
      if (isWithin(a, row) && isWithin(b, row)) found[count++] = row;
    use(found.subarray(0, count));
  }
}

export function binByCuts(values: FloatArray, cuts: Float64Array): Uint8Array {
  const codes = new Uint8Array(values.length);
  for (let row = 0; row < codes.length; row++) {
    let code = cuts.length + +Number.isNaN(values[row]);
    for (let at = 0; at < cuts.length; at++) code -= +(values[row] < cuts[at]);
    codes[row] = code;
  }
  return codes;
}

export function greatestCode(codes: Uint8Array): number {
  let greatest = 0;
  for (let row = 0; row < codes.length; row++) if (codes[row] > greatest) greatest = codes[row];
  return greatest;
}
