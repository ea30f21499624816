// Matching columns to classes: by name, else by `labels` in order, else by position if truth is column numbers.

import { AciertoError } from '../../errors/error.js';
import { showList } from '../../errors/show.js';
import { option, say } from '../../errors/wording.js';
import { keyOf, type Label } from '../../label.js';
import { isMultilabel } from '../../options/types.js';
import { foldLabel, parseLabel } from '../values/spelling.js';
import type { Field, Plan } from './plan.js';

/** The classes that columns may be named for: their whole names, or what is left inside a shared frame such as `prob_…`. */
function namings(columns: readonly string[]): Label[][] {
  const [first] = columns;
  const shared = (holds: (length: number) => boolean): number[] =>
    Array.from({ length: first.length }, (_, length) => length).filter(holds);
  const prefixes = shared((length) =>
    columns.every((name) => name.length > length && name.startsWith(first.slice(0, length))),
  );
  const suffixes = shared((length) =>
    columns.every((name) => name.length > length && name.endsWith(first.slice(first.length - length))),
  );
  // A frame ends at punctuation, or where digits begin: never inside a word.
  const isEdge = (name: string, at: number): boolean =>
    at === 0 || at === name.length || !/^(\p{L}{2}|\d\d|-\d)$/u.test(name.slice(at - 1, at + 1));
  const frames = prefixes.flatMap((start) => suffixes.map((end) => [start, end]));
  return frames
    .filter(([start, end]) =>
      columns.every((name) => start + end < name.length && isEdge(name, start) && isEdge(name, name.length - end)),
    )
    .map(([start, end]) => columns.map((name) => parseLabel(name.slice(start, name.length - end))));
}

/** Each label's column, if a naming has them all. Exact spellings are tried before similar ones. */
function columnsOf(
  labels: readonly unknown[],
  columns: readonly string[],
): { naming: Label[]; places: number[] } | undefined {
  const candidates = namings(columns);
  for (const fold of [(label: Label) => label, foldLabel]) {
    for (const naming of candidates) {
      const placeOf = new Map(naming.map((label, place) => [keyOf(fold(label)), place]));
      const places = labels.map((label) => placeOf.get(keyOf(fold(label as Label))) ?? -1);
      if (placeOf.size === naming.length && !places.includes(-1)) return { naming, places };
    }
  }
  return undefined;
}

const spansClasses = ({ columns }: Field): boolean => columns.length > 1;

export const needsMatching = (plan: Plan): boolean => !plan.isMatched && plan.fields.some(spansClasses);

/** Settles `labels`, and puts each field's columns in their order. `truth` holds the labels met in the first rows. */
export function matchColumns(plan: Plan, truth: readonly unknown[]): void {
  const fields = plan.fields.filter(spansClasses);
  const labels = plan.options.labels ?? labelsFromNames(fields[0], truth, isMultilabel(plan.options));
  plan.isMatched = true;
  if (!labels) return;
  plan.options = { ...plan.options, labels };
  for (const field of fields) {
    const { role, columns } = field;
    if (columns.length !== labels.length) {
      throw new AciertoError(
        'invalid-column',
        say`${option(role)} has ${columns.length} columns (${showList(columns)}) for ${labels.length} classes (${showList(labels)}).`,
        'Give each class one column.',
      );
    }
    const places = columnsOf(labels, columns)?.places;
    if (places) field.columns = places.map((place) => columns[place]);
    else checkNotHalfNamed(field, labels);
  }
}

/** Order must not overrule names that plainly mean other classes. */
function checkNotHalfNamed({ role, columns }: Field, labels: readonly Label[]): void {
  const misplaced = namings(columns).flatMap((naming) =>
    naming.filter((label, place) => typeof label === 'string' && label !== labels[place] && labels.includes(label)),
  );
  if (misplaced.length === 0) return;
  const advice = 'Name every column after its class, or give them in the order of the classes.';
  throw new AciertoError(
    'ambiguous-file',
    say`Only some ${option(role)} columns (${showList(columns)}) are named after the classes (${showList(labels)}).`,
    advice,
  );
}

/** Undefined where truth is column numbers. */
function labelsFromNames(
  { role, columns }: Field,
  truth: readonly unknown[],
  multilabel: boolean,
): Label[] | undefined {
  if (role === 'truth' || truth.length === 0) return namings(columns).at(-1);
  const named = columnsOf(truth, columns);
  // The truth's own spelling stands for a class.
  if (named) return named.naming.map((label, place) => (truth[named.places.indexOf(place)] ?? label) as Label);
  const isColumnNumber = (label: unknown): boolean =>
    typeof keyOf(label) === 'number' && Number(label) >= 0 && Number(label) < columns.length;
  if (truth.every(isColumnNumber)) return undefined;
  const advice = say`Name each after its class, or list the classes in the columns' order with ${option('labels')}${multilabel ? '' : '; for one score, name one column'}.`;
  throw new AciertoError(
    'ambiguous-file',
    say`The ${option(role)} columns (${showList(columns)}) cannot be matched to the truth's classes (${showList(truth)}).`,
    advice,
  );
}
