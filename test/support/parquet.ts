import { readFileSync } from 'node:fs';
import { startOfRow, valueAt } from '../../src/dataset/column.js';
import { openParquet } from '../../src/files/formats/parquet/reader.js';
import { blobSource } from '../../src/files/io/source.js';

export const bytesOf = (name) => readFileSync(new URL(`../fixtures/parquet/${name}`, import.meta.url));

export const open = (bytes, engine) => openParquet(blobSource(new Blob([bytes]), 'rows.parquet'), engine);

/** As JSON holds it. What it cannot hold is text. */
function plain(value) {
  if (typeof value === 'bigint') return Number.isSafeInteger(Number(value)) ? Number(value) : `${value}`;
  return value === undefined || Number.isNaN(value) ? null : value;
}

export function rowOf(column, row) {
  if (!column.lists && !column.width) return plain(valueAt(column, row));
  if (column.lists?.validity?.[row] === 0) return null;
  const start = startOfRow(column, row);
  return Array.from({ length: startOfRow(column, row + 1) - start }, (_, at) => plain(valueAt(column, start + at)));
}

/** The rows of each column, by its name. */
export async function rowsIn(table, names, use = 'label') {
  const rows = names.map(() => []);
  for await (const { columns } of table.read(names.map((column) => ({ column, use }))))
    for (const [index, column] of columns.entries())
      for (let row = 0; row < column.rows; row++) rows[index].push(rowOf(column, row));
  return Object.fromEntries(names.map((name, index) => [name, rows[index]]));
}
