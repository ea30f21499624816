import { axisOf, encodeBytes, withoutValidity } from '../dataset/axis.js';
import type { NamedColumn } from '../dataset/column.js';
import { isNested, valueAt } from '../dataset/column.js';
import { indicatorOf } from '../dataset/label-sets.js';
import { Selection } from '../dataset/selection.js';
import { typeOf, U8 } from '../engine/arrays.js';
import { packBits } from '../engine/diagnosis.js';
import type { Engine } from '../engine/engine.js';
import { emptyBits } from '../engine/js/diagnosis-types.js';
import { AciertoError } from '../errors/error.js';
import { printable, showCount } from '../errors/show.js';

/** The rows that a question is about, in the form that each kind of pass reads fastest. */
export interface Mask {
  bytes: Uint8Array;
  bits: Int32Array;
  selection: Selection;
}

/** The selection's count is -1 if a byte is neither 0 nor 1. */
export function maskOf(engine: Engine, bytes: Uint8Array): Mask {
  const bits = emptyBits(bytes.length);
  return { bytes, bits, selection: new Selection(engine, bytes, 1, packBits(engine, bytes, bits)) };
}

/** Refuses a column that does not have one value for each of a dataset's rows. */
export function checkOneValueARow(column: NamedColumn, rows: number): void {
  const name = printable(column.argument);
  if (isNested(column) && column.width !== 1)
    throw new AciertoError('invalid-column', `${name} has a list in each row, where one value is expected.`);
  if (column.rows === rows) return;
  throw new AciertoError(
    'length-mismatch',
    `The dataset has ${showCount(rows)} rows but ${name} has ${showCount(column.rows)}.`,
    'Give a value for every row, in the same order.',
  );
}

const NEITHER = 2;

/** From booleans or 0/1. Bytes are borrowed. */
export function readMask(engine: Engine, column: NamedColumn, rows: number): Mask {
  checkOneValueARow(column, rows);
  const bitOf = (value: unknown): number => (indicatorOf(value) < 0 ? NEITHER : indicatorOf(value));
  const { values, validity, dictionary = [0, 1] } = column;
  const areBits = typeOf(values) === U8 && !validity && bitOf(dictionary[0]) === 0 && bitOf(dictionary[1]) === 1;
  const bytes =
    areBits && dictionary.length === 2
      ? (values as Uint8Array)
      : encodeBytes(engine, axisOf(withoutValidity(engine, column), bitOf));
  const mask = maskOf(engine, bytes);
  if (mask.selection.count >= 0) return mask;
  const row = bytes.findIndex((byte) => byte > 1);
  throw new AciertoError(
    'invalid-column',
    'but must be true or false, or 1 or 0.',
    'Say for every row whether it is selected.',
    { place: { argument: column.argument, row }, value: valueAt(column, row) },
  );
}
