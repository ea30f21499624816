// Every element of a tensor, or of a row's list, as a sample: pixels and tokens.

import { arrayLike } from '../../engine/arrays.js';
import { AciertoError } from '../../errors/error.js';
import { printable, showCount } from '../../errors/show.js';
import { option, say } from '../../errors/wording.js';
import type { Options } from '../../options/types.js';
import type { Column, NamedColumn } from '../column.js';
import { flatColumn, isNested, placeOfValue, productOf, startOfRow } from '../column.js';
import { takeRows } from '../column-rows.js';
import { asNumbers } from '../numbers.js';
import { mapRoles } from '../role-rows.js';
import type { Roles } from '../roles.js';
import { checkLength } from '../roles.js';
import type { Samples } from './samples.js';

/** A tensor's shape, or that of lists that are all as long. */
function dimensionsOf(column: Column): number[] | undefined {
  const { rows, width, lists, itemShape = [] } = column;
  const length = lists ? startOfRow(column, 1) : width;
  if (lists?.offsets.some((offset, row) => offset !== row * (length as number))) return undefined;
  return length === undefined ? [rows] : [rows, length / productOf(itemShape), ...itemShape];
}

/** Axes of size 1 do not change which elements pair up. */
const squeezed = (sizes: readonly number[]): string => String(sizes.filter((size) => size !== 1));

const showShapes = (ours: readonly number[], { argument }: NamedColumn, theirs: readonly number[]): string =>
  `truth has shape [${ours.join(', ')}] and ${printable(argument)} has [${theirs.join(', ')}]`;

/** A value a row. The arrays stay where they are. */
export const flattened = ({ values, argument, dictionary, validity, type }: NamedColumn): NamedColumn => ({
  argument,
  rows: values.length,
  values,
  dictionary,
  validity,
  type,
});

/** Refuses rows of `other` that do not hold `each` values for every element of the truth. */
export function checkSameLengths(truth: NamedColumn, other: NamedColumn, each = 1): void {
  checkLength(truth, other);
  for (const { argument, lists } of [truth, other]) {
    const row = lists?.validity?.indexOf(0) ?? -1;
    if (row >= 0)
      throw new AciertoError('missing-value', 'is missing.', 'Give a row with no elements an empty list.', {
        place: { argument, row },
      });
  }
  for (let row = 0; row < truth.rows; row++) {
    const [ours, theirs] = [truth, other].map((column) => startOfRow(column, row + 1) - startOfRow(column, row));
    if (theirs === ours * each) continue;
    throw new AciertoError(
      'length-mismatch',
      `has ${showCount(theirs / each)} elements, where the truth has ${showCount(ours)}.`,
      say`Each element needs one of each. Pad the shorter, and leave the padding out with ${option('ignore')}.`,
      { place: { argument: other.argument, row } },
    );
  }
}

/** Refuses a tensor whose elements do not lie as the truth's do, even if there are as many. Either side may have its rows flattened. */
function checkSameShape(truth: NamedColumn, other: NamedColumn): void {
  const [ours, theirs] = [truth, other].map(dimensionsOf);
  if (ours && theirs && other.itemShape && squeezed(ours) !== squeezed(theirs)) {
    const shapes = `${showShapes(ours, other, theirs)}.`;
    if (classAxesOf(theirs, ours).length > 0)
      throw new AciertoError('invalid-column', shapes, say`Pass a score for each class as ${option('scores')}.`);
    if ([ours, theirs].every((sizes) => sizes.slice(1).filter((size) => size !== 1).length > 1))
      throw new AciertoError('invalid-column', shapes, 'Transpose or resize one, so that their elements pair up.');
  }
  checkSameLengths(truth, other);
}

/** The axes of `sizes` without which it is the truth's shape. */
const classAxesOf = (sizes: readonly number[], truth: readonly number[]): number[] =>
  [...sizes.keys()].filter((axis) => squeezed(sizes.toSpliced(axis, 1)) === squeezed(truth));

