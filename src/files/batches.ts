// A table's chunks as the library's columns, and the library's refusals in the file's terms.

import { withDictionary } from '../dataset/axis.js';
import type { Column, NamedColumn } from '../dataset/column.js';
import { takeRows } from '../dataset/column-rows.js';
import type { GivenRoles } from '../dataset/samples/samples.js';
import { selectEngine } from '../engine/engine.js';
import type { FileLocation } from '../errors/error.js';
import { AciertoError } from '../errors/error.js';
import { showList } from '../errors/show.js';
import { option, say } from '../errors/wording.js';
import { keyOf, type Label } from '../label.js';
import { ignoredLabels, isMultilabel } from '../options/types.js';
import { type BadRows, LISTED_BAD_ROWS, mergeBadRows } from '../tally/provenance.js';
import { RepeatWatch } from './schema/counts.js';
import { addGuesses } from './schema/findings.js';
import { LIST_THE_CLASSES, matchColumns, needsMatching } from './schema/matching.js';
import { findColumn } from './schema/names.js';
import type { Field, Plan, Role } from './schema/plan.js';
import type { Chunk, Covered, Span, Table, Wanted } from './table.js';
import { CellRules } from './values/cell-rules.js';
import { checkLevels, levelsOf } from './values/levels.js';
import { NumberCells } from './values/number-cells.js';

/** A chunk with one column for each of the plan's fields. Its arrays are lent until the next is asked for. */
export interface FileBatch {
  rows: number;
  fields: Column[];
  badRows?: BadRows;
  locate(row: number, field: number): FileLocation;
}

const holdsLabels = ({ role, columns }: Field): boolean =>
  (role === 'truth' || role === 'predicted') && columns.length === 1;

const USES: Partial<Record<Role, Wanted['use']>> = {
  group: 'label',
  folds: 'label',
  ranked: 'label',
  scoreLabels: 'label',
  clusters: 'id',
  key: 'id',
};

function wantedOf(table: Table, field: Field): Wanted[] {
  const { role, columns, file } = field;
  const use = holdsLabels(field) ? 'label' : (USES[role] ?? 'number');
  return columns.map((column) => ({
    column: file === undefined ? findColumn(table, column) : column,
    use,
    file,
    ...field.asStored,
  }));
}

/** For each field, where each of its columns is among those wanted. Matching may then reorder a field's columns. */
function indexesOf(fields: readonly Field[]): Map<string, number>[] {
  let next = 0;
  return fields.map(({ columns }) => new Map(columns.map((name) => [name, next++])));
}

/** Reads any number of tables and spans by one plan, remembering how their labels are spelt. */
export class BatchReader {
  private rules: CellRules;
  private readonly numbers = new NumberCells();

  constructor(readonly plan: Plan) {
    this.rules = new CellRules(plan);
  }

  async *read(table: Table, span?: Span): AsyncGenerator<FileBatch, Covered | undefined> {
    const { plan } = this;
    const wanted = plan.fields.flatMap((field) => wantedOf(table, field));
    const indexes = indexesOf(plan.fields);
    const repeats = plan.countColumn === undefined ? undefined : new RepeatWatch(table.name, plan.countColumn);
    const chunks = table.read(wanted, span);
    for (let next = await chunks.next(); ; next = await chunks.next()) {
      addGuesses(plan.findings, table.guesses);
      if (next.done) {
        if (!span) repeats?.finish();
        return next.value;
      }
      const batch = this.toBatch(
        plan.reading.skipBadRows ? this.withoutBadRows(next.value, wanted) : next.value,
        indexes,
      );
      repeats?.see(batch.fields.filter((_, field) => plan.fields[field].role !== 'key'));
      yield batch;
    }
  }

  private toBatch(chunk: Chunk, indexes: readonly Map<string, number>[]): FileBatch {
    const { plan } = this;
    const cells = (): Column[][] =>
      plan.fields.map(({ columns }, field) => columns.map((name) => chunk.columns[indexes[field].get(name) as number]));
    const locate = placesOf(
      chunk.locate,
      plan.fields.map(({ columns }, field) => indexes[field].get(columns[0]) as number),
    );
    try {
      if (chunk.rows > 0 && needsMatching(plan)) this.match(cells());
      const fields = cells().map((columns, field) => this.convert(plan.fields[field], columns));
      return { rows: chunk.rows, fields, badRows: chunk.badRows, locate };
    } catch (error) {
      throw inFileTerms(error, plan, locate);
    }
  }

