// The cells of a file that holds a saved confusion matrix.

import type { Column } from '../../dataset/column.js';
import { startOfRow, valueAt } from '../../dataset/column.js';
import { showCount } from '../../errors/show.js';
import { isRecord } from '../../options/check.js';
import { fileError, readBytes, type Source, seekable } from '../io/source.js';
import { lenientText } from '../io/utf8.js';
import { openTable } from '../open.js';
import type { Request } from '../options.js';
import { parseNumberList } from '../values/number-lists.js';

export type Grid = unknown[][];

/** Room for a few thousand classes. */
const MAX_CELLS = 2 ** 24;
const MAX_BYTES = 8 * MAX_CELLS;

function cellsOfRow(column: Column, row: number): unknown[] {
  const start = startOfRow(column, row);
  return Array.from({ length: startOfRow(column, row + 1) - start }, (_, at) => valueAt(column, start + at));
}

/** Lists of rows, or an object with `matrix` and perhaps `labels`, as a report has. */
function gridOfText(source: Source, text: string): Grid {
  let saved: unknown;
  try {
    saved = /^\s*\{/.test(text) ? JSON.parse(text) : { matrix: parseNumberList(text) };
  } catch {
    throw fileError(source, 'this is not one valid JSON object.', 'Mend it.');
  }
  const { matrix, labels } = isRecord(saved) ? saved : { matrix: undefined, labels: undefined };
  if (!Array.isArray(matrix) || !matrix.every(Array.isArray))
    throw fileError(
      source,
      'this holds no rows of counts.',
      'Write [[8, 2], [1, 9]], or { "labels": …, "matrix": … }.',
    );
  if (!Array.isArray(labels)) return matrix;
  if (labels.length !== matrix.length)
    throw fileError(source, `it has ${labels.length} labels for ${matrix.length} rows.`, 'Give each row one.');
  return [['', ...labels], ...matrix.map((row, index) => [labels[index], ...row])];
}

export async function readGrid(given: Source, { reading, options }: Request): Promise<Grid> {
  const source = await seekable(given);
  const tooLarge = () => fileError(source, `a saved matrix has at most ${showCount(MAX_CELLS)} cells.`);
  if (source.size > MAX_BYTES) throw tooLarge();
  if (/^\s*(\{|\[\s*\[)/.test(new TextDecoder().decode(await readBytes(source, 0, 4096))))
    return gridOfText(source, lenientText(await readBytes(source, 0, source.size)).trim());
  const hints = { ...reading, engine: options.engine, names: [], header: false, isOneRole: true, hasLabels: true };
  const table = await openTable(source, hints);
  try {
    const grid: Grid = table.format === 'parquet' || table.format === 'arrow' ? [[...table.columns]] : [];
    for await (const { rows, columns } of table.read(table.columns.map((column) => ({ column, use: 'id' })))) {
      if (columns.some(({ itemShape }) => itemShape)) throw fileError(source, 'this has more than two axes.');
      for (let row = 0; row < rows; row++) grid.push(columns.flatMap((column) => cellsOfRow(column, row)));
      if (grid.length * (grid[0]?.length ?? 0) > MAX_CELLS) throw tooLarge();
    }
    return grid.filter((row) => row.some((cell) => cell !== ''));
  } finally {
    table.close?.();
  }
}
