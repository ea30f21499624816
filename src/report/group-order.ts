// Which group columns have an order of their own.

import { type GroupOrder, groupOrderOf } from '../dataset/groups.js';
import type { GroupReport } from './types.js';

const WEEK = 7 * 86_400_000;
/** pandas and `date_trunc` store a date as its midnight. */
const DATE = /^(\d{4}-\d\d(?:-\d\d)?)(?:[T ]00:00:00(?:\.0+)?Z?)?$/;

/** When a day or a month starts in UTC. NaN for any other text. */
export const startOfDate = (value: string): number => Date.parse(DATE.exec(value)?.[1] ?? '');

/** By its name, as `day(ts)`; or else by its values, if all are dates, as those of folders such as `date=2026-12-01` are. */
export function orderOfColumn(groups: readonly GroupReport[], column: string): GroupOrder | undefined {
  const named = groupOrderOf(column);
  if (named) return named;
  const starts = groups.flatMap(({ group }) => (group[column] === null ? [] : [startOfDate(String(group[column]))]));
  if (starts.length === 0 || starts.some(Number.isNaN)) return undefined;
  if (starts.every((start) => new Date(start).getUTCDate() === 1)) return 'month';
  return starts.every((start) => (start - starts[0]) % WEEK === 0) ? 'week' : 'day';
}
