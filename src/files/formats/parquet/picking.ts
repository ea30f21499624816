// Following a path through lists and maps: `out[0].label`, `r[2]`, `scores.cat`.

import type { Entries } from './leaf.js';
import { type Route, takesAll } from './schema.js';

/** Room for what a path leads to. It has a slot for each row, or for each item of the list that it takes whole. */
export interface Picked {
  /** A byte a slot: 1 if it has a value. */
  isFilled: Uint8Array;
  /** For each slot that has a value, which of the leaf's values it is. */
  sources: Int32Array;
  offsets: Int32Array;
  hasList: Uint8Array;
}

/**
 * `keyMatches` has, for each step into a map, a byte for each of its items: 1 where the key is the one wanted.
 * Returns how many slots there are, and how many of them have a value.
 */
export function pickEntries(
  bytes: Uint8Array,
  { rows, count, repetitions, definitions }: Entries,
  { leaf, steps }: Route,
  keyMatches: readonly (Uint8Array | undefined)[],
  { isFilled, sources, offsets, hasList }: Picked,
): [slots: number, filled: number] {
  const depth = steps.length;
  const levels = Int32Array.from(steps, ({ definition }) => definition);
  const indexes = Int32Array.from(steps, ({ index = -1 }) => Math.min(index, 2 ** 31 - 1));
  /** The steps up to and including the one that takes a whole list, or 0 if none does. */
  const whole = steps.findIndex(takesAll) + 1;
  /** At each step, the item's place in its list, and among all the items. */
  const [inList, inAll] = [new Int32Array(depth), new Int32Array(depth).fill(-1)];
  let [row, slots, filled, value] = [-1, 0, 0, 0];
  for (let entry = 0; entry < count; entry++) {
    const repetition = bytes[repetitions + entry];
    const definition = definitions ? bytes[definitions + entry] : leaf.definition;
    let reached = 0;
    for (let step = 0; step < depth && definition >= levels[step]; step++) {
      if (step + 1 >= repetition) {
        inList[step] = step + 1 === repetition ? inList[step] + 1 : 0;
        inAll[step]++;
      }
      const matches = keyMatches[step];
      const isTaken = matches ? matches[inAll[step]] === 1 : indexes[step] < 0 || indexes[step] === inList[step];
      if (isTaken && reached === step) reached++;
    }
    if (repetition === 0) {
      offsets[++row] = slots;
      hasList[row] = 0;
    }
    if (whole && reached >= whole - 1 && definition >= levels[whole - 1] - 1) hasList[row] = 1;
    if (reached >= whole && repetition <= whole) isFilled[slots++] = 0;
    if (definition < leaf.definition) continue;
    if (reached === depth) {
      // Of two equal keys, the last counts.
      filled += 1 - isFilled[slots - 1];
      isFilled[slots - 1] = 1;
      sources[filled - 1] = value;
    }
    value++;
  }
  offsets[rows] = slots;
  return [slots, filled];
}