  /** Leaves out rows with text in place of a number, which a typed format's reader passes on as it is. */
  private withoutBadRows(chunk: Chunk, wanted: readonly Wanted[]): Chunk {
    const bad = new Set<number>();
    for (const [index, { use, raw }] of wanted.entries())
      if (use === 'number' && !raw) this.numbers.findBadRows(chunk.columns[index], bad);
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
    const { fields, options } = this.plan;
    const labelled = fields.map((field, index) => (holdsLabels(field) ? this.convert(field, cells[index]) : undefined));
    const truth = labelled[fields.findIndex(({ role }) => role === 'truth')];
    const levels = options.ordinal
      ? [truth, ...labelled].map((column) => column && levelsOf(column)).find(Boolean)
      : undefined;
    matchColumns(this.plan, truth ? this.classesIn(truth) : [], levels);
    this.rules = new CellRules(this.plan);
  }

  /** None where the truth is one-hot rows or indicators. */
  private classesIn(truth: Column): Label[] {
    const { options } = this.plan;
    if (truth.width || (truth.lists && !isMultilabel(options))) return [];
    const met = withDictionary(selectEngine(options.engine), truth).dictionary as Label[];
    if (options.multilabel && !options.labelLists && met.every((label) => typeof label !== 'string')) return [];
    const unwanted = [undefined, ...ignoredLabels(options).map(keyOf)];
    const classes = met.filter((label) => !unwanted.includes(keyOf(label)));
    return [...new Map(classes.map((label) => [keyOf(label), label])).values()].map((label) =>
      typeof label === 'bigint' ? (keyOf(label) as Label) : label,
    );
  }

  private convert(field: Field, columns: Column[]): Column {
    const { rules, numbers, plan } = this;
    const { role, argument } = field;
    if (columns.length > 1) return numbers.matrix(columns, argument);
    const column = { ...columns[0], argument };
    if (field.asStored) return column;
    if (role === 'group' || role === 'folds') return rules.groups(column);
    if (role === 'clusters' || role === 'key') return rules.ids(column);
    if (role === 'ranked' || role === 'scoreLabels') return rules.lists(column);
    if (!holdsLabels(field)) return numbers.numbers(column);
    if (isMultilabel(plan.options)) return rules.lists(column);
    const labels = rules.labels(column);
    if (plan.labelsFrom === 'levels') checkLevels(labels, argument, plan.options.labels ?? []);
    return labels;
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

/** Gives a refusal of `predicted[41]` its file, line and column. */
export function inFileTerms(error: unknown, plan: Plan, locate: FileBatch['locate']): unknown {
  const { fields, labelsFrom, options } = plan;
  if (!(error instanceof AciertoError) || error.location) return error;
  const { code, place, advice, value } = error;
  // Columns that differ from those before do so from the batch's first row.
  if (code === 'incompatible') return error.locatedAt(locate(0, 0));
  const field = fields.findIndex(({ argument }) => argument === place?.argument);
  if (!place || field < 0) return error;
  const { columns } = fields[field];
  const within =
    columns.length > 1 ? { column: columns[place.column ?? -1] } : { column: columns[0], item: place.column };
  const location = { ...locate(place.row, field), ...within };
  if (code === 'unknown-label' && labelsFrom) {
    const [source, wayOut] =
      labelsFrom === 'columns'
        ? ['that the columns were matched to', LIST_THE_CLASSES]
        : ['of the ordered categorical', say`List them all from lowest to highest with ${option('labels')}`];
    const reason = `which is not among the classes ${source} (${showList(options.labels ?? [])}).`;
    return new AciertoError(code, reason, say`${wayOut}; or correct the value.`, { place, location, value });
  }
  // The file may have had an empty cell or NA where the column has NaN.
  return code === 'missing-value'
    ? new AciertoError(code, 'is missing.', advice, { place, location })
    : error.locatedAt(location);
}
