// What each of Parquet's types becomes in a column.

import type { SchemaElement } from 'hyparquet';
import {
  decimalValue,
  NANOSECONDS,
  spellBinary,
  spellDecimal,
  spellText,
  spellTime,
  spellTimeOfDay,
  spellUuid,
} from '../../../dataset/inputs/spell.js';
import { F32, F64, I32, I64, U8, U16, U32, U64 } from '../../../engine/arrays.js';
import type { Wanted } from '../../table.js';

/** Reads the value whose bytes start at an address. */
export type ReadValue<T> = (view: DataView, at: number, length: number) => T;

/** `array` is the place in `ARRAY_TYPES` of the column's array, unless its values are narrowed to bytes. */
export type Kind = { array: number } & (
  | { name: 'floats' | 'halves' | 'booleans' }
  | { name: 'integers'; mayNarrow: boolean }
  /** Codes into a dictionary, for which each distinct value is spelt once. */
  | { name: 'coded'; spell: ReadValue<unknown> }
  | { name: 'converted'; convert: ReadValue<number>; isTime: boolean }
);

/** The bytes in a stored value, or 0 where they vary or are a bit. */
export function storedSize({ type, type_length = 0 }: SchemaElement): number {
  if (type === 'FIXED_LEN_BYTE_ARRAY' && type_length < 1) throw new Error('a column of fixed length has none');
  const sizes = { INT32: 4, FLOAT: 4, INT64: 8, DOUBLE: 8, INT96: 12, FIXED_LEN_BYTE_ARRAY: type_length };
  return type && type !== 'BOOLEAN' && type !== 'BYTE_ARRAY' ? sizes[type] : 0;
}

const coded = (spell: ReadValue<unknown>): Kind => ({ name: 'coded', array: I32, spell });
const converted = (convert: ReadValue<number>, isTime = false): Kind => ({
  name: 'converted',
  array: F64,
  convert,
  isTime,
});

const bytesAt: ReadValue<Uint8Array> = ({ buffer }, at, length) => new Uint8Array(buffer, at, length);
const integerAt: ReadValue<bigint> = (view, at, length) =>
  length === 4 ? BigInt(view.getInt32(at, true)) : view.getBigInt64(at, true);

/** `isList` if a row holds several values. */
export function kindOf(element: SchemaElement, use: Wanted['use'], isList: boolean): Kind {
  const { type, logical_type: logical, converted_type: older } = element;
  const annotation = logical?.type ?? older ?? '';
  const isNumber = use === 'number';
  if (type === 'BOOLEAN') return { name: 'booleans', array: U8 };
  if (type === 'FLOAT' || type === 'DOUBLE') {
    // Spark's classes are doubles.
    if (use === 'label' && !isList)
      return coded((view, at, length) => (length === 4 ? view.getFloat32(at, true) : view.getFloat64(at, true)));
    return { name: 'floats', array: type === 'FLOAT' ? F32 : F64 };
  }
  if (type === 'INT96') return isNumber ? converted(millisecondsOfInt96, true) : coded(spellInt96);
  if (annotation === 'DECIMAL') return decimalKind(element, isNumber);
  if (type === 'INT32' || type === 'INT64') {
    if (annotation === 'DATE' || annotation.startsWith('TIME')) return timeKind(element, annotation, isNumber);
    const isUnsigned = logical?.type === 'INTEGER' ? !logical.isSigned : annotation.startsWith('UINT');
    const [signed, unsigned] = type === 'INT32' ? [I32, U32] : [I64, U64];
    return { name: 'integers', array: isUnsigned ? unsigned : signed, mayNarrow: use !== 'id' };
  }
  if (annotation === 'FLOAT16' && storedSize(element) === 2) return { name: 'halves', array: U16 };
  const isText = ['STRING', 'UTF8', 'ENUM', 'JSON'].includes(annotation);
  const spell = isText ? spellText : annotation === 'UUID' ? spellUuid : spellBinary;
  return coded((view, at, length) => spell(bytesAt(view, at, length)));
}

