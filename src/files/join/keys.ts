// Files that pair by order must not show that their rows are in different orders. A column that two of them share shows
// it by disagreeing, if it holds the same values in both, or tells rows apart and is named as a key is. A measurement
// does neither, and nor does the id of a run or of a class.

import { type Column, isNested, valueAt } from '../../dataset/column.js';
import { AciertoError, showLocation } from '../../errors/error.js';
import { show } from '../../errors/show.js';
import { option, say } from '../../errors/wording.js';
import { USUAL_NAMES } from '../schema/names.js';
import type { Chunk } from '../table.js';
import { foldName, idOf } from '../values/spelling.js';
import { IdKeys } from './id-keys.js';
import type { Side } from './sides.js';

/** A column of one side, by its index in that side's chunks. */
interface KeyColumn {
  side: number;
  index: number;
  name: string;
}

/** Each costs a column's reading. */
const MOST_KEYS = 8;
/** How many rows are searched for each other's values. */
const NEARBY = 1000;

/** `id`, `example_id`, `PassengerId`, `idx` or `uuid`, but not `valid`. */
export const isKeyName = (name: string): boolean =>
  /(^|[^a-z])(ids?|idx|[ug]?uid|qid|rowid|key)$/i.test(name.replace(/(?<=[a-z])(?=[A-Z])/g, ' '));

/** A name that says nothing of what it identifies, and so stands for the row: `id`, but not `run_id`. */
const isRowKeyName = (name: string): boolean => /^(id|idx|[ug]?uid|rowid)$/.test(foldName(name));

/** An index with no name, as pandas writes it in CSV and in Parquet. */
const isPandasIndex = (name: string): boolean => ['', 'Unnamed: 0', '__index_level_0__'].includes(name);

/** What to watch. The columns join their sides' `keys`. */
export function sharedKeys(sides: readonly Side[]): KeyWatch[] {
  const roles = [
    ...sides.flatMap(({ wanted }) => wanted.filter(({ use }) => use !== 'id').map(({ column }) => column)),
    ...Object.values(USUAL_NAMES).flat(),
  ];
  const taken = new Set(roles.map(foldName));
  // Columns that a file without a header has numbered are nothing that two files share.
  const spare = sides.map(({ table: { columns, compounds } }) =>
    columns.filter((name) => !taken.has(foldName(name)) && !/^\d+$/.test(name) && !compounds?.includes(name)),
  );
  const keyOf = (side: number, name: string): KeyColumn => {
    const { keys, wanted } = sides[side];
    if (!keys.includes(name)) keys.push(name);
    return { side, name, index: wanted.length + keys.indexOf(name) };
  };
  return sides.flatMap((_, second) => {
    const theirs = new Map(spare[second].toReversed().map((name) => [foldName(name), name]));
    for (let first = 0; first < second; first++) {
      const shared = spare[first].filter((name) => theirs.has(foldName(name)));
      const others = shared.some(isRowKeyName) ? [] : shared.filter((name) => !isKeyName(name));
      const names = [...shared.filter(isKeyName), ...others];
      const pairs = names.slice(0, MOST_KEYS).map((name) => [name, theirs.get(foldName(name))]);
      if (!shared.some(isKeyName)) pairs.push([spare[first].find(isKeyName), spare[second].find(isKeyName)]);
      if (!shared.some(isPandasIndex)) pairs.push([first, second].map((side) => spare[side].find(isPandasIndex)));
      const found = pairs.flatMap(([a, b]) =>
        a === undefined || b === undefined ? [] : [new KeyWatch(keyOf(first, a), keyOf(second, b))],
      );
      if (found.length > 0) return found;
    }
    return [];
  });
}

export class KeyWatch {
  /** The refusal for the first row that disagrees. */
  private refusal: AciertoError | undefined;
  /** The hashes of one side's values less those of the other's: 0 if they hold the same, in any order. */
  private balance = 0;
  private readonly keys = [new IdKeys(), new IdKeys()];
  private readonly isShared: boolean;

  constructor(
    private readonly ours: KeyColumn,
    private readonly theirs: KeyColumn,
  ) {
    this.isShared = foldName(ours.name) === foldName(theirs.name);
  }

  /** Takes rows that are about to be paired. */
  add(chunks: readonly Chunk[]): void {
    const columns = [this.ours, this.theirs].map(({ side, index }) => chunks[side].columns[index]);
    if (columns.some(isNested) || areIdentical(columns[0], columns[1])) return;
    const [ours, theirs] = this.keys;
    for (const [side, keys] of this.keys.entries()) {
      keys.clear();
      keys.append([columns[side]]);
    }
    let first = -1;
    for (let row = ours.count - 1; row >= 0; row--) {
      this.balance = (this.balance + ours.hashes[row] - theirs.hashes[row]) | 0;
      if (!ours.equals(row, theirs, row)) first = row;
    }
    if (first < 0 || this.refusal) return;
    this.refusal = this.refusalAt(chunks, columns, first);
    const isNamed = this.isShared && isKeyName(this.ours.name);
    if ((isNamed && (isRowKeyName(this.ours.name) || columns.some(tellsRowsApart))) || areShuffled(columns, first))
      throw this.refusal;
  }

  finish(): void {
    if (this.refusal && this.balance === 0) throw this.refusal;
  }

  private refusalAt(chunks: readonly Chunk[], columns: readonly Column[], row: number): AciertoError {
    const { ours, theirs } = this;
    const [a, b] = columns.map((column) => idOf(valueAt(column, row)));
    const join =
      this.isShared && ours.name !== ''
        ? say`Join them on the columns that tell rows apart, as with ${option('id', ours.name)}`
        : say`Give that column one name in both files, and join them on it with ${option('id')}`;
    return new AciertoError(
      'ambiguous-file',
      `but ${showLocation(chunks[theirs.side].locate(row, 0))} has ${show(b)}, so the rows are not in the same order.`,
      say`${join}; or if they do pair by position, set ${option('byOrder')}.`,
      { location: { ...chunks[ours.side].locate(row, 0), column: ours.name }, value: a ?? null },
    );
  }
}

/** The quick test, which files in the same order pass. */
function areIdentical(a: Column, b: Column): boolean {
  let row = 0;
  if ([a, b].some(({ dictionary, validity }) => dictionary || validity))
    while (row < a.rows && valueAt(a, row) === valueAt(b, row)) row++;
  else while (row < a.rows && a.values[row] === b.values[row]) row++;
  return row === a.rows;
}

const idsFrom = (column: Column, first: number): unknown[] =>
  Array.from({ length: Math.min(NEARBY, column.rows - first) }, (_, row) => idOf(valueAt(column, first + row)));

/** A few repeats are allowed: they may be the very fault. */
function tellsRowsApart(column: Column): boolean {
  const ids = idsFrom(column, 0);
  return new Set(ids).size >= 0.9 * ids.length;
}

/** Whether the rows from `first` on hold distinct values, most of them on both sides: a key, with a few rows swapped for others. */
function areShuffled(columns: readonly Column[], first: number): boolean {
  const [ours, theirs] = columns.map((column) => idsFrom(column, first));
  const { length } = ours;
  const known = new Set(theirs);
  const moved = ours.filter((id, row) => id !== theirs[row] && known.has(id));
  return known.size === length && new Set(ours).size === length && moved.length > length / 2;
}
