// Windows of records, gathered into chunks of good rows.

import { type Column, placeOfValue } from '../../../dataset/column.js';
import { takeRows } from '../../../dataset/column-rows.js';
import { encodeValues } from '../../../dataset/encode-values.js';
import { joinColumns } from '../../../dataset/join-columns.js';
import { MISSHAPEN } from '../../../engine/wasm/scan/json.js';
import type { AciertoError, FileLocation } from '../../../errors/error.js';
import { type BadRows, LISTED_BAD_ROWS, mergeBadRows } from '../../../tally/provenance.js';
import { CHUNK_CELLS, type Chunk, type Fault, type Gap, locateAmong } from '../../table.js';
import { parseNumber } from '../../values/spelling.js';
import { recordFault, shapeFault, valueFault } from './faults.js';
import type { JsonColumn, Records, Target } from './records.js';
import { NOT_TEXT } from './values.js';

/** So that progress is told, and a signal heard, where records are long. */
const MAX_PARTS = 128;

type Locate = (row: number) => FileLocation;

/** Made apart, so that keeping a place keeps none of its window. */
export const locator =
  (file: string, unit: 'line' | 'record', first: number, placeOfRow?: ArrayLike<number>): Locate =>
  (row) => ({ file, [unit]: first + (placeOfRow?.[row] ?? row) });

const locatorOfKept =
  (locate: Locate, kept: Uint32Array): Locate =>
  (row) =>
    locate(kept[row]);

/** Text that spells a number is one, as are true and false. */
function numberOf(value: unknown): number | undefined {
  return typeof value === 'string' ? parseNumber(value) : typeof value === 'boolean' ? +value : undefined;
}

/** The column with those of its strays that can serve. `onFault` is told of the others. */
function settle(
  { strays, ...column }: JsonColumn,
  use: Target['use'],
  onFault: (index: number, value: unknown) => void,
): Column {
  const values = column.values as Float64Array;
  const ids: unknown[] | undefined = use === 'id' && strays.size > 0 ? Array.from(values) : undefined;
  for (const [index, value] of strays) {
    const number = use === 'number' ? numberOf(value) : undefined;
    if (number !== undefined) values[index] = number;
    else if (ids && value !== NOT_TEXT) ids[index] = value;
    else onFault(index, value);
  }
  return ids ? encodeValues(ids) : column;
}

export class ChunkBuilder {
  private parts: Chunk[] = [];
  private rows = 0;
  private cells = 0;
  private gaps: Gap[] = [];
  private deferred: Fault[] = [];
  private badRows: BadRows | undefined;

  constructor(
    private readonly targets: readonly Target[],
    private readonly skipsBadRows: boolean,
  ) {}

  get isEmpty(): boolean {
    return this.rows === 0 && !this.badRows;
  }

  get isFull(): boolean {
    return this.cells >= CHUNK_CELLS || this.parts.length >= MAX_PARTS;
  }

  /** Unless bad rows are skipped, it adds the rows before the first, and throws that one's refusal. */
  add(records: Records, locate: Locate): void {
    const faults = new Map<number, () => AciertoError>();
    for (const [row, text] of records.unread) faults.set(row, () => recordFault(text, locate(row)));
    const deferred: Fault[] = [];
    const columns = this.targets.map(({ column: name, use, defersFaults }, at) =>
      settle(records.columns[at], use, (index, value) => {
        const { row, column: item } = placeOfValue({ ...records.columns[at], argument: name }, index);
        const refusal = (): AciertoError => valueFault(value, { ...locate(row), column: name, item });
        if (defersFaults) deferred.push({ row, wanted: at, isBadRow: true, refusal });
        else if (!faults.has(row)) faults.set(row, refusal);
      }),
    );
    const bad = [...faults.keys()].sort((a, b) => a - b);
    this.defer(deferred, bad);
    for (const [at, { lists, itemShape }] of columns.entries()) {
      const { column } = this.targets[at];
      for (const [row, mark] of itemShape ? (lists?.validity?.entries() ?? []) : [])
        if (mark === MISSHAPEN && !faults.has(row))
          faults.set(row, () => shapeFault(itemShape as number[], { ...locate(row), column }));
    }
    if (faults.size === 0) {
      this.addPart({ rows: records.rows, columns, locate });
      return;
    }
    const rows = new Uint32Array(this.skipsBadRows ? records.rows : bad[0]).map((_, row) => row);
    const kept = rows.filter((row) => !faults.has(row));
    if (this.skipsBadRows) this.noteSkipped(bad, locate);
    const keptColumns = columns.map((column) => takeRows(column, kept));
    this.addPart({ rows: kept.length, columns: keptColumns, locate: locatorOfKept(locate, kept) });
    if (!this.skipsBadRows) throw faults.get(bad[0])?.();
  }

  take(): Chunk {
    const { parts, rows, badRows, gaps } = this;
    [this.parts, this.rows, this.cells, this.badRows, this.gaps] = [[], 0, 0, undefined, []];
    const columns = this.targets.map((_, at) => {
      const raw = parts[0]?.columns[at].raw;
      raw?.rewind();
      return { ...joinColumns(parts.map(({ columns }) => columns[at])), ...(raw && { raw }) };
    });
    return {
      rows,
      columns,
      faults: this.deferred.splice(0),
      locate: locateAmong(parts),
      ...(badRows && { badRows, gaps }),
    };
  }

  /** Numbers a window's faults by the chunk's rows, which lack the `bad` ones. */
  private defer(faults: Fault[], bad: readonly number[]): void {
    let before = 0;
    for (const fault of faults.sort((a, b) => a.row - b.row)) {
      while (bad[before] < fault.row) before++;
      if (bad[before] !== fault.row && (before === 0 || this.skipsBadRows))
        this.deferred.push({ ...fault, row: this.rows + fault.row - before });
    }
  }

  private addPart(part: Chunk): void {
    if (part.rows > 0) this.parts.push(part);
    this.rows += part.rows;
    for (const { values } of part.columns) this.cells += Math.max(values.length, part.rows);
  }

  private noteSkipped(bad: readonly number[], locate: Locate): void {
    const locations = bad.slice(0, LISTED_BAD_ROWS).map(locate);
    this.badRows = mergeBadRows(this.badRows, { count: bad.length, locations });
    for (const [before, row] of bad.entries()) this.gaps.push({ row: this.rows + row - before, kind: 'bad' });
    this.cells += bad.length;
  }
}
