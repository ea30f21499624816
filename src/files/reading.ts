// From tables to a tally, a report, or whole columns.

import type { Columns } from '../columns/batch.js';
import { AciertoError, printable } from '../errors.js';
import { reportOn } from '../report/evaluator.js';
import type { Report } from '../report/types.js';
import { Tally } from '../tallies/tally.js';
import { type BatchReader, type FileBatch, inFileTerms, toColumns } from './batches.js';
import { joinCells, keepCells } from './cells.js';
import { checkFractions, checkGuessedScore, checkLabels } from './checks.js';
import type { OpenHints } from './open.js';
import type { Request } from './options.js';
import { namedColumns, type Plan } from './plan.js';
import { type Covered, placeAmong, type Span, type Table } from './table.js';

/** Told of each batch's rows. */
type OnRows = (rows: number) => void;

export function hintsFor({ roles, reading, options }: Pick<Request, 'roles' | 'reading' | 'options'>): OpenHints {
  return {
    names: namedColumns(roles),
    header: reading.header,
    encoding: reading.encoding,
    engine: options.engine,
    hasLabels: !!options.labels,
  };
}

/** Probabilities taken for labels are refused at this many, long before they fill the dictionary. */
const MANY_FRACTIONS = 1000;

/** Gathers tables and spans into one tally. The tally is made late, since the first rows may settle its `labels`. */
export class Gathering {
  private made: Tally | undefined;
  private checkedLabels = MANY_FRACTIONS;

  constructor(readonly reader: BatchReader) {}

  get tally(): Tally {
    this.made ??= new Tally(this.reader.plan.options);
    return this.made;
  }

  async add(table: Table, span: Span | undefined, onRows: OnRows): Promise<Covered | undefined> {
    const { plan } = this.reader;
    const batches = this.reader.read(table, span);
    for (let next = await batches.next(); ; next = await batches.next()) {
      if (next.done) return next.value;
      const { tally } = this;
      const { rows, fields } = next.value;
      onBatch(plan, next.value, table.name, () => {
        tally.add(toColumns(plan, fields));
        if (tally.labels.keys.length <= 2 * this.checkedLabels) return;
        checkFractions(tally, MANY_FRACTIONS);
        this.checkedLabels = tally.labels.keys.length;
      });
      onRows(rows);
    }
  }
}

/** Has a refusal that names no place name what the rows came from. */
const named = (name: string, error: unknown): unknown =>
  error instanceof AciertoError && !error.place
    ? new AciertoError(error.code, `${printable(name)}: ${error.message}`)
    : error;

export function naming<T>(name: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw named(name, error);
  }
}

/** Runs work on a batch, and puts its refusal in the file's terms. */
export function onBatch<T>(plan: Plan, { placeOf }: FileBatch, name: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    // Columns that differ from those before do so from the batch's first row.
    const isMisfit = error instanceof AciertoError && error.code === 'incompatible';
    throw inFileTerms(named(isMisfit ? placeOf(0, 0) : name, error), plan, placeOf);
  }
}

function check(tally: Tally, plan: Plan): void {
  checkLabels(tally, plan.reading);
  checkGuessedScore(tally, plan);
}

export function reportOnFiles(tally: Tally, plan: Plan, name: string): Report {
  return naming(name, () => {
    check(tally, plan);
    const report = reportOn(tally);
    report.notes.push(...plan.notes);
    return report;
  });
}

/** All the rows of some tables as one batch, which owns its arrays. */
export async function loadWhole(
  reader: BatchReader,
  tables: AsyncIterable<Table> | Iterable<Table>,
  onRows: OnRows,
): Promise<FileBatch> {
  const batches: FileBatch[] = [];
  let rows = 0;
  for await (const table of tables) {
    for await (const batch of reader.read(table)) {
      batches.push({ ...batch, fields: batch.fields.map(keepCells) });
      rows += batch.rows;
      onRows(batch.rows);
    }
  }
  return {
    rows,
    fields: reader.plan.fields.map((_, field) => joinCells(batches.map(({ fields }) => fields[field]))),
    placeOf: placeAmong(batches),
  };
}

/** Refuses in whole columns what reading them into a report would. */
export function checkColumns(columns: Columns, plan: Plan): void {
  const tally = new Tally(plan.options);
  tally.add(columns, true);
  check(tally, plan);
}
