// Parquet holds Arrow's tensors as flat lists, and their shapes in a copy of the Arrow schema.

import { FlatTable } from '../formats/arrow/flatbuffer.js';
import { type FieldType, permutedAxes, readSchema } from '../formats/arrow/schema.js';
import type { Table } from '../table.js';

/** A message starts with a marker and its length. */
const PREFIX_BYTES = 8;

function storedType({ metadata }: Table, column: string): FieldType | undefined {
  const base64 = metadata?.get('ARROW:schema');
  try {
    const bytes = base64 && Uint8Array.from(atob(base64).slice(PREFIX_BYTES), (character) => character.charCodeAt(0));
    const schema = bytes && FlatTable.root(bytes).table(2);
    return schema ? readSchema(schema).fields.find(({ name }) => name === column)?.type : undefined;
  } catch {
    // The rows can be read without it.
    return undefined;
  }
}

/** Undefined unless the column holds tensors of two axes or more. */
export function storedItemShape(table: Table, column: string): number[] | undefined {
  const { shape = [], isPermuted } = storedType(table, column) ?? {};
  if (isPermuted) throw permutedAxes(table, column);
  return shape.length > 1 ? shape.slice(1) : undefined;
}
