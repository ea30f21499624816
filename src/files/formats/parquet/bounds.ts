// Row groups that their statistics rule out.

import type { RowGroup, SchemaElement } from 'hyparquet';
import type { Wanted } from '../../table.js';
import type { Route } from './schema.js';

/** The types whose bounds hyparquet gives as the values that we read. */
const TRUSTED = /^(|U?INT(EGER|_\d+)|STRING|UTF8|DATE|TIMESTAMP.*)$/;

function hasTrustedBounds({ type, logical_type: logical, converted_type: older }: SchemaElement): boolean {
  const annotation = logical?.type ?? older ?? '';
  // Bytes with no annotation may be spelt as hex, and INT96 has no order.
  return TRUSTED.test(annotation) && (annotation !== '' || /^(INT32|INT64|FLOAT|DOUBLE)$/.test(String(type)));
}

const plain = (bound: unknown): unknown => (typeof bound === 'bigint' ? Number(bound) : bound);

/** The older `min` and `max` were sorted wrongly for some types, so only `min_value` and `max_value` are read. */
export function mayMatchIn({ columns }: RowGroup, { leaf, steps }: Route, { mayMatch }: Wanted): boolean {
  const { min_value: least, max_value: greatest } = columns[leaf.index]?.meta_data?.statistics ?? {};
  return !mayMatch || steps.length > 0 || !hasTrustedBounds(leaf.element) || mayMatch(plain(least), plain(greatest));
}
