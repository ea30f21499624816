// What the names of several columns say about their classes.

import { keyOf, type Label } from '../../label.js';
import { foldLabel, foldName, parseLabel } from '../values/spelling.js';

/** One way to read the names: a text for each column. */
export type Naming = string[];

/** The whole names first, then what is left inside each shared frame, such as `prob_…`. */
export function namingsOf(columns: readonly string[]): Naming[] {
  const [first] = columns;
  const lengths = Array.from({ length: first.length }, (_, length) => length);
  // A frame ends at punctuation, or where digits begin: never inside a word.
  const isEdge = (name: string, at: number): boolean =>
    at === 0 || at === name.length || !/^(\p{L}{2}|\d\d|-\d)$/u.test(name.slice(at - 1, at + 1));
  const prefixes = lengths.filter((length) =>
    columns.every((name) => name.startsWith(first.slice(0, length)) && isEdge(name, length)),
  );
  const suffixes = lengths.filter((length) =>
    columns.every((name) => name.endsWith(first.slice(first.length - length)) && isEdge(name, name.length - length)),
  );
  const frames = prefixes.flatMap((start) => suffixes.map((end) => [start, end]));
  const fitting = frames.filter(([start, end]) => columns.every((name) => start + end < name.length));
  return fitting.map(([start, end]) => columns.map((name) => name.slice(start, name.length - end)));
}

/** What a name and a label must share to be the same class. */
type Likeness = (label: Label) => unknown;

const spelt = (label: Label): Label => (typeof label === 'string' ? parseLabel(label) : label);

/** `07` is 7, and `Very High` is `very_high`. */
export function looseKey(label: Label): unknown {
  const folded = foldLabel(spelt(label));
  if (typeof folded !== 'string') return keyOf(folded);
  return /^\d+$/.test(folded) ? keyOf(BigInt(folded)) : foldName(folded);
}

/** From the strictest. */
const LIKENESSES: Likeness[] = [
  keyOf,
  (label) => keyOf(spelt(label)),
  (label) => keyOf(foldLabel(spelt(label))),
  looseKey,
];

export interface NameMatch {
  naming: Naming;
  /** Each label's column. */
  places: number[];
  /** Whether the names spell the labels as the file does. */
  isExact: boolean;
}

/** A column of its own for each label, if some naming has them all. */
export function matchNames(labels: readonly Label[], namings: readonly Naming[]): NameMatch | undefined {
  for (const [strictness, likeness] of LIKENESSES.entries()) {
    for (const naming of namings) {
      const placeOf = new Map(naming.map((name, place) => [likeness(name), place]));
      const places = labels.map((label) => placeOf.get(likeness(label)) ?? -1);
      if (placeOf.size === naming.length && !places.includes(-1) && new Set(places).size === places.length)
        return { naming, places, isExact: strictness < 2 };
    }
  }
  return undefined;
}

const BITS = new Map([
  ...['no', 'neg', 'negative'].map((word) => [word, 0] as const),
  ...['yes', 'pos', 'positive'].map((word) => [word, 1] as const),
]);

/** The classes 0 and 1 in the columns' order, if the names are a pair such as yes and no. */
export function bitsNamed(namings: readonly Naming[]): number[] | undefined {
  return namings
    .map((naming) => naming.map((name) => BITS.get(name.toLowerCase()) ?? Number.NaN))
    .find((bits) => bits.length === 2 && bits[0] + bits[1] === 1);
}

/** The numbers in the names, if each has one. */
export const numbersNamed = (namings: readonly Naming[]): number[] | undefined =>
  namings.find((naming) => naming.every((name) => /^\d+$/.test(name)))?.map(Number);

/** Each column's place from 0, if the names only count the columns: from 0 or 1 in any order, or as a, b, c. */
export function placesNamed(namings: readonly Naming[]): number[] | undefined {
  const numbers = numbersNamed(namings);
  if (!numbers) {
    const isRun = (naming: Naming): boolean =>
      naming.every((name, place) => /^[a-z]$/i.test(name) && name.charCodeAt(0) === naming[0].charCodeAt(0) + place);
    return namings.find(isRun)?.map((_, place) => place);
  }
  const places = numbers.includes(0) ? numbers : numbers.map((number) => number - 1);
  return new Set(places).size === places.length && places.every((place) => place < places.length) ? places : undefined;
}
