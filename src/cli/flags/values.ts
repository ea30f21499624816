// Flags' values, from their text.

import { InvalidArgumentError } from 'commander';
import { parseNumber } from '../../files/values/spelling.js';
import type { Costs } from '../../options/types.js';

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

export function thresholds(text: string, earlier: unknown): number | number[] {
  if (earlier !== undefined)
    throw new InvalidArgumentError(
      'Give it once. For a threshold for each model, run each model alone, or use --tune.',
    );
  return text.includes(',') ? text.split(',').map(number) : number(text);
}

/** For a flag whose second use would silently undo its first. */
export const once =
  <T>(parse: (text: string) => T) =>
  (text: string, earlier: T | undefined): T => {
    if (earlier !== undefined) throw new InvalidArgumentError('Give it once.');
    return parse(text);
  };
