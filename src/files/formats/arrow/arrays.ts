// A field's own buffers as an array that is safe to decode: every length, offset and code has been checked.

import type { ArrowArray } from '../../../dataset/inputs/arrow-array.js';
import * as arrow from '../../../dataset/inputs/arrow-array.js';
import { sizeOf } from '../../../dataset/inputs/arrow-values.js';
import { ARRAY_TYPES, type NumericArray } from '../../../engine/arrays.js';
import type { Batch } from './batch.js';
import type { Field, FieldType } from './schema.js';

const LARGE = [arrow.LARGE_BINARY, arrow.LARGE_UTF8, arrow.LARGE_LIST, arrow.LARGE_LIST_VIEW];
const INTEGER_BITS = [8, 16, 32, 64];
const FLOATS = new Map([
  [16, Uint16Array],
  [32, Float32Array],
  [64, Float64Array],
] as [number, ArrayType][]);

type ArrayType = (typeof ARRAY_TYPES)[number];

/** Whether we know how the type's values lie in memory. No decimal has more than 76 digits. */
export function isKnown({ typeId, bitWidth = 0, scale = 0, unit = 0, stride = 0 }: FieldType): boolean {
  if (typeId === arrow.INT) return INTEGER_BITS.includes(bitWidth);
  if (typeId === arrow.FLOAT) return FLOATS.has(bitWidth);
  if (typeId === arrow.DECIMAL) return [32, 64, 128, 256].includes(bitWidth) && Math.abs(scale) <= 76;
  if (typeId === arrow.TIME && bitWidth !== (unit < 2 ? 32 : 64)) return false;
  const isListed = typeId >= arrow.NULL && typeId <= arrow.LARGE_LIST_VIEW;
  return isListed && typeId !== arrow.UNION && typeId !== arrow.INTERVAL && unit >= 0 && unit <= 3 && stride >= 0;
}

function typed(bytes: Uint8Array, Type: ArrayType, length: number): NumericArray {
  if (bytes.length < length * Type.BYTES_PER_ELEMENT) throw new Error('a column has fewer values than it declares');
  return new Type(bytes.buffer as ArrayBuffer, bytes.byteOffset, length);
}

/** Without its children or its dictionary. The `values` of a list view are its sizes. */
export async function readArray(batch: Batch, field: Field): Promise<ArrowArray> {
  const [{ type }, { length, nullCount, first, end }] = [field, batch.node(field)];
  const array: ArrowArray = { type, length, nullCount, stride: type.stride, values: new Uint8Array(0), children: [] };
  if (first === end || length === 0) return array;
  const buffers: Uint8Array[] = [];
  for (let index = first; index < end; index++) buffers.push(await batch.buffer(index));
  const [bits, second, third] = buffers;
  const nulls = bits.length && countNulls(typed(bits, Uint8Array, Math.ceil(length / 8)) as Uint8Array, length);
  if (nulls !== nullCount) throw new Error('a column does not have the nulls that it declares');
  array.validity = bits;

  const { typeId, bitWidth = 0, signed } = type;
  const offsetsIn = (bytes: Uint8Array, count: number): Int32Array =>
    arrow.narrowed(typed(bytes, LARGE.includes(typeId) ? BigInt64Array : Int32Array, count), 0, count);
  switch (typeId) {
    case arrow.STRUCT:
    case arrow.FIXED_LIST:
      return array;
    case arrow.BOOL:
      return { ...array, values: typed(second, Uint8Array, Math.ceil(length / 8)) };
    case arrow.INT:
    case arrow.DURATION:
      return { ...array, values: typed(second, ARRAY_TYPES[2 * INTEGER_BITS.indexOf(bitWidth) + +!signed], length) };
    case arrow.FLOAT:
      return { ...array, values: typed(second, FLOATS.get(bitWidth) as ArrayType, length) };
    case arrow.LIST:
    case arrow.LARGE_LIST:
    case arrow.MAP:
      return { ...array, offsets: ascending(offsetsIn(second, length + 1), batch.node(field.children[0]).length) };
    case arrow.LIST_VIEW:
    case arrow.LARGE_LIST_VIEW:
      return { ...array, offsets: offsetsIn(second, length), values: offsetsIn(third, length) };
    case arrow.BINARY:
    case arrow.UTF8:
    case arrow.LARGE_BINARY:
    case arrow.LARGE_UTF8:
      return { ...array, offsets: ascending(offsetsIn(second, length + 1), third.length), values: third };
    case arrow.BINARY_VIEW:
    case arrow.UTF8_VIEW:
      return withSoundViews({ ...array, values: typed(second, Int32Array, 4 * length), data: buffers.slice(2) });
    default:
      return { ...array, values: typed(second, Uint8Array, length * sizeOf(type, type.stride)) };
  }
}

function countNulls(bits: Uint8Array, length: number): number {
  let nulls = 0;
  for (let at = 0; at < bits.length; at++)
    for (let zeros = ~bits[at] & (255 >> Math.max(0, 8 * at + 8 - length)); zeros; zeros &= zeros - 1) nulls++;
  return nulls;
}

export const isValid = ({ nullCount, validity }: ArrowArray, row: number): boolean =>
  nullCount === 0 || (((validity as Uint8Array)[row >>> 3] >> (row & 7)) & 1) === 1;

function ascending(offsets: Int32Array, limit: number): Int32Array {
  let isSound = offsets[offsets.length - 1] >>> 0 <= limit;
  for (let at = 1; at < offsets.length; at++) if (offsets[at] >>> 0 < offsets[at - 1] >>> 0) isSound = false;
  if (!isSound) throw new Error('an offset lies outside its column');
  return offsets;
}

function withSoundViews(array: ArrowArray): ArrowArray {
  const [words, { data = [] }] = [array.values as Int32Array, array];
  for (let row = 0, at = 0; row < array.length; row++, at += 4) {
    const length = words[at] >>> 0;
    if (length <= arrow.INLINE_BYTES || !isValid(array, row)) continue;
    if ((words[at + 3] >>> 0) + length > (data[words[at + 2]]?.length ?? 0))
      throw new Error('an offset lies outside its column');
  }
  return array;
}

export function checkCodes(array: ArrowArray, size: number): void {
  const { values } = array;
  for (let row = 0; row < values.length; row++)
    if ((values[row] >= size || values[row] < 0) && isValid(array, row))
      throw new Error('a code lies outside its dictionary');
}
