// Pairing rows by their ids. The first file's ids are kept; those of the others are looked up as they are read.

import { type Column, isNested } from '../../dataset/column.js';
import { copyColumn } from '../../dataset/column-rows.js';
import { joinColumns } from '../../dataset/join-columns.js';
import { AciertoError, type FileLocation, showLocation } from '../../errors/error.js';
import { printable, showCount, showList } from '../../errors/show.js';
import { option, say, type Wording } from '../../errors/wording.js';
import { mergeBadRows } from '../../tally/provenance.js';
import { NAME_THE_ENCODING, NOT_UTF8 } from '../io/utf8.js';
import { CHUNK_CELLS, type Chunk, locateAmong } from '../table.js';
import { IdIndex, IdKeys } from './id-keys.js';
import { pickRows, readSide, type Side, sideBySide, sliceRows } from './sides.js';

const MAX_ROWS = 2 ** 24 - 1;

const refusal = (location: FileLocation, reason: string, advice: Wording): AciertoError =>
  new AciertoError('invalid-file', reason, advice, { location });

const duplicate = (ids: unknown[], location: FileLocation, earlier: FileLocation): AciertoError =>
  refusal(
    location,
    `the id ${showList(ids)} is a duplicate of ${showLocation(earlier)}.`,
    say`Keep one row for each id, or name in ${option('id')} all the columns that tell rows apart.`,
  );

const unmatched = (ids: unknown[], location: FileLocation, { table }: Side): AciertoError =>
  refusal(location, `the id ${showList(ids)} is not in ${printable(table.name)}.`, 'Both files need the same ids.');

/** Adds a key for each row, and refuses one that cannot tell rows apart. */
export function appendIds(keys: IdKeys, ids: readonly Column[], locate: (row: number) => FileLocation): void {
  if (ids.some(isNested)) throw refusal(locate(0), 'the id is a list.', 'Choose a column of single values.');
  const first = keys.count;
  const flawed = keys.append(ids);
  if (flawed < 0) return;
  throw keys.idsOf(first + flawed).includes('')
    ? refusal(locate(flawed), 'the id is missing.', 'Give each row one.')
    : refusal(locate(flawed), `the id ${NOT_UTF8}`, NAME_THE_ENCODING);
}

/** A side's wanted columns, whole. Each chunk's ids are added to `keys`, and then `onKeys` is called. */
async function readWhole(side: Side, keys: IdKeys, onKeys?: (firstRow: number) => void): Promise<Chunk> {
  const { table, wanted } = side;
  const chunks: Chunk[] = [];
  let rows = 0;
  for await (const chunk of readSide(side)) {
    if (rows + chunk.rows > MAX_ROWS)
      throw new AciertoError(
        'limit-exceeded',
        say`${printable(table.name)} has more than ${showCount(MAX_ROWS)} rows, the limit for ${option('id')}.`,
        'Sort both files alike, and join them by order.',
      );
    chunks.push({ ...chunk, gaps: undefined, columns: chunk.columns.slice(0, wanted.length).map(copyColumn) });
    if (chunk.rows === 0) continue;
    appendIds(keys, chunk.columns.slice(wanted.length), (row) => chunk.locate(row, 0));
    onKeys?.(rows);
    rows += chunk.rows;
  }
  return {
    rows,
    columns: wanted.map((_, index) => joinColumns(chunks.map(({ columns }) => columns[index]))),
    badRows: chunks.map(({ badRows }) => badRows).reduce(mergeBadRows, undefined),
    locate: locateAmong(chunks),
  };
}

/** The first side, whose rows the others are matched to. */
interface Base {
  side: Side;
  chunk: Chunk;
  keys: IdKeys;
  index: IdIndex;
}

/** In place of a row's number, where there is no such row. */
export const NONE = 2 ** 32 - 1;

/** Reads a side, and finds its row for each row of the first. Each bad row of one may leave a row of the other alone. */
async function match(base: Base, side: Side): Promise<{ chunk: Chunk; order: Uint32Array }> {
  const [keys, order] = [new IdKeys(), new Uint32Array(base.chunk.rows).fill(NONE)];
  let spared = base.chunk.badRows?.count ?? 0;
  let fault: ((chunk: Chunk) => AciertoError) | undefined;
  const chunk = await readWhole(side, keys, (firstRow) => {
    for (let key = 0; key < keys.count && !fault; key++) {
      const found = base.index.find(keys, key);
      if (found >= 0 && order[found] === NONE) order[found] = firstRow + key;
      else if (found >= 0 || spared-- === 0) {
        const [ids, row] = [keys.idsOf(key), firstRow + key];
        fault = ({ locate }) =>
          found < 0
            ? unmatched(ids, locate(row, 0), base.side)
            : duplicate(ids, locate(row, 0), locate(order[found], 0));
      }
    }
    keys.clear();
  });
  if (fault) throw fault(chunk);
  let alone = order.indexOf(NONE);
  for (let count = chunk.badRows?.count ?? 0; count > 0 && alone >= 0; count--) alone = order.indexOf(NONE, alone + 1);
  if (alone >= 0) throw unmatched(base.keys.idsOf(alone), base.chunk.locate(alone, 0), side);
  return { chunk, order };
}

export async function* joinById(sides: readonly Side[]): AsyncGenerator<Chunk, undefined> {
  const keys = new IdKeys();
  const first = await readWhole(sides[0], keys);
  const base = { side: sides[0], chunk: first, keys, index: new IdIndex(keys) };
  const twice = base.index.fill();
  if (twice) throw duplicate(keys.idsOf(twice[0]), first.locate(twice[0], 0), first.locate(twice[1], 0));
  const others: { chunk: Chunk; order: Uint32Array }[] = [];
  for (const side of sides.slice(1)) others.push(await match(base, side));

  const allBad = others.reduce((bad, { chunk }) => mergeBadRows(bad, chunk.badRows), first.badRows);
  const step = Math.ceil(CHUNK_CELLS / sides.reduce((sum, { wanted }) => sum + wanted.length, 0));
  for (let start = 0; start < first.rows || (start === 0 && allBad); start += step) {
    const end = Math.min(first.rows, start + step);
    if (!allBad) {
      const picked = others.map(({ chunk, order }) => pickRows(chunk, order.subarray(start, end)));
      yield sideBySide(sides, [sliceRows(first, start, end), ...picked], undefined);
      continue;
    }
    const rows = new Uint32Array(end - start)
      .map((_, row) => start + row)
      .filter((row) => others.every(({ order }) => order[row] !== NONE));
    const picked = others.map(({ chunk, order }) =>
      pickRows(
        chunk,
        rows.map((row) => order[row]),
      ),
    );
    // A row counts once, however many of its files had it bad.
    const count = end - start - rows.length + (start === 0 ? (first.badRows?.count ?? 0) : 0);
    yield sideBySide(sides, [pickRows(first, rows), ...picked], {
      count,
      locations: start === 0 ? allBad.locations : [],
    });
  }
}
