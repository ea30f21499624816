import type { Column } from '../dataset/column.js';
import { flatColumn } from '../dataset/column.js';
import { type Chunks, type Span, type Table, type Wanted, wrapTable } from './table.js';

/** The values that a file's folders give all its rows, as `region=eu/` does. Null is a missing one. */
export type Partition = Readonly<Record<string, string | null>>;

/** The table with a column for each of the partition's names. */
export function withPartition(table: Table, partition: Partition): Table {
  const added = Object.keys(partition).filter((name) => !table.columns.includes(name));
  if (added.length === 0) return table;
  async function* read(wanted: readonly Wanted[], span?: Span): Chunks {
    const own = wanted.filter(({ column }) => !added.includes(column));
    // Some column must be read, to count the rows.
    const chunks = table.read(own.length > 0 ? own : [{ column: table.columns[0], use: 'id' }], span);
    const ownIndexes = new Map(own.map((one, index) => [one, index]));
    const indexes = wanted.map((one) => ownIndexes.get(one) ?? -1);
    for (let next = await chunks.next(); ; next = await chunks.next()) {
      if (next.done) return next.value;
      const { rows, columns, faults, locate } = next.value;
      const constant = ({ column }: Wanted): Column => flatColumn(new Uint8Array(rows), [partition[column]]);
      yield {
        ...next.value,
        columns: wanted.map((one, at) => columns[indexes[at]] ?? constant(one)),
        faults: faults?.map((fault) => ({ ...fault, wanted: indexes.indexOf(fault.wanted) })),
        locate: (row, at) => locate(row, Math.max(0, indexes[at])),
      };
    }
  }
  return wrapTable(table, { columns: [...table.columns, ...added], read }, (part) => withPartition(part, partition));
}
