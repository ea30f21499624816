// The order of classes, as an ordered categorical gives it.

import type { Column } from '../../dataset/column.js';
import { AciertoError } from '../../errors/error.js';
import { showList } from '../../errors/show.js';
import { option, say } from '../../errors/wording.js';
import { keyOf, type Label } from '../../label.js';

/** From lowest to highest. Undefined for any other column. */
export function levelsOf({ type, dictionary }: Column): Label[] | undefined {
  const levels = type === 'ordered' ? dictionary?.filter((label) => keyOf(label) !== undefined) : undefined;
  return levels?.length ? ([...new Set(levels)] as Label[]) : undefined;
}

/** Every ordered column, in every chunk, must rank the classes as the first did. */
export function checkLevels(column: Column, argument: string, labels: readonly Label[]): void {
  const rankOf = new Map(labels.map((label, rank) => [keyOf(label), rank]));
  const levels = levelsOf(column) ?? [];
  const ranks = levels.flatMap((label) => rankOf.get(keyOf(label)) ?? []);
  if (ranks.every((rank, at) => at === 0 || rank > ranks[at - 1])) return;
  throw new AciertoError(
    'ambiguous-file',
    `is ordered ${showList(levels)}, but the first rows are ordered ${showList(labels)}.`,
    say`List the classes from lowest to highest with ${option('labels')}.`,
    { place: { argument, row: 0 } },
  );
}
