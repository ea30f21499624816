import { type FloatArray, U8 } from '../../arrays.js';
import { type Block, type CodeRange, cellsIn, TERMS, type WriteTerms } from '../../js/diagnosis-types.js';
import { type Heap, padded } from '../memory/heap.js';
import { WINDOW_BYTES, WINDOW_ROWS, type Workspace } from '../memory/workspace.js';
import { diagnosisKernels, withRegions } from './kernels.js';

/** What the rows add to their cells. */
interface Amounts {
  rows: number;
  /** Rows to a window. Each table comes into the cache once a window. */
  step: number;
  rowBytes: number;
  cellBytes: number;
  /** Brings the amounts of some rows to `address`. */
  load(heap: Heap, start: number, rows: number, address: number): void;
  add(heap: Heap, keys: number, amounts: number, rows: number, cells: number, table: number): void;
}

/** One pass over the rows fills the table of every block. */
function cross(workspace: Workspace, blocks: readonly Block[], amounts: Amounts): ArrayBuffer[] {
  const { step, rowBytes, cellBytes } = amounts;
  const features = [...new Set(blocks.flat())];
  const tableBytes = blocks.map((block) => cellsIn(block) * cellBytes);
  const sizes = [2 * step, rowBytes * step, ...features.map(() => step), ...tableBytes];
  return withRegions(workspace, sizes, (heap, [keys, loaded, ...regions]) => {
    const windows = new Map(features.map((feature, index) => [feature, regions[index]]));
    const tables = regions.slice(features.length);
    const { crossCodes } = diagnosisKernels(heap);
    for (const [index, table] of tables.entries()) heap.bytes.fill(0, table, table + tableBytes[index]);
    for (let start = 0; start < amounts.rows; start += step) {
      const rows = Math.min(step, amounts.rows - start);
      amounts.load(heap, start, rows, loaded);
      for (const [{ codes }, window] of windows) heap.write(codes.subarray(start, start + rows), window, U8);
      for (const [index, block] of blocks.entries()) {
        for (const feature of block)
          crossCodes(keys, windows.get(feature) as number, padded(rows), feature.size, feature === block[0]);
        amounts.add(heap, keys, loaded, rows, cellsIn(block), tables[index]);
      }
    }
    return tables.map((table, index) => heap.buffer.slice(table, table + tableBytes[index]));
  });
}

export function countCrossed(
  workspace: Workspace,
  blocks: readonly Block[],
  states: Uint8Array,
  stateCount: number,
): Uint32Array[] {
  return cross(workspace, blocks, {
    rows: states.length,
    step: 4 * WINDOW_ROWS,
    rowBytes: 1,
    cellBytes: 4 * stateCount,
    load: (heap, start, rows, address) => heap.write(states.subarray(start, start + rows), address, U8),
    add: (heap, ...parameters) => diagnosisKernels(heap).countStates(...parameters),
  }).map((table) => new Uint32Array(table));
}

export function sumCrossed(
  workspace: Workspace,
  blocks: readonly Block[],
  rows: number,
  write: WriteTerms,
): Float64Array[] {
  return cross(workspace, blocks, {
    rows,
    step: WINDOW_ROWS,
    rowBytes: 8 * TERMS,
    cellBytes: 8 * TERMS,
    load: (heap, start, count, address) => write(start, new Float64Array(heap.buffer, address, TERMS * count)),
    add: (heap, keys, terms, count, _cells, table) => diagnosisKernels(heap).addTerms(keys, terms, count, table),
  }).map((table) => new Float64Array(table));
}

export function eachRowsWithin(
  workspace: Workspace,
  a: CodeRange,
  b: CodeRange,
  use: (rows: Uint32Array) => void,
): void {
  const step = 4 * WINDOW_ROWS;
  withRegions(workspace, [step, step, 4 * step], (heap, [left, right, found]) => {
    const { rowsWithin } = diagnosisKernels(heap);
    for (let start = 0; start < a.codes.length; start += step) {
      const end = Math.min(a.codes.length, start + step);
      heap.write(a.codes.subarray(start, end), left, U8);
      heap.write(b.codes.subarray(start, end), right, U8);
      const count = rowsWithin(left, a.first, a.last, right, b.first, b.last, start, end, found);
      use(new Uint32Array(heap.buffer, found, count));
    }
  });
}

export function binByCuts(workspace: Workspace, values: FloatArray, cuts: Float64Array): Uint8Array {
  const codes = new Uint8Array(values.length);
  const sizes = [cuts.byteLength, 4 * WINDOW_ROWS, 8 * WINDOW_ROWS, WINDOW_ROWS];
  withRegions(workspace, sizes, (heap, [edges, staging, doubles, found]) => {
    heap.doubles.set(cuts, edges / 8);
    for (let start = 0; start < values.length; start += WINDOW_ROWS) {
      const window = values.subarray(start, start + WINDOW_ROWS);
      heap.writeDoubles(window, doubles, staging);
      diagnosisKernels(heap).binByCuts(doubles, padded(window.length), edges, cuts.length, found);
      codes.set(heap.bytes.subarray(found, found + window.length), start);
    }
  });
  return codes;
}

export function greatestCode(workspace: Workspace, codes: Uint8Array): number {
  return withRegions(workspace, [WINDOW_BYTES], (heap, [at]) => {
    let greatest = 0;
    for (let start = 0; start < codes.length; start += WINDOW_BYTES) {
      const window = codes.subarray(start, start + WINDOW_BYTES);
      const own = diagnosisKernels(heap).greatestCode(heap.write(window, at, U8), padded(window.length));
      greatest = Math.max(greatest, own);
    }
    return greatest;
  });
}
