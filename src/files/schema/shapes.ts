// The shapes of a file's matrices and tensors. They are judged here, since the library sees only a chunk's rows.

import type { Column } from '../../dataset/column.js';
import { isNested, productOf, startOfRow } from '../../dataset/column.js';
import { AciertoError } from '../../errors/error.js';
import { printable } from '../../errors/show.js';
import { option, say } from '../../errors/wording.js';
import type { Field, Plan } from './plan.js';

export interface ChunkColumn extends Column {
  /** Where the file states it. */
  rowsInFile?: number;
}

const lengthOf = (column: Column, row: number): number => startOfRow(column, row + 1) - startOfRow(column, row);

/** Of the first row that holds anything. */
function rowShape(column: Column): number[] {
  const { lists, itemShape = [] } = column;
  const length = lists ? lists.offsets.find((offset) => offset > 0) : column.width;
  return length === undefined ? [] : [length / productOf(itemShape), ...itemShape];
}

const described = ({ argument }: Field, column: ChunkColumn): string =>
  `${printable(argument)} has shape [${[column.rowsInFile ?? 'rows', ...rowShape(column)].join(', ')}]`;

/** Matrices have a column for each class, and weights and confidences one number a row. */
export function checkWidths({ fields, options }: Plan, columns: readonly Column[]): void {
  if (options.elementwise || options.spans || fields.some(({ role }) => role === 'scoreLabels')) return;
  let known = options.labels && { width: options.labels.length, source: say`the classes of ${option('labels')}` };
  for (const [index, field] of fields.entries()) {
    const [{ role }, column] = [field, columns[index]];
    const isSingle = role === 'weights' || role === 'confidence';
    const isMatrix = role === 'scores' || isSingle || (role === 'truth' && !column.lists);
    const [width = 1] = rowShape(column);
    if (!isMatrix || width === 1 || column.itemShape || field.columns.length > 1) continue;
    if (isSingle)
      throw new AciertoError('invalid-column', `${described(field, column)}, but must be one number a row.`);
    known ??= { width, source: say`the columns of ${printable(field.argument)}` };
    if (width === known.width) continue;
    throw new AciertoError(
      'invalid-column',
      say`${described(field, column)}, but ${known.source} call for ${known.width} columns.`,
      'Give each class one column.',
    );
  }
}

/** The first axis of a file is its rows, even where a chunk has as many rows as there are classes. */
export function findClassAxis({ fields, options }: Plan, single: readonly (Column | undefined)[]): number | undefined {
  const [truth, scores] = ['truth', 'scores'].map((wanted) => fields.findIndex(({ role }) => role === wanted));
  const given = options.classAxis;
  if (!single[truth] || !single[scores]) return given;
  const columns = single as Column[];
  if (!isNested(columns[truth]) || !isNested(columns[scores])) return given;
  const [ours, theirs] = [rowShape(columns[truth]), rowShape(columns[scores])];
  const { lists } = columns[truth];
  if (lists?.offsets.some((offset, row) => offset !== row * lengthOf(columns[truth], 0))) return given ?? -1;
  const squeezed = (sizes: readonly number[]): string => String(sizes.filter((size) => size !== 1));
  if (squeezed(ours) === squeezed(theirs)) return given;
  // Counted from the end, so that the files of one run agree on it whether or not their lists are even.
  const axes = [...theirs.keys()]
    .filter((axis) => squeezed(theirs.toSpliced(axis, 1)) === squeezed(ours))
    .map((axis) => axis - theirs.length);
  const rank = theirs.length + 1;
  const chosen = axes.filter((axis) => given === undefined || axis === given || axis + rank === given);
  if (chosen.length === 1) return chosen[0];
  // Lists that do not pair up are refused by the line that they are on.
  if (axes.length === 0 && lists && columns[scores].itemShape && ours.length === 1) return given;
  const shapes = [truth, scores].map((index) => described(fields[index], columns[index])).join(' and ');
  if (axes.length === 0)
    throw new AciertoError(
      'invalid-column',
      `${shapes}.`,
      "Scores have the truth's shape, with one more axis for the classes.",
    );
  throw new AciertoError(
    'invalid-option',
    `${shapes}, so the classes lie along axis ${axes.map((axis) => axis + rank).join(' or ')}.`,
    say`Say which with ${option('classAxis')}, counting from 0.`,
  );
}
