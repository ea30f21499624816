// An Arrow schema. A type that cannot be decoded is still described, so that its buffers can be stepped over.

import { productOf } from '../../../dataset/column.js';
import type { ArrowType } from '../../../dataset/inputs/arrow-array.js';
import * as arrow from '../../../dataset/inputs/arrow-array.js';
import { show } from '../../../errors/show.js';
import { fileError } from '../../io/source.js';
import type { FlatTable } from './flatbuffer.js';

export interface FieldType extends ArrowType {
  signed?: boolean;
  /** Of a union. */
  isDense?: boolean;
  /** Of a tensor whose axes are stored in another order than they are meant. */
  isPermuted?: boolean;
}

export interface Field {
  name: string;
  type: FieldType;
  children: Field[];
  /** Where the field holds codes, and `type` is theirs. */
  dictionary?: { id: number; ordered: boolean; values: Field };
}

export interface Schema {
  fields: Field[];
  metadata: Map<string, string>;
  isBigEndian: boolean;
}

const metadataOf = (pairs: FlatTable[]): Map<string, string> =>
  new Map(pairs.map((pair) => [pair.text(0), pair.text(1)]));

export function readSchema(schema: FlatTable): Schema {
  // Tables may be shared, so a few bytes could otherwise describe a tree of any size.
  let room = schema.view.byteLength / 4;
  const readField = (field: FlatTable): Field => {
    if (--room < 0) throw new Error('its schema has more fields than it can hold');
    const [name, type, encoding] = [field.text(0), readType(field.integer(2, 1), field.table(3)), field.table(4)];
    const metadata = metadataOf(field.tables(6));
    const extension = metadata.get('ARROW:extension:name');
    if (extension === 'arrow.uuid') type.isUuid = true;
    if (extension === 'arrow.fixed_shape_tensor')
      Object.assign(type, tensorLayout(metadata.get('ARROW:extension:metadata') ?? '', type.stride));
    const values = { name, type, children: field.tables(5).map(readField) };
    if (!encoding) return values;
    const codes = encoding.table(1);
    return {
      name,
      type: codes ? readType(arrow.INT, codes) : { typeId: arrow.INT, bitWidth: 32, signed: true },
      children: [],
      dictionary: { id: encoding.integer(0, 8), ordered: encoding.integer(2, 1) !== 0, values },
    };
  };
  return {
    fields: schema.tables(1).map(readField),
    metadata: metadataOf(schema.tables(2)),
    isBigEndian: schema.integer(0, 2) !== 0,
  };
}

export const permutedAxes = (source: { name: string }, column: string): Error =>
  fileError(
    source,
    `column ${show(column)} holds tensors whose axes are permuted.`,
    'Write them from a contiguous array, as np.ascontiguousarray gives.',
  );

function tensorLayout(json: string, size?: number): Pick<FieldType, 'shape' | 'isPermuted'> {
  const { shape, permutation }: { shape: number[]; permutation?: number[] | null } = JSON.parse(json);
  if (!shape.every((length) => Number.isInteger(length) && length >= 0) || productOf(shape) !== size)
    throw new Error("a tensor's shape does not fit its values");
  return { shape, isPermuted: permutation?.some((axis, place) => axis !== place) };
}

function readType(typeId: number, table: FlatTable | undefined): FieldType {
  const integer = (field: number, size: number, absent = 0): number => table?.integer(field, size, absent) ?? absent;
  switch (typeId) {
    case arrow.INT:
      return { typeId, bitWidth: integer(0, 4), signed: integer(1, 1) !== 0 };
    case arrow.FLOAT:
      return { typeId, bitWidth: 16 * 2 ** integer(0, 2) };
    case arrow.DECIMAL:
      return { typeId, scale: integer(1, 4), bitWidth: integer(2, 4, 128) };
    case arrow.DATE:
      return { typeId, unit: integer(0, 2, 1) };
    case arrow.TIME:
      return { typeId, unit: integer(0, 2, 1), bitWidth: integer(1, 4, 32) };
    case arrow.TIMESTAMP:
      return { typeId, unit: integer(0, 2) };
    case arrow.DURATION:
      return { typeId, bitWidth: 64, signed: true };
    case arrow.FIXED_BINARY:
    case arrow.FIXED_LIST:
      return { typeId, stride: integer(0, 4) };
    case arrow.UNION:
      return { typeId, isDense: integer(0, 2) !== 0 };
    default:
      return { typeId };
  }
}

/** The buffers that a field has in each batch, apart from those of its children and the longer values of a view. */
export function bufferCount({ typeId, isDense }: FieldType): number {
  switch (typeId) {
    case arrow.NULL:
    case arrow.RUN_ENDS:
      return 0;
    case arrow.STRUCT:
    case arrow.FIXED_LIST:
      return 1;
    case arrow.UNION:
      return isDense ? 2 : 1;
    case arrow.BINARY:
    case arrow.UTF8:
    case arrow.LARGE_BINARY:
    case arrow.LARGE_UTF8:
    case arrow.LIST_VIEW:
    case arrow.LARGE_LIST_VIEW:
      return 3;
    default:
      return 2;
  }
}

/** A struct stands for its fields. */
export const columnsOf = (fields: readonly Field[], prefix = ''): Field[] =>
  fields.flatMap((field) =>
    field.type.typeId === arrow.STRUCT
      ? columnsOf(field.children, `${prefix}${field.name}.`)
      : { ...field, name: prefix + field.name },
  );

/** The field that a path such as `out[0].label` starts with, and the rest of the path. A name may itself hold dots. */
export function startOfPath(fields: readonly Field[], path: string): [Field, string] | undefined {
  const [field] = fields
    .filter(({ name }) => path.startsWith(name) && /^($|[.[])/.test(path.slice(name.length)))
    .sort((a, b) => b.name.length - a.name.length);
  return field && [field, path.slice(field.name.length).replace(/^\./, '')];
}
