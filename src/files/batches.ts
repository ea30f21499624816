// A table's chunks as the library's columns, and the library's refusals in the file's terms.

import type { Columns } from '../columns/batch.js';
import { type ColumnInput, isList } from '../columns/inputs.js';
import { keyOf } from '../columns/label.js';
import { ignoredLabels, isMultilabel } from '../columns/options.js';
import { isNumericArray } from '../engine/arrays.js';
import { AciertoError, show, showPlace } from '../errors.js';
import { plainValues } from './cells.js';
import { matchColumns, needsMatching } from './matching.js';
import { findColumn } from './names.js';
import type { Field, Plan } from './plan.js';
import type { Cells, Chunk, Covered, Span, Table, Wanted } from './table.js';
import { CellRules } from './values.js';

/** A chunk with one column for each of the plan's fields. */
export interface FileBatch {
  rows: number;
  fields: Cells[];
  placeOf(row: number, field: number): string;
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
      const cellsOf = (field: number): Cells[] =>
        plan.fields[field].columns.map((name) => chunk.columns[indexOf(field, name)]);
      const placeOf = placesOf(
        chunk.placeOf,
        plan.fields.map((field, index) => indexOf(index, field.columns[0])),
      );
      let fields: Cells[];
      try {
        if (needsMatching(plan)) this.match(cellsOf(plan.fields.findIndex(({ role }) => role === 'truth')));
        fields = plan.fields.map((field, index) => this.convert(field, cellsOf(index)));
      } catch (error) {
        throw inFileTerms(error, plan, placeOf);
      }
      yield { rows: chunk.rows, fields, placeOf };
    }
  }

  private makeRules(): CellRules {
    return new CellRules(this.plan.options, this.plan.reading.similarLabels === 'merge');
  }

  private match(truth: Cells[]): void {
    const { options } = this.plan;
    const [cells] = truth;
    const isLabels = truth.length === 1 && !cells.width && (isMultilabel(options) || !isList(cells.data[0]));
    const values = isLabels
      ? plainValues(isMultilabel(options) ? this.rules.lists(cells) : this.rules.labels(cells))
      : [];
    const ignored = ignoredLabels(options).map(keyOf);
    const met = new Set(
      isMultilabel(options) ? values.flatMap((list) => (isList(list) ? Array.from(list) : [])) : values,
    );
    const isIndicators =
      !isLabels || (options.multilabel && !options.labelLists && [...met].every((label) => typeof label !== 'string'));
    const labels = [...met].filter((label) => keyOf(label) !== undefined && !ignored.includes(keyOf(label)));
    matchColumns(
      this.plan,
      isIndicators ? [] : labels.map((label) => (typeof label === 'bigint' ? keyOf(label) : label)),
    );
    this.rules = this.makeRules();
  }

  private convert({ role, argument }: Field, columns: Cells[]): Cells {
    const { rules } = this;
    if (columns.length > 1) return rules.matrix(columns, argument);
    if (role === 'group') return rules.groups(columns[0]);
    if (role !== 'truth' && role !== 'predicted') return rules.numbers(columns[0], argument);
    return isMultilabel(this.plan.options) ? rules.lists(columns[0]) : rules.labels(columns[0]);
  }
}

/** Made apart from the chunk, so that keeping it does not keep the chunk's arrays. */
const placesOf =
  (placeOf: Chunk['placeOf'], wanted: number[]): FileBatch['placeOf'] =>
  (row, field) =>
    placeOf(row, wanted[field]);

export function toInput({ data, categories, width }: Cells): ColumnInput {
  const column = (categories && isNumericArray(data) ? { codes: data, categories } : data) as ColumnInput;
  return width ? ({ data: column, shape: [data.length / width, width] } as ColumnInput) : column;
}

/** A compared model's fields are left to the caller. */
export function toColumns({ fields }: Plan, cells: readonly Cells[]): Columns {
  const columns: Record<string, unknown> = {};
  const groups: [string, ColumnInput][] = [];
  for (const [index, { role, argument }] of fields.entries()) {
    if (role === 'group') groups.push([argument.slice('groups.'.length), toInput(cells[index])]);
    else if (argument === role) columns[role] = toInput(cells[index]);
  }
  return { ...columns, ...(groups.length > 0 && { groups: Object.fromEntries(groups) }) } as Columns;
}

/** `predicted[41] is …` becomes `run.csv, line 43: column "pred" is …`. */
export function inFileTerms(error: unknown, { fields }: Plan, placeOf: FileBatch['placeOf']): unknown {
  if (!(error instanceof AciertoError) || !error.place) return error;
  const { argument, row, column = 0 } = error.place;
  const field = fields.findIndex((candidate) => candidate.argument === argument);
  if (field < 0) return error;
  const { columns } = fields[field];
  // The file may have had an empty cell or NA where the library saw NaN.
  const fault = error.message.slice(showPlace(error.place).length).replace(/^ is \w+, a missing value/, ' is missing');
  const inList = columns.length === 1 && error.place.column !== undefined ? `[${column}]` : '';
  const subject =
    columns.length > 1 && error.place.column === undefined
      ? `the ${fields[field].role}`
      : `column ${show(columns[columns.length > 1 ? column : 0])}${inList}`;
  return new AciertoError(error.code, `${placeOf(row, field)}: ${subject}${fault}`);
}
