// The same done to the column of every role.

import type { Column, NamedColumn } from './column.js';
import { copyColumn } from './column-rows.js';
import { joinColumns } from './join-columns.js';
import type { Roles } from './roles.js';

/** `pick` finds the column of the same role, or of the same group, in other rows. */
export function mapRoles<R extends Roles>(
  roles: R,
  change: (column: NamedColumn, pick: (other: Roles) => NamedColumn) => NamedColumn,
): R {
  const { groups = [], ...single } = roles;
  const changed = Object.entries(single as Record<string, NamedColumn | undefined>).map(([role, column]) => [
    role,
    column && change(column, (other) => other[role as keyof Roles] as NamedColumn),
  ]);
  const grouped = Array.from(
    groups,
    ([name, column]) => [name, change(column, (other) => other.groups?.get(name) as NamedColumn)] as const,
  );
  return { ...Object.fromEntries(changed), groups: new Map(grouped) };
}

/** Copies that outlast the caller's arrays. */
export const copyRoles = (roles: Roles): Roles => mapRoles(roles, (column) => ({ ...column, ...copyColumn(column) }));

/** Batches of one task, end to end. */
export function joinRoles(batches: readonly Roles[]): Roles {
  return mapRoles(batches[0], ({ argument }, pick) => ({ argument, ...joinColumns(numberedOn(batches.map(pick))) }));
}

/** Each batch's row numbers go on from those of the batch before. */
function numberedOn(parts: readonly Column[]): readonly Column[] {
  if (parts[0].type !== 'rowNumbers') return parts;
  let first = 0;
  return parts.map((part) => {
    const values = (part.values as Uint32Array).map((row) => first + row);
    first = values[values.length - 1] + 1;
    return { ...part, values };
  });
}
