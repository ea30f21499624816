// Several tables side by side as one, joined by order or by an id.

import type { Column } from '../../dataset/column.js';
import { valueAt } from '../../dataset/column.js';
import { copyColumn, sliceColumn, takeRows } from '../../dataset/column-rows.js';
import { joinColumns } from '../../dataset/join-columns.js';
import type { FileLocation } from '../../errors/error.js';
import { AciertoError, showLocation } from '../../errors/error.js';
import { printable, show, showCount } from '../../errors/show.js';
import { option, say } from '../../errors/wording.js';
import { findColumn } from '../schema/names.js';
import { type Chunk, locateAmong, type Table, type Wanted } from '../table.js';
import { foldName, idOf } from '../values/spelling.js';

/** One file's share of the wanted columns. Its id, if it is read, comes last. */
interface Side {
  table: Table;
  wanted: Wanted[];
  /** Where its columns stand among all that are wanted. */
  places: number[];
  hasId: boolean;
}

/** Each field is read from the table that its `file` numbers. The first gives the order of the rows. */
export function joinTables(tables: readonly Table[], id: string | undefined): Table {
  const usualIds = tables.map(({ columns }) => columns.find((column) => foldName(column) === 'id'));
  const ids =
    id === undefined
      ? usualIds.map((column) => (usualIds.filter(Boolean).length > 1 ? column : undefined))
      : tables.map((table) => findColumn(table, id));
  return {
    name: [...new Set(tables.map(({ name }) => name))].join(' and '),
    format: 'several files',
    columns: [],
    close() {
      for (const table of tables) table.close?.();
    },
    read(wanted) {
      const sides = tables.map((table, file): Side => {
        const places = wanted.flatMap((column, place) => (column.file === file ? [place] : []));
        const own = places.map((place) => wanted[place]);
        const column = ids[file];
        return {
          table,
          places,
          hasId: column !== undefined,
          wanted: column === undefined ? own : [...own, { column, use: 'id' }],
        };
      });
      return id === undefined ? joinByOrder(sides) : joinById(sides);
    },
  };
}

/** Puts one equally long chunk from each side together. */
function sideBySide(sides: readonly Side[], chunks: readonly Chunk[]): Chunk {
  const columns: Column[] = [];
  const locators: Chunk['locate'][] = [];
  for (const [side, { places }] of sides.entries()) {
    for (const [index, place] of places.entries())
      [columns[place], locators[place]] = [chunks[side].columns[index], chunks[side].locate];
  }
  return { rows: chunks[0].rows, columns, locate: (row, wanted) => locators[wanted](row, 0) };
}

function slice({ columns, locate }: Chunk, start: number, end: number): Chunk {
  return {
    rows: end - start,
    columns: columns.map((cells) => sliceColumn(cells, start, end)),
    locate: (row) => locate(start + row, 0),
  };
}

async function* joinByOrder(sides: readonly Side[]): AsyncGenerator<Chunk, undefined> {
  const cursors = sides.map(({ table, wanted }) => ({
    chunks: table.read(wanted),
    chunk: undefined as Chunk | undefined,
    used: 0,
    rows: 0,
  }));
  const refill = async (cursor: (typeof cursors)[number]): Promise<void> => {
    const next = await cursor.chunks.next();
    [cursor.chunk, cursor.used] = [next.done ? undefined : next.value, 0];
    cursor.rows += cursor.chunk?.rows ?? 0;
  };
  for (;;) {
    for (const cursor of cursors) if (cursor.used === (cursor.chunk?.rows ?? 0)) await refill(cursor);
    const rows = Math.min(...cursors.map(({ chunk, used }) => (chunk?.rows ?? 0) - used));
    if (rows === 0) break;
    const chunks = cursors.map(({ chunk, used }) => slice(chunk as Chunk, used, used + rows));
    for (const cursor of cursors) cursor.used += rows;
    checkIdsAgree(chunks.filter((_, side) => sides[side].hasId));
    yield sideBySide(sides, chunks);
  }
  for (const cursor of cursors) while (cursor.chunk) await refill(cursor);
  const other = cursors.findIndex(({ rows }) => rows !== cursors[0].rows);
  if (other < 0) return;
  const [a, b] = [0, other].map(
    (side) => `${printable(sides[side].table.name)} has ${showCount(cursors[side].rows)} rows`,
  );
  throw new AciertoError('length-mismatch', `${a} but ${b}.`, 'Files join row by row, so they must be equally long.');
}

