// Files with a token a line, as the CoNLL scorer reads them: a blank line, or one that starts with -X-, ends a sequence.

import type { Column } from '../../dataset/column.js';
import { isNested, valueAt } from '../../dataset/column.js';
import { takeRows } from '../../dataset/column-rows.js';
import { joinColumns } from '../../dataset/join-columns.js';
import { AciertoError, type FileLocation } from '../../errors/error.js';
import { option, say } from '../../errors/wording.js';
import type { Role } from '../schema/plan.js';
import { type Chunk, type Covered, locateAmong, type Wanted } from '../table.js';

export const TOKEN_LINES = 'a token a line';

const BOUNDARY = '-X-';
const SEQUENCE_IN_CELL = /^\s*[[(]|\S[\s|;,]+(O\b|[BIELSU][-_])|^\s*\d+[\s|;,]+-?\d/;

const holdsTags = (role: Role | undefined): boolean => role === 'truth' || role === 'predicted';

function holdsSequences(column: Column): boolean {
  if (isNested(column)) return true;
  const { values, dictionary } = column;
  const isSequence = (code: unknown): boolean => SEQUENCE_IN_CELL.test(String(dictionary?.[Number(code)]));
  return !!dictionary && [...new Set<unknown>(values)].some(isSequence);
}

/** Tokens, and for each whether it begins a sequence. It owns its arrays. */
interface Tokens extends Pick<Chunk, 'rows' | 'columns' | 'locate'> {
  begins: Uint8Array;
}

const placesAmong =
  (locate: Chunk['locate'], rows: Uint32Array): Chunk['locate'] =>
  (row, wanted) =>
    locate(rows[row] ?? 0, wanted);

function pick({ columns, locate }: Pick<Chunk, 'columns' | 'locate'>, rows: Uint32Array): Omit<Tokens, 'begins'> {
  return {
    rows: rows.length,
    columns: columns.map((column) => takeRows(column, rows)),
    locate: placesAmong(locate, rows),
  };
}

const rowsUpTo = (end: number): Uint32Array => new Uint32Array(end).map((_, row) => row);

/** Holds back each chunk's last sequence, which may go on in the next. */
class Sequences {
  private held: Tokens[] = [];
  /** Of the line before. A sequence that has ended has no next line. */
  private nextLine = Number.NaN;
  private cluster: unknown;

  /** A column beyond those that have `roles` is the file's first, which is read only for its boundaries. */
  constructor(
    private readonly roles: readonly Role[],
    private readonly wanted: readonly Wanted[],
  ) {}

  /** The sequences that have ended. */
  add(chunk: Chunk): Chunk {
    const tokens = this.tokensOf(chunk);
    const last = tokens.begins.lastIndexOf(1);
    const part = (start: number, end: number): Tokens => ({
      ...pick(tokens, rowsUpTo(end).subarray(start)),
      begins: tokens.begins.subarray(start, end),
    });
    const ended = last < 0 ? [] : [...this.held.splice(0), part(0, last)];
    this.held.push(last < 0 ? tokens : part(last, tokens.rows));
    return { ...this.join(ended), badRows: chunk.badRows };
  }

  finish(): Chunk {
    return this.join(this.held.splice(0));
  }

  private tokensOf(chunk: Chunk): Tokens {
    const { rows, columns, locate, gaps = [] } = chunk;
    const [truth, clusters] = [this.roles.indexOf('truth'), columns[this.roles.indexOf('clusters')]];
    const marked = [columns[truth], ...columns.slice(this.roles.length)];
    const [kept, begins] = [new Uint32Array(rows), new Uint8Array(rows)];
    let [count, gap] = [0, 0];
    for (let row = 0; row <= rows; row++) {
      // A line that was passed over as bad ends nothing.
      for (; gaps[gap]?.row === row; gap++) this.nextLine += +(gaps[gap].kind === 'bad');
      if (row === rows) break;
      if (marked.some((column) => valueAt(column, row) === BOUNDARY)) {
        this.nextLine = Number.NaN;
        continue;
      }
      const [{ line }, cluster] = [locate(row, truth), clusters && valueAt(clusters, row)];
      const followsOn = line === undefined ? !Number.isNaN(this.nextLine) : line === this.nextLine;
      begins[count] = +(!followsOn || cluster !== this.cluster);
      kept[count++] = row;
      [this.nextLine, this.cluster] = [(line ?? 0) + 1, cluster];
    }
    const own = { columns: columns.slice(0, this.roles.length), locate };
    return { ...pick(own, kept.subarray(0, count)), begins: begins.subarray(0, count) };
  }

  private join(given: readonly Tokens[]): Chunk {
    const parts = given.filter(({ rows }) => rows > 0);
    const starts: number[] = [];
    let count = 0;
    for (const { rows, begins } of parts)
      for (let row = 0; row < rows; row++, count++) if (begins[row]) starts.push(count);
    const [offsets, firsts, locate] = [
      Int32Array.from([...starts, count]),
      Uint32Array.from(starts),
      locateAmong(parts),
    ];
    const columns = this.roles.map((role, index): Column => {
      const column = joinColumns(parts.map(({ columns }) => columns[index]));
      if (holdsTags(role)) return { ...column, rows: starts.length, lists: { offsets } };
      // A key tells rows apart, so that of a sequence is that of its first token.
      if (role !== 'key')
        checkConstant(column, offsets, (row) => ({ ...locate(row, index), column: this.wanted[index].column }));
      return takeRows(column, firsts);
    });
    return { rows: starts.length, columns, locate: placesAmong(locate, firsts) };
  }
}

function checkConstant(column: Column, offsets: Int32Array, locate: (row: number) => FileLocation): void {
  for (let sequence = 0; sequence + 1 < offsets.length; sequence++) {
    const first = valueAt(column, offsets[sequence]);
    for (let row = offsets[sequence] + 1; row < offsets[sequence + 1]; row++) {
      if (Object.is(valueAt(column, row), first)) continue;
      throw new AciertoError(
        'invalid-column',
        'changes within a sequence.',
        say`End each sequence with a blank line, or name the column that numbers them with ${option('clusters')}.`,
        { location: locate(row) },
      );
    }
  }
}

/** Chunks with a sequence a row. Those that have that already pass as they are. `onTokens` is called if they do not. */
export async function* inSequences(
  chunks: AsyncGenerator<Chunk, Covered | undefined>,
  roles: readonly Role[],
  wanted: readonly Wanted[],
  onTokens: () => void,
): AsyncGenerator<Chunk, Covered | undefined> {
  let sequences: Sequences | undefined;
  for (let isFirst = true; ; ) {
    const next = await chunks.next();
    if (next.done) {
      const rest = sequences?.finish();
      if (rest?.rows) yield rest;
      return next.value;
    }
    const { rows, columns } = next.value;
    if (isFirst && rows > 0 && !columns.some((column, index) => holdsTags(roles[index]) && holdsSequences(column))) {
      sequences = new Sequences(roles, wanted);
      onTokens();
    }
    isFirst &&= rows === 0;
    yield sequences ? sequences.add(next.value) : next.value;
  }
}