/** The columns that describe a row, repeated for each of the samples that came from it. */
export function repeatedFor(
  roles: Partial<Roles>,
  rowOfSample: () => Uint32Array,
  rowsAreClusters: boolean,
): Partial<Roles> {
  let order: Uint32Array | undefined;
  const rows = (): Uint32Array => {
    order ??= rowOfSample();
    return order;
  };
  const repeated = mapRoles(roles as Roles, (column) =>
    isNested(column) ? flattened(column) : takeRows(column, rows()),
  );
  if (rowsAreClusters) repeated.clusters ??= { argument: 'clusters', ...flatColumn(rows()), type: 'rowNumbers' };
  return repeated;
}

export function fromElements(roles: Roles, options: Options, rowsAreClusters: boolean): Samples {
  const { truth, predicted, scores, ...others } = roles;
  // `argmax` gives a tensor's labels as one flat array.
  if (predicted && (isNested(predicted) || predicted.rows !== truth.values.length)) checkSameShape(truth, predicted);
  mapRoles(others as Roles, (column) => {
    (isNested(column) ? checkSameShape : checkLength)(truth, column);
    return column;
  });
  const rowOfElement = (): Uint32Array => {
    const rows = new Uint32Array(truth.values.length);
    for (let row = 0; row < truth.rows; row++) rows.fill(row, startOfRow(truth, row), startOfRow(truth, row + 1));
    return rows;
  };
  return {
    roles: {
      ...repeatedFor(others, rowOfElement, rowsAreClusters),
      truth: flattened(truth),
      predicted: predicted && flattened(predicted),
      scores: scores && scoresByElement(truth, scores, options),
    },
    placeOf: (sample) => placeOfValue(truth, sample),
  };
}

/** A row of scores for each element: one score, or one for each class. */
function scoresByElement(truth: NamedColumn, scores: NamedColumn, { classAxis }: Options): NamedColumn {
  const [ours, theirs] = [dimensionsOf(truth), dimensionsOf(scores)];
  const rows = truth.values.length;
  if (!ours || !theirs) {
    const width = productOf(scores.itemShape ?? []) / productOf(truth.itemShape ?? []);
    checkSameLengths(truth, scores, width);
    return { ...flattened(scores), rows, width };
  }
  if (squeezed(ours) === squeezed(theirs)) return flattened(scores);
  const axes = classAxesOf(theirs, ours);
  const chosen =
    classAxis === undefined ? axes : axes.filter((axis) => axis === (classAxis + theirs.length) % theirs.length);
  if (chosen.length === 1) return { ...byElement(scores, theirs, chosen[0]), rows, width: theirs[chosen[0]] };
  const shapes = showShapes(ours, scores, theirs);
  if (axes.length === 0)
    throw new AciertoError(
      'invalid-column',
      `${shapes}.`,
      "Scores have the truth's shape, with one more axis for the classes.",
    );
  throw new AciertoError(
    'invalid-option',
    `${shapes}, so the classes lie along axis ${axes.join(' or ')}.`,
    say`Say which with ${option('classAxis')}, counting from 0.`,
  );
}

/** Elements of one plane that are moved together, so that each class's run of them stays in the cache. */
const TILE = 256;

/** Scores with their classes last. Those that lie so already are not copied. */
function byElement(scores: NamedColumn, sizes: readonly number[], axis: number): NamedColumn {
  const [classes, plane] = [sizes[axis], productOf(sizes.slice(axis + 1))];
  if (plane === 1) return flattened(scores);
  const given = asNumbers(flattened(scores));
  const [from, values] = [given.values, arrayLike(given.values, given.values.length)];
  for (let first = 0; first < from.length; first += classes * plane) {
    for (let start = 0; start < plane; start += TILE) {
      const count = Math.min(TILE, plane - start);
      for (let label = 0; label < classes; label++) {
        const source = first + label * plane + start;
        for (let at = 0, to = first + start * classes + label; at < count; at++, to += classes)
          values[to] = from[source + at];
      }
    }
  }
  return { ...given, values };
}
