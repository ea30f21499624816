// Classes that have names are counted by their numbers, however a file or an option spells them.

import type { Label } from '../../label.js';
import type { Options } from '../../options/types.js';
import { parseLabel } from './spelling.js';

/** Each class's number, by its name as a label. A name such as `3` is left out, since a number always means itself. */
export function numbersByName({ names = {}, spans, multilabel, labelLists }: Options): Map<Label, number> {
  // Tags are read by their names, and lists of numbers would pass for indicators.
  if (spans || (multilabel && !labelLists)) return new Map();
  const pairs = Object.entries(names).map(([number, name]): [Label, number] => [parseLabel(name), Number(number)]);
  return new Map(pairs.filter(([name]) => typeof name !== 'number'));
}
