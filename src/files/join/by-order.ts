// Pairing rows by position. A line that holds nothing in any file is passed over, and a bad row takes its partners with it.

import { AciertoError } from '../../errors/error.js';
import { printable, showCount } from '../../errors/show.js';
import { option, say } from '../../errors/wording.js';
import { type BadRows, mergeBadRows } from '../../tally/provenance.js';
import type { Chunk, Gap } from '../table.js';
import type { KeyWatch } from './keys.js';
import { pickRows, readSide, type Side, sideBySide, sliceRows } from './sides.js';

/** What a file has next. */
type Head = Gap['kind'] | 'row' | 'end of chunk' | 'end';

class Cursor {
  chunk: Chunk = { rows: 0, columns: [], locate: () => ({ file: this.side.table.name }) };
  /** The chunk's rows that are to be paired: runs, each from a start up to an end. */
  private runs: number[] = [];
  private row = 0;
  private gap = 0;
  private isDone = false;
  private readonly chunks: AsyncGenerator<Chunk, unknown>;

  constructor(readonly side: Side) {
    this.chunks = readSide(side);
  }

  get head(): Head {
    const gap = this.chunk.gaps?.[this.gap];
    if (gap?.row === this.row) return gap.kind;
    return this.row < this.chunk.rows ? 'row' : this.isDone ? 'end' : 'end of chunk';
  }

  /** How many can be taken at once. */
  get rowsAhead(): number {
    return Math.max(1, (this.chunk.gaps?.[this.gap]?.row ?? this.chunk.rows) - this.row);
  }

  /** Returns the new chunk's bad rows. */
  async refill(): Promise<BadRows | undefined> {
    const next = await this.chunks.next();
    this.isDone = !!next.done;
    if (next.done) return undefined;
    [this.chunk, this.row, this.gap] = [next.value, 0, 0];
    const { badRows, gaps = [] } = next.value;
    if (!badRows || badRows.count === gaps.filter(({ kind }) => kind === 'bad').length) return badRows;
    throw new AciertoError(
      'invalid-file',
      'this row cannot be read, and without it the rows after it cannot be paired by order.',
      say`Correct it, or join the files with ${option('id')}.`,
      { location: badRows.locations[0] },
    );
  }

  /** Steps over its head, or over several plain rows. */
  advance(count = 1): void {
    const { head } = this;
    if (head === 'end') return;
    if (head !== 'row') this.gap++;
    if (head === 'row' || head === 'empty') this.row += count;
  }

  keep(count: number): void {
    const { runs, row } = this;
    if (runs.at(-1) === row) runs[runs.length - 1] += count;
    else runs.push(row, row + count);
    this.advance(count);
  }

  /** The rows kept since the last call. */
  take(rows: number): Chunk {
    const runs = this.runs.splice(0);
    if (runs.length <= 2) return sliceRows(this.chunk, runs[0] ?? 0, runs[1] ?? 0);
    const order = new Uint32Array(rows);
    for (let run = 0, at = 0; run < runs.length; run += 2)
      for (let row = runs[run]; row < runs[run + 1]; row++) order[at++] = row;
    return pickRows(this.chunk, order);
  }
}

const isVoid = (head: Head): boolean => head === 'blank' || head === 'empty' || head === 'end';

/** Steps through all files together until one needs a new chunk, or has ended. */
function pairUp(cursors: readonly Cursor[]): { rows: number; bad: number } {
  let [rows, bad] = [0, 0];
  for (;;) {
    const heads = cursors.map(({ head }) => head);
    if (heads.includes('end of chunk') || heads.every((head) => head === 'end')) break;
    if (heads.every(isVoid)) for (const cursor of cursors) cursor.advance();
    // Among several columns, a blank line is no row.
    else if (heads.includes('blank')) cursors[heads.indexOf('blank')].advance();
    else if (heads.includes('end')) break;
    else if (heads.includes('bad')) {
      for (const cursor of cursors) cursor.advance();
      bad++;
    } else {
      const count = Math.min(...cursors.map(({ rowsAhead }) => rowsAhead));
      for (const cursor of cursors) cursor.keep(count);
      rows += count;
    }
  }
  return { rows, bad };
}

export async function* joinByOrder(
  sides: readonly Side[],
  watches: readonly KeyWatch[],
): AsyncGenerator<Chunk, undefined> {
  const cursors = sides.map((side) => new Cursor(side));
  let [paired, unreported]: [number, BadRows | undefined] = [0, undefined];
  do {
    for (const cursor of cursors)
      while (cursor.head === 'end of chunk') unreported = mergeBadRows(unreported, await cursor.refill());
    const { rows, bad } = pairUp(cursors);
    if (rows + bad === 0) continue;
    const chunks = cursors.map((cursor) => cursor.take(rows));
    for (const watch of watches) watch.add(chunks);
    // A row counts once, however many of its files had it bad.
    yield sideBySide(sides, chunks, bad > 0 ? { count: bad, locations: unreported?.locations ?? [] } : undefined);
    if (bad > 0) unreported = undefined;
    paired += rows + bad;
  } while (cursors.some(({ head }) => head === 'end of chunk'));
  if (cursors.some(({ head }) => head !== 'end')) throw await lengthMismatch(cursors, paired);
  for (const watch of watches) watch.finish();
}

/** The rows that a file has left, less the empty ones at its end. */
async function countRest(cursor: Cursor): Promise<number> {
  let [rows, empty] = [0, 0];
  for (let { head } = cursor; head !== 'end'; { head } = cursor) {
    const count = head === 'row' ? cursor.rowsAhead : 1;
    if (head === 'empty') empty++;
    else if (head === 'row' || head === 'bad') [rows, empty] = [rows + empty + count, 0];
    if (head === 'end of chunk') await cursor.refill();
    else cursor.advance(count);
  }
  return rows;
}

async function lengthMismatch(cursors: readonly Cursor[], paired: number): Promise<AciertoError> {
  const counts: number[] = [];
  for (const cursor of cursors) counts.push(paired + (await countRest(cursor)));
  const other = counts.findIndex((count) => count !== counts[0]);
  const tables = [0, other].map((side) => cursors[side].side.table);
  const [a, b] = [0, other].map((side, at) => `${printable(tables[at].name)} has ${showCount(counts[side])} rows`);
  const mayBeHeader = Math.abs(counts[0] - counts[other]) === 1 && tables.some(({ format }) => format === 'csv');
  const header = say` If the first line of each text file is a header, as the 0 that pandas writes is, set ${option('header', true)}; if none is, set ${option('header', false)}.`;
  return new AciertoError(
    'length-mismatch',
    `${a} but ${b}.`,
    say`Files join row by row, so they must be equally long.${mayBeHeader ? header : ''}`,
  );
}