const idsOf = ({ columns }: Chunk): Column => columns[columns.length - 1];

function checkIdsAgree([first, ...others]: readonly Chunk[]): void {
  for (const other of others) {
    const [ours, theirs] = [idsOf(first), idsOf(other)];
    const areRaw = [ours, theirs].every(({ dictionary, validity }) => !dictionary && !validity);
    for (let row = 0; row < first.rows; row++) {
      if (areRaw && ours.values[row] === theirs.values[row]) continue;
      const [a, b] = [idOf(valueAt(ours, row)), idOf(valueAt(theirs, row))];
      if (a === b) continue;
      const found = `${showLocation(first.locate(row, 0))} has the id ${show(a)}, but ${showLocation(other.locate(row, 0))} has ${show(b)}`;
      throw new AciertoError(
        'ambiguous-file',
        `${found}, so the rows are not in the same order.`,
        say`Join them on that column with ${option('id', 'id')}.`,
      );
    }
  }
}

/** What one `Map` holds. */
const MAX_IDS = 2 ** 24 - 1;

async function readWhole({ table, wanted }: Side): Promise<Chunk> {
  const chunks: Chunk[] = [];
  let rows = 0;
  for await (const chunk of table.read(wanted)) {
    chunks.push({ ...chunk, columns: chunk.columns.map(copyColumn) });
    rows += chunk.rows;
    if (rows > MAX_IDS)
      throw new AciertoError(
        'limit-exceeded',
        say`${printable(table.name)} has more than ${showCount(MAX_IDS)} rows, the limit for ${option('id')}.`,
        'Sort both files alike, and join them by order.',
      );
  }
  return {
    rows,
    columns: wanted.map((_, index) => joinColumns(chunks.map(({ columns }) => columns[index]))),
    locate: locateAmong(chunks),
  };
}

/** Each id's row. */
function indexIds(chunk: Chunk): Map<unknown, number> {
  const rowOf = new Map<unknown, number>();
  const ids = idsOf(chunk);
  for (let row = 0; row < chunk.rows; row++) {
    const id = idOf(valueAt(ids, row));
    if (id === '' || id === null || id === undefined || Number.isNaN(id))
      throw new AciertoError('invalid-file', 'the id is missing.', 'Give each row one.', {
        location: chunk.locate(row, 0),
      });
    const earlier = rowOf.get(id);
    if (earlier !== undefined)
      throw new AciertoError(
        'invalid-file',
        `the id ${show(id)} is a duplicate of ${showLocation(chunk.locate(earlier, 0))}.`,
        'Keep one row for each id.',
        { location: chunk.locate(row, 0) },
      );
    rowOf.set(id, row);
  }
  return rowOf;
}

async function* joinById(sides: readonly Side[]): AsyncGenerator<Chunk, undefined> {
  const first = await readWhole(sides[0]);
  const firstRows = indexIds(first);
  const chunks = [first];
  for (const side of sides.slice(1)) {
    const chunk = await readWhole(side);
    const rows = indexIds(chunk);
    const unmatched = (location: FileLocation, id: unknown, { table }: Side): AciertoError =>
      new AciertoError(
        'invalid-file',
        `the id ${show(id)} is not in ${printable(table.name)}.`,
        'Both files need the same ids.',
        { location },
      );
    const order = new Uint32Array(first.rows);
    for (const [id, row] of firstRows) {
      const match = rows.get(id);
      if (match === undefined) throw unmatched(first.locate(row, 0), id, side);
      order[row] = match;
    }
    if (rows.size > firstRows.size)
      for (const [id, row] of rows) if (!firstRows.has(id)) throw unmatched(chunk.locate(row, 0), id, sides[0]);
    const { locate } = chunk;
    chunks.push({
      rows: first.rows,
      columns: chunk.columns.map((column) => takeRows(column, order)),
      locate: (row) => locate(order[row], 0),
    });
  }
  if (first.rows > 0) yield sideBySide(sides, chunks);
}
