// Several tables side by side as one, joined by order or by an id.

import { AciertoError } from '../../errors/error.js';
import { showList } from '../../errors/show.js';
import { option, say } from '../../errors/wording.js';
import type { ReadingOptions } from '../options.js';
import { findColumns } from '../schema/names.js';
import type { Table, Wanted } from '../table.js';
import { joinById } from './by-id.js';
import { joinByOrder } from './by-order.js';
import { sharedKeys } from './keys.js';
import type { Side } from './sides.js';

/** A column is read from the table that its `file` numbers, or else the first that has it. The first table gives the order of the rows. */
export function joinTables(tables: readonly Table[], { id, byOrder }: Pick<ReadingOptions, 'id' | 'byOrder'>): Table {
  if (id !== undefined && byOrder)
    throw new AciertoError(
      'invalid-option',
      say`${option('id')} and ${option('byOrder')} pair rows in different ways.`,
      'Choose one.',
    );
  const ids = id === undefined ? undefined : tables.map((table) => findColumns(table, id));
  const pairing = ids ? `rows paired by ${showList(ids[0])}` : 'rows paired by order';
  const fileOf = ({ file, column }: Wanted): number =>
    file ?? tables.findIndex(({ columns }) => columns.includes(column));
  return {
    name: [...new Set(tables.map(({ name }) => name))].join(' and '),
    format: 'several files',
    columns: [...new Set(tables.flatMap(({ columns }) => columns))],
    get guesses() {
      const own = tables.flatMap(({ name, guesses = [] }) => guesses.map((guess) => `${guess} in ${name}`));
      return [...new Set(own), pairing];
    },
    close() {
      for (const table of tables) table.close?.();
    },
    read(wanted) {
      const sides = tables.map((table, file): Side => {
        const places = wanted.flatMap((column, place) => (fileOf(column) === file ? [place] : []));
        return { table, places, wanted: places.map((place) => wanted[place]), keys: ids?.[file] ?? [] };
      });
      return ids ? joinById(sides) : joinByOrder(sides, byOrder ? [] : sharedKeys(sides));
    },
  };
}
