// Matching columns to classes: by name; else in the order of `labels`; else by position, if the names say no class.

import { AciertoError } from '../../errors/error.js';
import { showList } from '../../errors/show.js';
import type { Wording } from '../../errors/wording.js';
import { option, say } from '../../errors/wording.js';
import { keyOf, type Label } from '../../label.js';
import { isMultilabel } from '../../options/types.js';
import { parseLabel } from '../values/spelling.js';
import type { Naming } from './class-names.js';
import { bitsNamed, looseKey, matchNames, namingsOf, numbersNamed, placesNamed } from './class-names.js';
import { addGuesses } from './findings.js';
import { isColumnNumber } from './names.js';
import type { Field, Plan } from './plan.js';

const spansClasses = ({ columns }: Field): boolean => columns.length > 1;

/** Whether the classes wait on the first rows. */
export const needsMatching = ({ isMatched, fields, options }: Plan): boolean =>
  !isMatched && (fields.some(spansClasses) || (!!options.ordinal && !options.labels));

/** Which class each of a field's columns is for. */
interface Assignment {
  classes: readonly Label[];
  /** Whether the names spell those classes. */
  isObvious: boolean;
}

const ambiguous = (reason: Wording, advice: Wording): AciertoError =>
  new AciertoError('ambiguous-file', reason, advice);

export const LIST_THE_CLASSES = say`List the class of each column, in the columns' order, with ${option('labels')}`;

/**
 * Settles `labels`, and puts each field's columns in their order. `truth` holds the labels met in the first rows, and
 * `levels` those of an ordered categorical. Later rows are held to the match, since any other label is then refused.
 */
export function matchColumns(plan: Plan, truth: readonly Label[], levels?: readonly Label[]): void {
  const fields = plan.fields.filter(spansClasses);
  const given = plan.options.labels;
  let labels = given ?? levels;
  for (const field of fields) {
    const { role, columns } = field;
    if (labels && labels.length !== columns.length) {
      throw new AciertoError(
        'invalid-column',
        say`${option(role)} has ${columns.length} columns (${showList(columns)}) for ${labels.length} classes (${showList(labels)}).`,
        'Give each class one column.',
      );
    }
    const namings = hasNames(field, plan) ? namingsOf(columns) : [];
    const { classes, isObvious } = given
      ? assignGiven(field, namings, given)
      : assignFound(field, namings, labels ?? truth, { isWhole: !!labels, plan });
    if (!isObvious) addGuesses(plan.findings, [`${showList(columns, 4)} for the classes ${showList(classes, 4)}`]);
    labels ??= plan.options.ordinal ? inOrder(classes) : classes;
    const columnOf = new Map(classes.map((label, place) => [keyOf(label), columns[place]]));
    field.columns = labels.map((label) => columnOf.get(keyOf(label)) as string);
  }
  plan.isMatched = true;
  if (given || !labels) return;
  plan.options = { ...plan.options, labels };
  plan.labelsFrom = levels ? 'levels' : 'columns';
  if (levels) addGuesses(plan.findings, [`classes ordered as stored: ${showList(levels, 6)}`]);
}

/** A file with no header has numbers in place of names, and so has a column chosen as `#3`. */
function hasNames({ columns, file }: Field, { reading }: Plan): boolean {
  const isBare = file !== undefined && columns.every((name, place) => name === String(place + 1));
  return !columns.every(isColumnNumber) && (reading.header ?? !isBare);
}

/** The order of columns says nothing of the order of classes. */
function inOrder(classes: readonly Label[]): Label[] {
  if (classes.every((label) => typeof label !== 'string')) return classes.toSorted((a, b) => Number(a) - Number(b));
  throw ambiguous(
    say`With ${option('ordinal')}, the classes (${showList(classes)}) need an order.`,
    say`List them from lowest to highest with ${option('labels')}.`,
  );
}

/** By name. Columns whose class `labels` lacks take it from their names, spelt as a number beside numbers. */
function assignByName(namings: readonly Naming[], labels: readonly Label[]): Assignment | undefined {
  const match = matchNames(labels, namings);
  if (!match) return undefined;
  const areNumbers = labels.every((label) => typeof label !== 'string');
  const classes = match.naming.map((name) =>
    areNumbers && /^\d+$/.test(name) ? (looseKey(name) as Label) : parseLabel(name),
  );
  for (const [index, place] of match.places.entries()) classes[place] = labels[index];
  return { classes, isObvious: match.isExact };
}

/** The order of `labels` must not overrule names that say otherwise. */
function assignGiven({ role, columns }: Field, namings: readonly Naming[], labels: readonly Label[]): Assignment {
  const named = assignByName(namings, labels);
  if (named) return named;
  const placeOf = new Map(labels.map((label, place) => [looseKey(label), place]));
  const isMisplaced = (name: Label, place: number): boolean => (placeOf.get(looseKey(name)) ?? place) !== place;
  const numbers = numbersNamed(namings);
  const disagrees = numbers
    ? numbers.some((number, place) => number < numbers[place - 1])
    : [...namings, bitsNamed(namings) ?? []].some((naming) => naming.some(isMisplaced));
  if (!disagrees) return { classes: labels, isObvious: false };
  throw ambiguous(
    say`The names of the ${option(role)} columns (${showList(columns)}) suggest another order than that of ${option('labels')} (${showList(labels)}).`,
    'Name the columns one by one, in the order of their classes; or rename each after its class.',
  );
}

/** With no `labels` to go by. `known` holds some of the classes, or with `isWhole` all of them in order. */
function assignFound(
  { role, columns }: Field,
  namings: readonly Naming[],
  known: readonly Label[],
  { isWhole, plan }: { isWhole: boolean; plan: Plan },
): Assignment {
  const positions = columns.map((_, place) => place);
  if (known.length === 0) {
    const classes = numbersNamed(namings) ?? namings.at(-1)?.map(parseLabel) ?? positions.map((place) => place + 1);
    return { classes, isObvious: true };
  }
  const named = assignByName(namings, known);
  if (named) return named;
  const keys = new Set<unknown>(known.map(keyOf));
  const covers = (classes: readonly number[]): boolean =>
    classes.filter((label) => keys.has(label)).length === keys.size;
  const places = namings.length > 0 ? placesNamed(namings) : positions;
  const bits = isMultilabel(plan.options) ? undefined : bitsNamed(namings);
  if (bits && covers(bits)) return { classes: bits, isObvious: false };
  if (places && isWhole && [...keys].every((key) => typeof key === 'string'))
    return { classes: places.map((place) => known[place]), isObvious: false };
  // Truth may count from 0 or from 1, and only the first class or the last shows which.
  // A column named for class 0 is never taken for class 1 on the word of a few rows.
  const isFromOne = keys.has(columns.length) && (isWhole || !numbersNamed(namings));
  const counted = keys.has(0) ? places : isFromOne && places?.map((place) => place + 1);
  if (counted && covers(counted)) return { classes: counted, isObvious: false };
  throw ambiguous(
    say`The ${option(role)} columns (${showList(columns)}) cannot be matched to the truth's classes (${showList(known)}).`,
    say`${LIST_THE_CLASSES}${isMultilabel(plan.options) ? '' : '; for one score, name one column'}.`,
  );
}
