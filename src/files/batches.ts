// A table's chunks as the library's columns, and the library's refusals in the file's terms.

import type { Column, NamedColumn } from '../dataset/column.js';
import { takeRows } from '../dataset/column-rows.js';
import type { GivenRoles } from '../dataset/samples/samples.js';
import type { FileLocation } from '../errors/error.js';
import { AciertoError } from '../errors/error.js';
import { showList } from '../errors/show.js';
import { option, say } from '../errors/wording.js';
import { type BadRows, LISTED_BAD_ROWS, mergeBadRows } from '../tally/provenance.js';
import { RepeatWatch } from './schema/counts.js';
import { addGuesses } from './schema/findings.js';
import { LIST_THE_CLASSES, matchColumns, needsMatching, waitsOnClasses } from './schema/matching.js';
import { classesMet, LateClassError } from './schema/met-classes.js';
import { findColumn } from './schema/names.js';
import type { Field, Plan } from './schema/plan.js';
import { checkWidths, findClassAxis } from './schema/shapes.js';
import type { Chunk, Covered, Span, Table, Wanted } from './table.js';
import { FieldConverter, holdsLabels, wantedOf, withBlanks } from './values/fields.js';
import { levelsOf } from './values/levels.js';
import { inSequences, TOKEN_LINES } from './values/token-lines.js';

/** A chunk with one column for each of the plan's fields. Its arrays are lent until the next is asked for. */
export interface FileBatch {
  rows: number;
  fields: Column[];
  badRows?: BadRows;
  locate(row: number, field: number): FileLocation;
}

/** For each field, where each of its columns is among those wanted. Matching may then reorder a field's columns. */
function indexesOf(fields: readonly Field[]): Map<string, number>[] {
  let next = 0;
  return fields.map(({ columns }) => new Map(columns.map((name) => [name, next++])));
}

/** Reads any number of tables and spans by one plan, remembering how their labels are spelt. */
export class BatchReader {
  private readonly converter: FieldConverter;

  constructor(readonly plan: Plan) {
    this.converter = new FieldConverter(plan);
  }

  async *read(table: Table, span?: Span): AsyncGenerator<FileBatch, Covered | undefined> {
    const { plan } = this;
    const wanted = plan.fields.flatMap((field) => wantedOf(table, field, plan));
    const indexes = indexesOf(plan.fields);
    const repeats = plan.countColumn === undefined ? undefined : new RepeatWatch(table.name, plan.countColumn);
    const chunks = plan.options.spans ? this.sequences(table, wanted, span) : table.read(wanted, span);
    this.converter.begin(table);
    for (let next = await chunks.next(); ; next = await chunks.next()) {
      addGuesses(plan.findings, table.guesses);
      if (next.done) {
        if (!span) repeats?.finish();
        return next.value;
      }
      const batch = this.toBatch(
        table.name,
        plan.reading.skipBadRows ? this.withoutBadRows(next.value, wanted) : next.value,
        indexes,
      );
      repeats?.see(
        batch.fields.filter((_, field) => plan.fields[field].role !== 'key'),
        batch.fields.find((_, field) => ['scores', 'confidence'].includes(plan.fields[field].role)),
      );
      yield batch;
    }
  }

  private sequences(table: Table, wanted: readonly Wanted[], span?: Span): ReturnType<Table['read']> {
    const { fields, findings } = this.plan;
    const roles = fields.flatMap(({ role, columns }) => columns.map(() => role));
    const words: Wanted[] = table.format === 'csv' ? [{ column: findColumn(table, '#1'), use: 'id' }] : [];
    return inSequences(table.read([...wanted, ...words], span), roles, wanted, () =>
      addGuesses(findings, [TOKEN_LINES]),
    );
  }

  private toBatch(file: string, chunk: Chunk, indexes: readonly Map<string, number>[]): FileBatch {
    const { plan } = this;
    const cells = (): Column[][] =>
      plan.fields.map(({ columns }, field) => columns.map((name) => chunk.columns[indexes[field].get(name) as number]));
    const locate = placesOf(
      chunk.locate,
      plan.fields.map(({ columns }, field) => indexes[field].get(columns[0]) as number),
    );
    try {
      if (chunk.rows > 0 && needsMatching(plan)) this.match(cells());
      const fields = cells().map((columns, field) => this.converter.convert(plan.fields[field], columns));
      checkWidths(plan, fields);
      return { rows: chunk.rows, fields, badRows: chunk.badRows, locate };
    } catch (error) {
      const refusal = inFileTerms(error, plan, locate);
      const isUnplaced = refusal instanceof AciertoError && !refusal.location && !(refusal instanceof LateClassError);
      throw isUnplaced ? refusal.locatedAt({ file }) : refusal;
    }
  }

