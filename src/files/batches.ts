// A table's chunks as the library's columns, and the library's refusals in the file's terms.

import { withDictionary } from '../dataset/axis.js';
import type { Column, NamedColumn } from '../dataset/column.js';
import type { Roles } from '../dataset/roles.js';
import { selectEngine } from '../engine/engine.js';
import type { FileLocation } from '../errors/error.js';
import { AciertoError } from '../errors/error.js';
import { keyOf } from '../label.js';
import { ignoredLabels, isMultilabel } from '../options/types.js';
import { matchColumns, needsMatching } from './schema/matching.js';
import { findColumn } from './schema/names.js';
import type { Field, Plan } from './schema/plan.js';
import type { Chunk, Covered, Span, Table, Wanted } from './table.js';
import { CellRules } from './values/cell-rules.js';

/** A chunk with one column for each of the plan's fields. */
export interface FileBatch {
  rows: number;
  fields: Column[];
  locate(row: number, field: number): FileLocation;
}

/** Reads any number of tables and spans by one plan, remembering how their labels are spelt. */
export class BatchReader {
  private rules: CellRules;

  constructor(readonly plan: Plan) {
    this.rules = this.makeRules();
  }

  async *read(table: Table, span?: Span): AsyncGenerator<FileBatch, Covered | undefined> {
    const { plan } = this;
    const names = plan.fields.flatMap(({ columns }) => columns);
    const wanted = plan.fields.flatMap(({ role, columns, file }): Wanted[] => {
      const isLabel = role === 'group' || ((role === 'truth' || role === 'predicted') && columns.length === 1);
      return columns.map((column) => ({
        column: file === undefined ? findColumn(table, column) : column,
        use: isLabel ? 'label' : 'number',
        file,
      }));
    });
    const chunks = table.read(wanted, span);
    for (let next = await chunks.next(); ; next = await chunks.next()) {
      if (next.done) return next.value;
      const chunk = next.value;
      // Matching may reorder a field's columns, so they are found again by name.
      const indexOf = (field: number, name: string): number =>
        names.indexOf(
          name,
          plan.fields.slice(0, field).reduce((sum, { columns }) => sum + columns.length, 0),
        );
      const cellsOf = (field: number): Column[] =>
        plan.fields[field].columns.map((name) => chunk.columns[indexOf(field, name)]);
      const locate = placesOf(
        chunk.locate,
        plan.fields.map((field, index) => indexOf(index, field.columns[0])),
      );
      let fields: Column[];
      try {
        if (needsMatching(plan)) this.match(cellsOf(plan.fields.findIndex(({ role }) => role === 'truth')));
        fields = plan.fields.map((field, index) => this.convert(field, cellsOf(index)));
      } catch (error) {
        throw inFileTerms(error, plan, locate);
      }
      yield { rows: chunk.rows, fields, locate };
    }
  }

  private makeRules(): CellRules {
    return new CellRules(this.plan.options, this.plan.reading.similarLabels === 'merge');
  }

  private match(truth: Column[]): void {
    const { options } = this.plan;
    const [column] = truth;
    const isLabels = truth.length === 1 && !column.width && (isMultilabel(options) || !column.lists);
    const labelled = isLabels && (isMultilabel(options) ? this.rules.lists(column) : this.rules.labels(column));
    const met = labelled ? (withDictionary(selectEngine(options.engine), labelled).dictionary as unknown[]) : [];
    const ignored = ignoredLabels(options).map(keyOf);
    const isIndicators =
      !isLabels || (options.multilabel && !options.labelLists && met.every((label) => typeof label !== 'string'));
    const labels = met.filter((label) => keyOf(label) !== undefined && !ignored.includes(keyOf(label)));
    matchColumns(
      this.plan,
      isIndicators ? [] : labels.map((label) => (typeof label === 'bigint' ? keyOf(label) : label)),
    );
    this.rules = this.makeRules();
  }

  private convert({ role, argument }: Field, columns: Column[]): Column {
    const { rules } = this;
    if (columns.length > 1) return rules.matrix(columns, argument);
    if (role === 'group') return rules.groups(columns[0]);
    if (role !== 'truth' && role !== 'predicted') return rules.numbers(columns[0], argument);
    return isMultilabel(this.plan.options) ? rules.lists(columns[0]) : rules.labels(columns[0]);
  }
}

/** Made apart from the chunk, so that keeping it does not keep the chunk's arrays. */
const placesOf =
  (locate: Chunk['locate'], wanted: number[]): FileBatch['locate'] =>
  (row, field) =>
    locate(row, wanted[field]);

/** A compared model's fields are left to the caller. */
export function rolesOf({ fields }: Plan, columns: readonly Column[]): Roles {
  const roles: Partial<Roles> = {};
  const groups = new Map<string, NamedColumn>();
  for (const [index, { role, argument }] of fields.entries()) {
    const column = { ...columns[index], argument };
    if (role === 'group') groups.set(argument.slice('groups.'.length), column);
    else if (argument === role) roles[role] = column;
  }
  return { ...roles, groups } as Roles;
}

/** Gives a refusal of `predicted[41]` its file, line and column. */
export function inFileTerms(error: unknown, { fields }: Plan, locate: FileBatch['locate']): unknown {
  if (!(error instanceof AciertoError) || error.location) return error;
  const { code, place, advice } = error;
  // Columns that differ from those before do so from the batch's first row.
  if (code === 'incompatible') return error.locatedAt(locate(0, 0));
  const field = fields.findIndex(({ argument }) => argument === place?.argument);
  if (!place || field < 0) return error;
  const { columns } = fields[field];
  const within =
    columns.length > 1 ? { column: columns[place.column ?? -1] } : { column: columns[0], item: place.column };
  const location = { ...locate(place.row, field), ...within };
  // The file may have had an empty cell or NA where the column has NaN.
  return code === 'missing-value'
    ? new AciertoError(code, 'is missing.', advice, { place, location })
    : error.locatedAt(location);
}
