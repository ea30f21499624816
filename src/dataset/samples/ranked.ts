// Lists of labels in each row: a ranking, best first, or the names of the row's own scores.

import { arrayLike } from '../../engine/arrays.js';
import type { Engine } from '../../engine/engine.js';
import { AciertoError } from '../../errors/error.js';
import { printable, showList } from '../../errors/show.js';
import { option, say } from '../../errors/wording.js';
import type { LabelKey } from '../../label.js';
import { compareKeys, isMissing, keyOf } from '../../label.js';
import type { Options } from '../../options/types.js';
import { axisOf, encodeIds, withoutValidity } from '../axis.js';
import type { Codebook } from '../codebook.js';
import type { Column, Lists, NamedColumn } from '../column.js';
import { firstValue, flatColumn, isNested, placeOfValue, valueAt } from '../column.js';
import { ValueDictionary } from '../encode-values.js';
import type { LabelDictionary } from '../labels.js';
import { asLists } from '../nesting.js';
import { asNumbers } from '../numbers.js';
import type { Roles } from '../roles.js';
import { asOneLabel, checkLength } from '../roles.js';
import { flattened } from './elements.js';

function checkIsLists(truth: Column, column: NamedColumn): NamedColumn & { lists: Lists } {
  checkLength(truth, column);
  if (isNested(column) || firstValue(column) === undefined)
    return { ...column, ...asLists(column) } as NamedColumn & { lists: Lists };
  throw new AciertoError(
    'invalid-column',
    `${printable(column.argument)} has one value a row, where a list of labels is expected.`,
  );
}

/** The same code for the same label, in any column. */
const codesIn = (engine: Engine, column: Column, labels: ValueDictionary): Int32Array =>
  encodeIds(
    engine,
    axisOf(withoutValidity(engine, column), (value) =>
      labels.codeOf(isMissing(value) ? null : (keyOf(value) ?? value)),
    ),
  );

/** The first label is the prediction, and an empty list is a missing one. */
export function fromRanked(engine: Engine, roles: Roles, given: NamedColumn, { topK }: Options): Roles {
  const truth = asOneLabel(roles.truth);
  const ranked = checkIsLists(truth, given);
  const {
    rows,
    lists: { offsets },
  } = ranked;
  const labels = new ValueDictionary();
  const [actual, listed] = [truth, ranked].map((column) => codesIn(engine, column, labels));
  const [first, inTopK] = [new Int32Array(rows), new Uint8Array(rows)];
  for (let row = 0; row < rows; row++) {
    first[row] = offsets[row] < offsets[row + 1] ? listed[offsets[row]] : -1;
    const end = Math.min(offsets[row + 1], offsets[row] + (topK ?? 0));
    for (let at = offsets[row]; at < end; at++) inTopK[row] |= +(listed[at] === actual[row]);
  }
  const { argument } = given;
  return {
    ...roles,
    predicted: { argument, ...flatColumn(first, labels.values) },
    inTopK: topK === undefined ? undefined : { argument, ...flatColumn(inTopK) },
  };
}

/** A matrix with a column for each class: those of `labels`, or else those of the first rows. A class that a row does not name gets no share. */
export function fromScoreLabels(roles: Roles, given: NamedColumn, { engine, labels, options }: Codebook): Roles {
  if (!roles.scores)
    throw new AciertoError(
      'invalid-column',
      say`${option('scoreLabels')} names each row's ${option('scores')}, and there are none.`,
    );
  const names = checkIsLists(roles.truth, given);
  const scores = checkIsLists(roles.truth, roles.scores);
  const numbers = asNumbers(flattened(scores));
  if (!labels.isDeclared) {
    const met = new ValueDictionary();
    for (const column of [names, asOneLabel(roles.truth)]) codesIn(engine, column, met);
    const keys = met.values.filter((value) => keyOf(value) !== undefined && !labels.ignored.includes(keyOf(value)));
    labels.declare((keys as LabelKey[]).sort(compareKeys));
  }
  const columns = encodeIds(engine, axisOf(withoutValidity(engine, names), labels.idOf));
  const [{ rows }, width] = [names, labels.keys.length];
  const values = arrayLike(numbers.values, rows * width).fill(options.logits ? -Infinity : 0);
  const namedIn = new Int32Array(width).fill(-1);
  for (let row = 0; row < rows; row++) {
    const [start, from] = [names.lists.offsets[row], scores.lists.offsets[row]];
    const [count, length] = [names.lists.offsets[row + 1] - start, scores.lists.offsets[row + 1] - from];
    if (length === 0) values.fill(Number.NaN, row * width, (row + 1) * width);
    else if (count !== length)
      throw new AciertoError('length-mismatch', `has ${count} labels for ${length} scores.`, 'Name each score.', {
        place: { argument: names.argument, row },
      });
    for (let at = 0; at < length; at++) {
      const column = columns[start + at];
      if (column < 0 || namedIn[column] === row) throw badName(names, start + at, column < 0, labels);
      namedIn[column] = row;
      values[row * width + column] = numbers.values[from + at];
    }
  }
  return { ...roles, scores: { ...numbers, rows, width, values } };
}

function badName(names: NamedColumn, at: number, isUnknown: boolean, { keys }: LabelDictionary): AciertoError {
  const culprit = { place: placeOfValue(names, at), value: valueAt(names, at) };
  if (!isUnknown)
    return new AciertoError('invalid-label', 'which this row has named already.', 'Name each class once.', culprit);
  return new AciertoError(
    'unknown-label',
    `which is not among the classes (${showList(keys)}).`,
    say`List them all in ${option('labels')}.`,
    culprit,
  );
}