  /** Leaves out rows with text in place of a number, which a typed format's reader passes on as it is. */
  private withoutBadRows(chunk: Chunk, wanted: readonly Wanted[]): Chunk {
    const bad = new Set<number>();
    for (const [index, { use, raw }] of wanted.entries())
      if (use === 'number' && !raw) this.converter.numbers.findBadRows(chunk.columns[index], bad);
    if (bad.size === 0) return chunk;
    const { rows, columns, badRows, locate } = chunk;
    const kept = new Uint32Array(rows).map((_, row) => row).filter((row) => !bad.has(row));
    const first = [...Uint32Array.from(bad).sort().subarray(0, LISTED_BAD_ROWS)];
    return {
      rows: kept.length,
      columns: columns.map((column) => takeRows(column, kept)),
      badRows: mergeBadRows(badRows, { count: bad.size, locations: first.map((row) => locate(row, 0)) }),
      locate: (row, index) => locate(kept[row] ?? 0, index),
    };
  }

  private match(cells: readonly Column[][]): void {
    const { plan, converter } = this;
    const { fields, options } = plan;
    const single = fields.map((field, index) =>
      field.columns.length === 1 ? converter.convert(field, cells[index]) : undefined,
    );
    const labelled = single.filter((_, index) => holdsLabels(fields[index]));
    const truth = single[fields.findIndex(({ role }) => role === 'truth')];
    const levels = options.ordinal
      ? [truth, ...labelled].map((column) => column && levelsOf(column)).find(Boolean)
      : undefined;
    const classAxis = options.elementwise ? findClassAxis(plan, single) : undefined;
    if (classAxis !== undefined) plan.options = { ...options, classAxis };
    matchColumns(plan, plan.classes ?? (waitsOnClasses(plan) ? classesMet(plan, single) : []), levels);
    converter.refresh();
  }
}

/** Made apart from the chunk, so that keeping it does not keep the chunk's arrays. */
const placesOf =
  (locate: Chunk['locate'], wanted: number[]): FileBatch['locate'] =>
  (row, field) =>
    locate(row, wanted[field]);

/** A compared model's fields are left to the caller. */
export function rolesOf({ fields }: Plan, columns: readonly Column[]): GivenRoles {
  const roles: Partial<GivenRoles> = {};
  const groups = new Map<string, NamedColumn>();
  for (const [index, { role, argument }] of fields.entries()) {
    const column = { ...columns[index], argument };
    if (role === 'group') groups.set(argument.slice('groups.'.length), column);
    else if (argument === role && role !== 'key') roles[role] = column;
  }
  return { ...roles, groups } as GivenRoles;
}

const SOURCES_OF_CLASSES = {
  columns: ['that the columns were matched to', LIST_THE_CLASSES],
  levels: ['of the ordered categorical', say`List them all from lowest to highest with ${option('labels')}`],
  rows: ['of the first rows', say`List them all with ${option('labels')}`],
} as const;

/** `index` is that of one of a row's values: a column among several, a token's line, or an item of a list. */
function locateValue({ findings }: Plan, columns: readonly string[], row: FileLocation, index?: number): FileLocation {
  if (columns.length > 1) return { ...row, column: columns[index ?? -1] };
  const unit = row.line ? 'line' : row.row ? 'row' : 'record';
  return findings.guesses.includes(TOKEN_LINES)
    ? { ...row, [unit]: (row[unit] ?? 0) + (index ?? 0), column: columns[0] }
    : { ...row, column: columns[0], item: index };
}

/** Gives a refusal of `predicted[41]` its file, line and column. */
export function inFileTerms(error: unknown, plan: Plan, locate: FileBatch['locate']): unknown {
  const { fields, labelsFrom, options } = plan;
  if (!(error instanceof AciertoError) || error.location) return error;
  const { code, place, advice, value } = error;
  // Columns that differ from those before do so from the batch's first row.
  if (code === 'incompatible') return error.locatedAt(locate(0, 0));
  const field = fields.findIndex(({ argument }) => argument === place?.argument);
  if (!place || field < 0) return error;
  const { role, columns, unscored = [] } = fields[field];
  const location = locateValue(plan, withBlanks(columns, unscored, ''), locate(place.row, field), place.column);
  if (code === 'unknown-label' && labelsFrom) {
    const [source, wayOut] = SOURCES_OF_CLASSES[labelsFrom];
    const mayGrow = labelsFrom === 'rows' || (labelsFrom === 'columns' && role === 'truth');
    const reason = `which is not among the classes ${source} (${showList(options.labels ?? [])}).`;
    return new (mayGrow ? LateClassError : AciertoError)(code, reason, say`${wayOut}; or correct the value.`, {
      place,
      location,
      value,
    });
  }
  // The file may have had an empty cell or NA where the column has NaN.
  return code === 'missing-value'
    ? new AciertoError(code, 'is missing.', advice, { place, location })
    : error.locatedAt(location);
}
