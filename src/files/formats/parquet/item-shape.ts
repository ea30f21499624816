// The shape of the lists within a row's list, from their repetition levels.

import { unevenLists } from '../../../dataset/inputs/inner-lists.js';
import type { Entries } from './leaf.js';
import type { Step } from './schema.js';

/** An entry with repetition r adds an item to the list at depth r, counted from 1, and begins each list below that. */
export function itemShapeOf(
  bytes: Uint8Array,
  { count, repetitions, definitions }: Entries,
  steps: readonly Step[],
): number[] | undefined {
  const depth = steps.length;
  const [sizes, open] = [new Int32Array(depth), new Int32Array(depth)];
  const [withItem, withValue] = [steps[0].definition, steps[depth - 1].definition];
  for (let entry = 0; entry <= count; entry++) {
    const repetition = entry < count ? bytes[repetitions + entry] : 0;
    const definition = definitions && entry < count ? bytes[definitions + entry] : withValue;
    if (definition >= withItem && definition < withValue) throw unevenLists(0);
    for (let list = Math.max(1, repetition); list < depth; list++) {
      sizes[list] ||= open[list];
      if (open[list] > 0 && open[list] !== sizes[list]) throw unevenLists(open[list], sizes[list]);
      open[list] = +(definition >= withItem);
    }
    if (repetition > 1) open[repetition - 1]++;
  }
  return sizes[1] > 0 ? [...sizes.subarray(1)] : undefined;
}
