// A chunk's columns as the plan's fields: how each is asked for, and what is made of its cells.

import type { Column, NamedColumn } from '../../dataset/column.js';
import { flatColumn, isNested } from '../../dataset/column.js';
import { AciertoError } from '../../errors/error.js';
import { show } from '../../errors/show.js';
import { option, say } from '../../errors/wording.js';
import { isMultilabel } from '../../options/types.js';
import { findColumn } from '../schema/names.js';
import type { Field, Plan, Role } from '../schema/plan.js';
import { renumbering, storedNames } from '../schema/stored-names.js';
import { storedItemShape } from '../schema/stored-tensors.js';
import type { Table, Wanted } from '../table.js';
import { CellRules } from './cell-rules.js';
import { checkLevels } from './levels.js';
import { NumberCells } from './number-cells.js';
import { numberLists } from './number-lists.js';

export const holdsLabels = ({ role, columns }: Field): boolean =>
  (role === 'truth' || role === 'predicted') && columns.length === 1;

const listsLabels = ({ role }: Field): boolean => role === 'ranked' || role === 'scoreLabels';

const USES: Partial<Record<Role, Wanted['use']>> = { group: 'label', folds: 'label', clusters: 'id', key: 'id' };

/** Whether a row of the field may hold a list of numbers, which a text file writes in one cell. */
const listsNumbers = ({ role, columns }: Field, { options, fields }: Plan): boolean =>
  role === 'scores' && columns.length === 1 && (!!options.elementwise || fields.some(listsLabels));

export function wantedOf(table: Table, field: Field, plan: Plan): Wanted[] {
  const { role, columns, file } = field;
  // Lists in cells seldom repeat, so they are read as ids are.
  const isInCells =
    (table.format === 'csv' || table.format === 'xlsx') && (listsLabels(field) || listsNumbers(field, plan));
  const use = isInCells ? 'id' : holdsLabels(field) || listsLabels(field) ? 'label' : (USES[role] ?? 'number');
  return columns.map((column) => ({
    column: file === undefined ? findColumn(table, column) : column,
    use,
    file,
    ...field.asStored,
  }));
}

/** `items` with `blank` at each of some places, which ascend. */
export const withBlanks = <T>(items: readonly T[], places: readonly number[], blank: T): T[] =>
  places.reduce((all, place) => all.toSpliced(place, 0, blank), [...items]);

/** It remembers how labels are spelt, from one chunk and table to the next. */
export class FieldConverter {
  readonly numbers = new NumberCells();
  private rules: CellRules;
  /** By argument, for the table in hand: the classes of a column that numbers them in an order of its own. */
  private readonly storedClasses = new Map<string, readonly unknown[] | undefined>();
  private readonly itemShapes = new Map<string, number[] | undefined>();

  constructor(private readonly plan: Plan) {
    this.rules = new CellRules(plan);
  }

  /** For when the plan's classes have been settled. */
  refresh(): void {
    this.rules = new CellRules(this.plan);
  }

  begin(table: Table): void {
    const { fields, options, areNamesStored } = this.plan;
    for (const { argument, columns } of options.elementwise ? fields : [])
      this.itemShapes.set(argument, storedItemShape(table, columns[0]));
    if (!options.names) return;
    for (const { argument, columns } of fields.filter(holdsLabels)) {
      const stored = storedNames(table, columns[0]);
      this.storedClasses.set(argument, stored && renumbering(stored, options.names, !areNamesStored));
    }
  }

  convert(field: Field, columns: readonly Column[]): Column {
    const { rules, numbers } = this;
    const { role, argument } = field;
    if (columns.length > 1) return numbers.matrix(this.withUnscored(field, columns), argument);
    const column = { ...columns[0], argument, itemShape: columns[0].itemShape ?? this.itemShapes.get(argument) };
    if (field.asStored) return column;
    if (role === 'group' || role === 'folds') return rules.groups(column);
    if (role === 'clusters' || role === 'key') return rules.ids(column);
    if (listsLabels(field)) return rules.lists(column);
    return holdsLabels(field) ? this.labels(field, column) : this.scores(field, column);
  }

  private labels({ role, argument }: Field, given: NamedColumn): Column {
    const { rules, plan } = this;
    const { options } = plan;
    const classes = this.storedClasses.get(argument);
    const column = classes ? rules.renumbered(given, classes) : given;
    if (isMultilabel(options) || options.elementwise || options.spans) return rules.lists(column);
    const labels = rules.labels(column);
    if (plan.labelsFrom === 'levels') checkLevels(labels, argument, options.labels ?? []);
    if (role === 'predicted') rules.checkAnswers(labels);
    return labels;
  }

  private scores(field: Field, column: NamedColumn): Column {
    const isInCells = column.dictionary && !isNested(column) && listsNumbers(field, this.plan);
    const scores = isInCells ? numberLists(column) : this.numbers.numbers(column);
    if (field.namesBeside === undefined || !isNested(scores)) return scores;
    throw new AciertoError(
      'ambiguous-file',
      `Column ${show(field.namesBeside)} may name each row's scores, in an order of the row's own.`,
      say`If it does, set ${option('scoreLabels', field.namesBeside)}; if the scores are always in the classes' order, set ${option('scoreLabels', 'none')}.`,
    );
  }

  /** A class with no column gets no share of any row. */
  private withUnscored({ unscored }: Field, columns: readonly Column[]): readonly Column[] {
    if (!unscored) return columns;
    const [{ rows, values, type }] = columns;
    const Floats = values instanceof Float32Array ? Float32Array : Float64Array;
    const nothing = new Floats(rows).fill(this.plan.options.logits ? -Infinity : 0);
    return withBlanks(columns, unscored, { ...flatColumn(nothing), type });
  }
}
