import type { NumericArray } from '../../engine/arrays.js';
import { concatenate } from '../../engine/arrays.js';
import { isRecord } from '../../options/check.js';
import type { Column } from '../column.js';
import { flatColumn } from '../column.js';
import { columnOfArray } from './arrays.js';
import type { ArrowVector, Use } from './types.js';

interface ArrowChunk {
  length: number;
  values: unknown;
  dictionary?: Iterable<unknown>;
}

const ARROW = { dictionary: -1, int: 2, float: 3, half: 0 };

/** Whole numbers, floats and dictionary codes are taken as they lie in memory; the rest is read value by value. */
export function columnOfArrow(vector: ArrowVector, argument: string, use: Use): Column {
  const { typeId, precision } = vector.type as { typeId: number; precision?: number };
  const chunks = vector.data as ArrowChunk[];
  const dictionary = chunks[0]?.dictionary;
  const isRaw =
    typeId === ARROW.int ||
    (typeId === ARROW.float && precision !== ARROW.half) ||
    (typeId === ARROW.dictionary && chunks.every((chunk) => chunk.dictionary === dictionary));
  if (!isRaw || vector.nullCount > 0 || vector.length === 0)
    return columnOfArray(Array.from(vector, plainCell), argument, use);
  const values = concatenate(chunks.map((chunk) => (chunk.values as NumericArray).subarray(0, chunk.length)));
  return flatColumn(values, dictionary && Array.from(dictionary));
}

/** A cell of a list column is itself a vector. */
const plainCell = (cell: unknown): unknown =>
  isRecord(cell) && Symbol.iterator in cell ? Array.from(cell as Iterable<unknown>) : cell;
