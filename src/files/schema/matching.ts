// Matching columns to classes: by name; else in the order of `labels`; else by position, if the names say no class.

import { AciertoError } from '../../errors/error.js';
import { showList } from '../../errors/show.js';
import type { Wording } from '../../errors/wording.js';
import { option, say } from '../../errors/wording.js';
import { compareKeys, keyOf, type Label, type LabelKey } from '../../label.js';
import type { Options } from '../../options/types.js';
import { isMultilabel } from '../../options/types.js';
import { numbersByName } from '../values/class-numbers.js';
import { parseLabel } from '../values/spelling.js';
import type { Naming } from './class-names.js';
import { bitsNamed, looseKey, matchNames, namingsOf, numbersNamed, placesNamed } from './class-names.js';
import { addGuesses } from './findings.js';
import { LateClassError } from './met-classes.js';
import { isColumnNumber } from './names.js';
import type { Field, Plan, Role } from './plan.js';

const spansClasses = ({ columns }: Field): boolean => columns.length > 1;

const has = ({ fields }: Plan, wanted: Role): boolean => fields.some(({ role }) => role === wanted);

export const waitsOnClasses = (plan: Plan): boolean =>
  plan.fields.some(spansClasses) || (!plan.options.labels && (!!plan.options.ordinal || has(plan, 'scoreLabels')));

/** Whether the classes, or the axis that they lie along, wait on the first rows. */
export const needsMatching = (plan: Plan): boolean =>
  !plan.isMatched && (waitsOnClasses(plan) || (!!plan.options.elementwise && has(plan, 'scores')));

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
    const namings = hasNames(field, plan) ? withClassNumbers(namingsOf(columns), plan.options) : [];
    const some = role === 'scores' ? assignSome(namings, labels ?? truth, plan) : undefined;
    if (some) {
      const others = truth.filter((label) => !some.includes(label)).sort(byKey);
      labels ??= plan.options.ordinal ? inOrder([...some, ...others]) : [...some, ...others];
      leaveUnscored(plan, field, some, labels);
      continue;
    }
    if (labels && labels.length !== columns.length) {
      throw new AciertoError(
        'invalid-column',
        say`${option(role)} has ${columns.length} columns (${showList(columns)}) for ${labels.length} classes (${showList(labels)}).`,
        'Give each class one column.',
      );
    }
    const { classes, isObvious } = given
      ? assignGiven(field, namings, given)
      : assignFound(field, namings, labels ?? truth, { isWhole: !!labels, plan });
    if (!isObvious) addGuesses(plan.findings, [`${showList(columns, 4)} for the classes ${showList(classes, 4)}`]);
    labels ??= plan.options.ordinal ? inOrder(classes) : classes;
    const columnOf = new Map(classes.map((label, place) => [keyOf(label), columns[place]]));
    field.columns = labels.map((label) => columnOf.get(keyOf(label)) as string);
  }
  plan.isMatched = true;
  const isFromRows = !labels && has(plan, 'scoreLabels') && truth.length > 0;
  if (isFromRows) labels = plan.options.ordinal ? inOrder(truth) : truth.toSorted(byKey);
  if (given || !labels) return;
  plan.options = { ...plan.options, labels };
  plan.labelsFrom = levels ? 'levels' : isFromRows ? 'rows' : 'columns';
  if (levels) addGuesses(plan.findings, [`classes ordered as stored: ${showList(levels, 6)}`]);
}

const byKey = (a: Label, b: Label): number => compareKeys(keyOf(a) as LabelKey, keyOf(b) as LabelKey);

/** Columns that are called after named classes stand for their numbers. */
function withClassNumbers(namings: readonly Naming[], options: Options): Naming[] {
  const numberOf = new Map([...numbersByName(options)].map(([name, number]) => [looseKey(name), String(number)]));
  const named = namings.find((naming) => naming.every((name) => numberOf.has(looseKey(name))));
  return named ? [named.map((name) => numberOf.get(looseKey(name)) as string)] : [...namings];
}

/**
 * Each column's class, if each is named after one and there are more classes. Names such as p0 and p1 may only count the
 * columns, so they say nothing of which class has none.
 */
function assignSome(namings: readonly Naming[], labels: readonly Label[], { options }: Plan): Label[] | undefined {
  const labelOf = new Map(labels.map((label) => [looseKey(label), label]));
  const isCount = !!numbersNamed(namings) && !!placesNamed(namings);
  if (labelOf.size < labels.length || isCount || isMultilabel(options)) return undefined;
  return namings
    .map((naming) => naming.map((name) => labelOf.get(looseKey(name))))
    .find(
      (classes): classes is Label[] =>
        classes.length < labels.length && !classes.includes(undefined) && new Set(classes).size === classes.length,
    );
}

/** `classes` are those of the field's columns, and `labels` all of them in order. */
function leaveUnscored(plan: Plan, field: Field, classes: readonly Label[], labels: readonly Label[]): void {
  const columnOf = new Map(classes.map((label, place) => [label, field.columns[place]]));
  field.columns = labels.flatMap((label) => columnOf.get(label) ?? []);
  field.unscored = labels.flatMap((label, place) => (columnOf.has(label) ? [] : [place]));
  addGuesses(plan.findings, [
    `no scores for ${showList(
      labels.filter((label) => !columnOf.has(label)),
      4,
    )}`,
  ]);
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
  // The classes that the columns are named after may be yet to come.
  const areNamed = !places && !numbersNamed(namings);
  throw new (areNamed ? LateClassError : AciertoError)(
    'ambiguous-file',
    say`The ${option(role)} columns (${showList(columns)}) cannot be matched to the truth's classes (${showList(known)}).`,
    say`${LIST_THE_CLASSES}${isMultilabel(plan.options) ? '' : '; for one score, name one column'}.`,
  );
}
