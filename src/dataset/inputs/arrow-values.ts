// Arrow's values that no typed array holds: text, binary, decimals and times.

import { bytesOf, type NumericArray } from '../../engine/arrays.js';
import type { Column } from '../column.js';
import { flatColumn } from '../column.js';
import type { ArrowArray, ArrowType } from './arrow-array.js';
import * as arrow from './arrow-array.js';
import type { ByteDictionary } from './byte-dictionary.js';
import {
  decimalValue,
  NANOSECONDS,
  spellBinary,
  spellDecimal,
  spellText,
  spellTime,
  spellTimeOfDay,
  spellUuid,
} from './spell.js';

const viewOf = ({ buffer, byteOffset, byteLength }: NumericArray): DataView =>
  new DataView(buffer, byteOffset, byteLength);

/** Two's complement, little-endian. */
const integerOf = (bytes: Uint8Array): bigint =>
  BigInt.asIntN(
    8 * bytes.length,
    bytes.reduceRight((sum, byte) => (sum << 8n) | BigInt(byte), 0n),
  );

/** In nanoseconds. */
const tickOf = ({ typeId, unit = 0 }: ArrowType): number =>
  typeId === arrow.DATE ? (unit ? NANOSECONDS.milli : NANOSECONDS.day) : NANOSECONDS.second / 1000 ** unit;

/** The bytes in a decimal, a time or a binary value of fixed size. */
export const sizeOf = ({ typeId, unit, bitWidth = 64 }: ArrowType, stride = 0): number =>
  typeId === arrow.FIXED_BINARY ? stride : typeId === arrow.DATE && !unit ? 4 : bitWidth / 8;

/** How a value's bytes read as a label. Undefined for other types. */
export function spellerOf(type: ArrowType): ((bytes: Uint8Array) => unknown) | undefined {
  switch (type.typeId) {
    case arrow.UTF8:
    case arrow.LARGE_UTF8:
    case arrow.UTF8_VIEW:
      return spellText;
    case arrow.BINARY:
    case arrow.LARGE_BINARY:
    case arrow.BINARY_VIEW:
    case arrow.FIXED_BINARY:
      return type.isUuid ? spellUuid : spellBinary;
    case arrow.DECIMAL:
      return (bytes) => spellDecimal(integerOf(bytes), type.scale ?? 0);
    case arrow.DATE:
    case arrow.TIMESTAMP:
      return (bytes) => spellTime(integerOf(bytes), tickOf(type));
    case arrow.TIME:
      return (bytes) => spellTimeOfDay(integerOf(bytes), tickOf(type));
    default:
      return undefined;
  }
}

/** Codes for the values from `start` on. Those that are not valid are left at 0. */
export function encodeBytes(
  array: ArrowArray,
  start: number,
  codes: Int32Array,
  dictionary: ByteDictionary,
  validity?: Uint8Array,
): void {
  const { type, values } = array;
  const view = viewOf(values);
  const bounds = array.valueOffsets ?? array.offsets;
  if (type.typeId >= arrow.BINARY_VIEW) {
    const buffers = (array.variadicBuffers ?? array.data ?? []).map(viewOf);
    for (let row = 0, at = start * arrow.VIEW_BYTES; row < codes.length; row++, at += arrow.VIEW_BYTES) {
      if (validity?.[row] === 0) continue;
      const length = view.getInt32(at, true);
      codes[row] =
        length <= arrow.INLINE_BYTES
          ? dictionary.codeOf(view, at + 4, length)
          : dictionary.codeOf(buffers[view.getInt32(at + 8, true)], view.getInt32(at + 12, true), length);
    }
  } else if (bounds) {
    const offsets = arrow.narrowed(bounds, start, start + codes.length + 1);
    for (let row = 0; row < codes.length; row++)
      if (validity?.[row] !== 0)
        codes[row] = dictionary.codeOf(view, offsets[row] >>> 0, (offsets[row + 1] - offsets[row]) | 0);
  } else {
    const size = sizeOf(type, array.stride);
    for (let row = 0; row < codes.length; row++)
      if (validity?.[row] !== 0) codes[row] = dictionary.codeOf(view, (start + row) * size, size);
  }
}

/** Decimals as the nearest float64, and dates and times as milliseconds. */
export function scaledNumbers({ type, values }: ArrowArray, start: number, rows: number): Column {
  const [words, bytes, step] = [arrow.wordsOf(values), bytesOf(values), sizeOf(type) / 4];
  const isDecimal = type.typeId === arrow.DECIMAL;
  const factor = type.typeId === arrow.DATE && !type.unit ? NANOSECONDS.day / NANOSECONDS.milli : 1;
  const scale = isDecimal ? (type.scale ?? 0) : type.typeId === arrow.DATE ? 0 : 3 * (type.unit ?? 0) - 3;
  // A quotient or product of exact operands is rightly rounded, and the powers of ten up to 10^22 are exact.
  const [power, isExact] = [decimalValue(1, -Math.abs(scale)), Math.abs(scale) <= 22];
  const floats = new Float64Array(rows);
  for (let row = 0, at = start * step; row < rows; row++, at += step) {
    const whole = step === 1 ? words[at] : words[at + 1] * 2 ** 32 + (words[at] >>> 0);
    let fits = isExact && Math.abs(whole) < 2 ** 53;
    for (let word = 2; word < step; word++) fits &&= words[at + word] === words[at + 1] >> 31;
    if (fits || !isDecimal) floats[row] = scale < 0 ? whole * power : (whole * factor) / power;
    else floats[row] = decimalValue(integerOf(bytes.subarray(4 * at, 4 * (at + step))), scale);
  }
  return { ...flatColumn(floats), type: isDecimal || type.typeId === arrow.TIME ? undefined : 'time' };
}