function timeKind({ logical_type: logical }: SchemaElement, annotation: string, isNumber: boolean): Kind {
  const unit = logical && 'unit' in logical ? logical.unit : annotation.split('_')[1];
  const { day, milli, micro, nano } = NANOSECONDS;
  const tick = { MILLIS: milli, MICROS: micro, NANOS: nano }[unit] ?? day;
  const isOfDay = /^TIME(_|$)/.test(annotation);
  const spell = isOfDay ? spellTimeOfDay : spellTime;
  if (!isNumber) return coded((view, at, length) => spell(integerAt(view, at, length), tick));
  // The high word's whole milliseconds are kept apart, so that only the last sum is rounded.
  const ticks = Math.max(1, milli / tick);
  const [whole, rest] = [Math.floor(2 ** 32 / ticks), 2 ** 32 % ticks];
  return converted((view, at, length) => {
    if (length === 4) return view.getInt32(at, true) * (tick / milli);
    const high = view.getInt32(at + 4, true);
    return high * whole + (high * rest + view.getUint32(at, true)) / ticks;
  }, !isOfDay);
}

/** INT96 is [ nanoseconds since midnight, 8 bytes | Julian day, 4 bytes ]. */
const JULIAN_1970 = 2440588;

const spellInt96: ReadValue<string> = (view, at) =>
  spellTime(
    BigInt(view.getInt32(at + 8, true) - JULIAN_1970) * BigInt(NANOSECONDS.day) + view.getBigInt64(at, true),
    NANOSECONDS.nano,
  );

const millisecondsOfInt96: ReadValue<number> = (view, at) =>
  (view.getInt32(at + 8, true) - JULIAN_1970) * (NANOSECONDS.day / NANOSECONDS.milli) +
  roughInteger(view, at, 8) / NANOSECONDS.milli;

// These two are exact up to 2^53.

const roughInteger: ReadValue<number> = (view, at, length) =>
  length === 4 ? view.getInt32(at, true) : view.getInt32(at + 4, true) * 2 ** 32 + view.getUint32(at, true);

const roughBigEndian: ReadValue<number> = (view, at, length) => {
  let value = length && view.getInt8(at);
  for (let byte = 1; byte < length; byte++) value = value * 256 + view.getUint8(at + byte);
  return value;
};

const bigEndianAt: ReadValue<bigint> = (view, at, length) =>
  BigInt.asIntN(
    8 * length,
    bytesAt(view, at, length).reduce((value, byte) => (value << 8n) | BigInt(byte), 0n),
  );

/** Far past the 76 digits of the widest decimal that writers have. */
const MAX_SCALE = 1000;
/** The greatest power of ten that a float64 holds exactly. */
const EXACT_SCALE = 22;

function decimalKind({ type, logical_type: logical, scale: older = 0 }: SchemaElement, isNumber: boolean): Kind {
  const scale = logical?.type === 'DECIMAL' ? logical.scale : older;
  if (!(Math.abs(scale) <= MAX_SCALE)) throw new Error("a decimal's scale is unsound");
  const [exact, rough] = type?.startsWith('INT') ? [integerAt, roughInteger] : [bigEndianAt, roughBigEndian];
  if (!isNumber) return coded((view, at, length) => spellDecimal(exact(view, at, length), scale));
  const unit = scale >= 0 && scale <= EXACT_SCALE ? Number(`1e${scale}`) : 0;
  // The quotient of two exact numbers is the nearest float64.
  const convert: ReadValue<number> = (view, at, length) => {
    const unscaled = rough(view, at, length);
    return unit && Number.isSafeInteger(unscaled) ? unscaled / unit : decimalValue(exact(view, at, length), scale);
  };
  return type === 'BYTE_ARRAY' ? coded(convert) : converted(convert);
}
