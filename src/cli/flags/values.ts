// Flags' values, from their text.

import { InvalidArgumentError } from 'commander';
import { parseNumber } from '../../files/values/spelling.js';
import type { Costs, Options } from '../../options/types.js';

export function number(text: string): number {
  const value = /^nan$/i.test(text) ? Number.NaN : parseNumber(text);
  if (value === undefined || text.trim() === '') throw new InvalidArgumentError('Give a number.');
  return value;
}

/** `a,b`, with double quotes around a label that holds a comma. */
export const list = (text: string): string[] =>
  Array.from(text.matchAll(/(?:^|,)(?:"([^"]*)"(?=,|$)|([^,]*))/g), ([, quoted, bare]) => quoted ?? bare);

export function costs(text: string): Costs {
  const entries = text.split(',').map((entry) => entry.split('='));
  if (entries.some((entry) => entry.length !== 2)) throw new InvalidArgumentError('Give them as fp=1,fn=20.');
  return Object.fromEntries(
    entries.map(([name, cost]) => [name.trim().toLowerCase(), number(cost)]),
  ) as unknown as Costs;
}

export const repeatable =
  <T>(parse: (text: string) => T) =>
  (text: string, earlier: T[] = []): T[] => [...earlier, parse(text)];

/** One for all, one for each label, or by name one for each model. */
export type Thresholds = number | number[] | Map<string, number>;

export function thresholds(text: string, earlier: Thresholds | undefined): Thresholds {
  const isByModel = text.includes('=');
  if (earlier !== undefined && !(isByModel && earlier instanceof Map))
    throw new InvalidArgumentError('Give it once. In a comparison, each model may have its own: old=0.06,new=0.1.');
  if (!isByModel) return text.includes(',') ? text.split(',').map(number) : number(text);
  const byModel = new Map(earlier as Map<string, number> | undefined);
  // A model's name may hold commas and equals signs.
  for (const entry of text.split(/(?<==[^,=]*),/)) {
    const at = entry.lastIndexOf('=');
    const name = entry.slice(0, at).trim();
    if (at < 1 || byModel.has(name)) throw new InvalidArgumentError('Name each model once, as in old=0.06,new=0.1.');
    byModel.set(name, number(entry.slice(at + 1)));
  }
  return byModel;
}

export function bins(text: string): Options['bins'] {
  const [, by, count] = /^(?:(quantile):)?([^:]*\d)$/.exec(text) ?? [];
  if (count === undefined) throw new InvalidArgumentError('Give a number, or quantile:10 for bins of equal mass.');
  return by ? { count: number(count), by: 'quantile' } : number(count);
}

/** For a flag whose second use would silently undo its first. */
export const once =
  <T>(parse: (text: string) => T) =>
  (text: string, earlier: T | undefined): T => {
    if (earlier !== undefined) throw new InvalidArgumentError('Give it once.');
    return parse(text);
  };
