// Paths into nested values.

import type { Column } from '../../dataset/column.js';
import { columnOfArray } from '../../dataset/inputs/arrays.js';

/** The keys of a path such as `out[0].label`. */
export const keysOfPath = (path: string): string[] => path.split(/\.|\[(\d+)\]/).filter(Boolean);

/** What a path leads to inside a value. Undefined if it leads nowhere. */
export function follow(value: unknown, keys: readonly string[]): unknown {
  let found = value;
  for (let at = 0; at < keys.length; at++) {
    if (typeof found !== 'object' || found === null) return undefined;
    // A key may itself hold dots, as a flattened record's do.
    const rest = at + 1 < keys.length && !Object.hasOwn(found, keys[at]) ? keys.slice(at).join('.') : undefined;
    if (rest) return Object.hasOwn(found, rest) ? (found as Record<string, unknown>)[rest] : undefined;
    found = Object.hasOwn(found, keys[at]) ? (found as Record<string, unknown>)[keys[at]] : undefined;
  }
  return found;
}

/** The top-level column that a name starts with, and what picks the named values out of its cells. */
export function locatePath(
  column: string,
  topLevel: readonly string[],
): { top: string; pick(cells: unknown[]): Column } {
  const [top, ...keys] = topLevel.includes(column) ? [column] : keysOfPath(column);
  return {
    top,
    pick: (cells) =>
      columnOfArray(
        cells.map((cell) => follow(cell, keys)),
        column,
        'label',
      ),
  };
}
