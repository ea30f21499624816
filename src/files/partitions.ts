import type { Column } from '../dataset/column.js';
import { flatColumn } from '../dataset/column.js';
import type { Chunk, Covered, Span, Table, Wanted } from './table.js';

/** The values that a file's folders give all its rows, as `region=eu/` does. Null is a missing one. */
export type Partition = Readonly<Record<string, string | null>>;

/** The table with a column for each of the partition's names. */
export function withPartition(table: Table, partition: Partition): Table {
  const added = Object.keys(partition).filter((name) => !table.columns.includes(name));
  if (added.length === 0) return table;
  async function* read(wanted: readonly Wanted[], span?: Span): AsyncGenerator<Chunk, Covered | undefined> {
    const own = wanted.filter(({ column }) => !added.includes(column));
    const chunks = table.read(own, span);
    for (let next = await chunks.next(); ; next = await chunks.next()) {
      if (next.done) return next.value;
      const { rows, columns, locate } = next.value;
      const constant = ({ column }: Wanted): Column => flatColumn(new Uint8Array(rows), [partition[column]]);
      yield {
        ...next.value,
        columns: wanted.map((one) => columns[own.indexOf(one)] ?? constant(one)),
        locate: (row) => locate(row, 0),
      };
    }
  }
  return Object.create(table, { columns: { value: [...table.columns, ...added] }, read: { value: read } });
}
