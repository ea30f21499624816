// The names of classes that Hugging Face's `datasets` stores beside a file's schema.

import { isRecord } from '../../options/check.js';
import type { Options } from '../../options/types.js';
import { ignoredLabels, isMultilabel } from '../../options/types.js';
import type { Table } from '../table.js';
import { keysOfPath } from './paths.js';

/** What a `ClassLabel` holds for a row that has no label. */
const UNLABELLED = -1;

/** A list is written as an array of one feature, or as an object with a `feature`. */
function itemOf(feature: unknown): unknown {
  if (Array.isArray(feature)) return itemOf(feature[0]);
  return isRecord(feature) && feature._type && feature.feature ? itemOf(feature.feature) : feature;
}

function featuresOf({ metadata }: Table): unknown {
  try {
    return JSON.parse(metadata?.get('huggingface') ?? '{}').info?.features;
  } catch {
    // The rows can be read without it.
    return undefined;
  }
}

/** Undefined unless the column is a `ClassLabel`, or a list of them. */
export function storedNames(table: Table, column: string): string[] | undefined {
  const features = featuresOf(table);
  const keys = isRecord(features) && column in features ? [column] : keysOfPath(column);
  const feature = keys.reduce((outer, key) => (isRecord(outer) ? itemOf(outer[key]) : undefined), features);
  return isRecord(feature) && feature._type === 'ClassLabel' && Array.isArray(feature.names)
    ? feature.names.map(String)
    : undefined;
}

/** The caller's own names come first. Names that repeat, or only spell their numbers, would tell nothing. */
export function withStoredNames(options: Options, stored: readonly string[]): Options {
  if (isMultilabel(options) && !options.labelLists) return options;
  const areOfUse = new Set(stored).size === stored.length && stored.some((name, number) => name !== String(number));
  const isListed = [...ignoredLabels(options), ...(options.labels ?? [])].map(String).includes(String(UNLABELLED));
  return {
    ...options,
    ...(areOfUse && !options.names && { names: stored }),
    ...(!isListed && !isMultilabel(options) && { ignore: [...ignoredLabels(options), UNLABELLED] }),
  };
}

/** For each stored number, that of the class with its name. Undefined where they agree, or the caller's names replace them. */
export function renumbering(
  stored: readonly string[],
  names: NonNullable<Options['names']>,
  areGiven: boolean,
): (number | string)[] | undefined {
  const numberOf = new Map(Object.entries(names).map(([number, name]) => [name.toLowerCase(), Number(number)]));
  if (stored.every((name, number) => names[number] === name)) return undefined;
  const labels = stored.map((name) => numberOf.get(name.toLowerCase()) ?? name);
  const areOthers = labels.every((label) => typeof label === 'string');
  return areOthers || (areGiven && labels.some((label) => typeof label === 'string')) ? undefined : labels;
}
