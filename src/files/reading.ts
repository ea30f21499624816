// From tables to a tally, a report, or whole columns.

import { Codebook } from '../dataset/codebook.js';
import { copyColumn } from '../dataset/column-rows.js';
import { Dataset } from '../dataset/dataset.js';
import { joinColumns } from '../dataset/join-columns.js';
import type { Roles } from '../dataset/roles.js';
import { AciertoError } from '../errors/error.js';
import { guarded } from '../errors/guard.js';
import { buildReport } from '../report/build.js';
import type { Report } from '../report/types.js';
import { labelsMetIn } from '../tally/margins.js';
import { labelsMetBy } from '../tally/ordered-tally.js';
import { Tally } from '../tally/tally.js';
import { type BatchReader, type FileBatch, inFileTerms, rolesOf } from './batches.js';
import type { OpenHints } from './open.js';
import type { Request } from './options.js';
import { namedColumns, type Plan } from './schema/plan.js';
import { type Covered, locateAmong, type Span, type Table } from './table.js';
import { checkFractions, checkGuessedScore, checkLabels } from './values/checks.js';

/** Told of each batch's rows. */
type OnRows = (rows: number) => void;

export function hintsFor({ roles, reading, options }: Pick<Request, 'roles' | 'reading' | 'options'>): OpenHints {
  return {
    names: namedColumns(roles),
    ...reading,
    engine: options.engine,
    hasLabels: !!options.labels,
  };
}

/** Probabilities taken for labels are refused at this many, long before they fill the dictionary. */
const MANY_FRACTIONS = 1000;

/** Gathers tables and spans into one tally. The tally is made late, since the first rows may settle its `labels`. */
export class TallyBuilder {
  private made: Tally | undefined;
  private checkedLabels = MANY_FRACTIONS;

  constructor(readonly reader: BatchReader) {}

  get tally(): Tally {
    this.made ??= new Tally(new Codebook(this.reader.plan.options));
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
        tally.addBatch(rolesOf(plan, fields));
        const { length } = tally.codebook.labels.keys;
        if (length <= 2 * this.checkedLabels) return;
        checkFractions(tally.codebook, labelsMetBy(tally), MANY_FRACTIONS);
        this.checkedLabels = length;
      });
      onRows(rows);
    }
  }
}

/** Has a refusal that does not say where it is name what the rows came from. */
export function naming<T>(file: string, work: () => T): T {
  try {
    return guarded(work);
  } catch (error) {
    throw error instanceof AciertoError && !error.location ? error.locatedAt({ file }) : error;
  }
}

/** Runs work on a batch, and puts its refusal in the file's terms. */
export function onBatch<T>(plan: Plan, { locate }: FileBatch, name: string, work: () => T): T {
  return naming(name, () => {
    try {
      return work();
    } catch (error) {
      throw inFileTerms(error, plan, locate);
    }
  });
}

export function checkTally(tally: Tally, plan: Plan): void {
  if (tally.cells.length > 0) checkLabels(tally.codebook, labelsMetBy(tally), plan.reading);
  checkGuessedScore(tally.codebook, tally.scoreFacts, plan);
}

export function reportOnFiles(tally: Tally, plan: Plan, name: string): Report {
  return naming(name, () => {
    checkTally(tally, plan);
    const report = buildReport(tally);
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
      batches.push({ ...batch, fields: batch.fields.map(copyColumn) });
      rows += batch.rows;
      onRows(batch.rows);
    }
  }
  return {
    rows,
    fields: reader.plan.fields.map((_, field) => joinColumns(batches.map(({ fields }) => fields[field]))),
    locate: locateAmong(batches),
  };
}

/** Refuses in whole columns what reading them into a report would. */
export function checkWhole(roles: Roles, plan: Plan): void {
  const dataset = Dataset.of(roles, new Codebook(plan.options));
  const { met, counted } = labelsMetIn(dataset);
  checkLabels(dataset.codebook, met, plan.reading);
  if (counted.rows > 0 && counted.columns.scores) checkGuessedScore(dataset.codebook, counted.extent, plan);
}
