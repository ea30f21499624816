// The footer: the schema, where each column chunk lies, and the writer's notes.

import { type FileMetaData, parquetMetadata } from 'hyparquet';
import { readBytes, type Source } from '../../io/source.js';
import { ThriftWalker } from './thrift.js';

/** A file ends with [ footer | its length | PAR1 ]. */
const TRAILER = 8;

export async function readFooter(source: Source & { size: number }): Promise<FileMetaData> {
  const trailer = await readBytes(source, Math.max(0, source.size - TRAILER), TRAILER);
  if (String.fromCharCode(...trailer.subarray(4)) !== 'PAR1') throw new Error('it does not end as one does');
  const length = new DataView(trailer.buffer).getUint32(0, true);
  const start = source.size - TRAILER - length;
  if (start < 4) throw new Error('its footer is longer than the file');
  const bytes = await readBytes(source, start, length + TRAILER);
  // hyparquet allocates each list at the length that it declares.
  if (new ThriftWalker().walk(bytes, 0, length) < 0) throw new Error('its footer ends early');
  const footer = parquetMetadata(bytes, { geoparquet: false });
  if (footer.row_groups.some(({ num_rows }) => !(num_rows >= 0))) throw new Error('a row group has no count of rows');
  const rows = footer.row_groups.reduce((sum, { num_rows }) => sum + num_rows, 0n);
  if (rows !== footer.num_rows)
    throw new Error(`its row groups have ${rows} rows, and its footer says ${footer.num_rows}`);
  return footer;
}

export const metadataOf = ({ key_value_metadata = [] }: FileMetaData): Map<string, string> =>
  new Map(key_value_metadata.map(({ key, value = '' }) => [key, value]));

/** Parquet has no ordered categoricals, so writers note them in a copy of the Arrow schema, or in pandas' own JSON. */
export function isOrdered(metadata: ReadonlyMap<string, string>, name: string, position: number): boolean {
  const [arrow, pandas] = [metadata.get('ARROW:schema'), metadata.get('pandas')];
  try {
    if (arrow) return isOrderedInArrow(arrow, position);
    const columns: { name: unknown; metadata?: { ordered?: unknown } }[] = pandas ? JSON.parse(pandas).columns : [];
    return columns.some((column) => column.name === name && column.metadata?.ordered === true);
  } catch {
    // These are notes, and the rows can be read without them.
    return false;
  }
}

/** Follows Message.header, Schema.fields, Field.dictionary and DictionaryEncoding.isOrdered through the FlatBuffer. */
function isOrderedInArrow(base64: string, position: number): boolean {
  const text = atob(base64);
  const short = (at: number): number => text.charCodeAt(at) | (text.charCodeAt(at + 1) << 8);
  const int = (at: number): number => short(at) | (short(at + 2) << 16);
  const follow = (at: number): number => at + int(at);
  const field = (table: number, index: number): number => {
    const [offsets, slot] = [table - int(table), 4 + 2 * index];
    return table + ((slot < short(offsets) && short(offsets + slot)) || Number.NaN);
  };
  const schema = follow(field(follow(int(0) === -1 ? 8 : 4), 2));
  const column = follow(follow(field(schema, 1)) + 4 + 4 * position);
  const flag = field(follow(field(column, 4)), 2);
  return flag > 0 && text.charCodeAt(flag) === 1;
}
