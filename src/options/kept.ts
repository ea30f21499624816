// Options that outlive the call that gave them.

import { AciertoError } from '../errors/error.js';
import { printable } from '../errors/show.js';
import { option, say } from '../errors/wording.js';
import { keyOf } from '../label.js';
import { isRecord } from './check.js';
import type { Options } from './types.js';
import { ignoredLabels, isMultilabel } from './types.js';

/** A copy that the caller cannot change afterwards. */
export function fixOptions({ engine, ...options }: Options): Options {
  return {
    ...(Object.values(options).some((value) => typeof value === 'object') ? structuredClone(options) : options),
    engine,
  };
}

const sortedEntries = (record: object): [string, unknown][] =>
  Object.entries(record).sort(([a], [b]) => (a < b ? -1 : 1));

/** Each option that bears on the result, in one spelling and with its default filled in. */
function meanings(options: Options): Record<string, string> {
  const { engine: _engine, intervals: _intervals, average: _average, ...given } = options;
  const spelt = {
    ...given,
    labels: options.labels?.map(keyOf),
    positive: keyOf(options.positive),
    averageOver: options.averageOver?.map(keyOf).sort(),
    ignore: options.ignore === undefined ? undefined : ignoredLabels(options).map(keyOf).sort(),
    multilabel: isMultilabel(options),
    missing: options.missing ?? 'error',
    zeroDivision: options.zeroDivision ?? 0,
    bins: options.bins ?? 10,
  };
  const spell = (_: string, value: unknown): unknown =>
    isRecord(value)
      ? Object.fromEntries(sortedEntries(value))
      : typeof value === 'bigint' || (typeof value === 'number' && !Number.isFinite(value))
        ? String(value)
        : value;
  return Object.fromEntries(
    Object.entries(spelt).flatMap(([name, value]) =>
      value === undefined || value === false ? [] : [[name, JSON.stringify(value, spell)]],
    ),
  );
}

export function checkSameOptions(ours: Options, theirs: Options): void {
  const [a, b] = [meanings(ours), meanings(theirs)];
  const name = [...Object.keys(a), ...Object.keys(b)].find((name) => a[name] !== b[name]);
  if (name === undefined) return;
  const [left, right] = [a[name], b[name]].map((value) => printable(value?.slice(0, 80) ?? 'not set'));
  throw new AciertoError(
    'incompatible',
    say`These were made with different options: ${option(name)} is ${left} in one and ${right} in the other.`,
    'Evaluate both with the same options.',
  );
}
