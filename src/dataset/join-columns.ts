// Columns laid end to end. Their types, dictionaries and nesting may differ, as those of two files do.

import type { NumericArray } from '../engine/arrays.js';
import { arrayLike, concatenate, typeOf } from '../engine/arrays.js';
import type { Column, Lists } from './column.js';
import { firstValue, flatColumn, startOfRow } from './column.js';
import { encodeValues } from './encode-values.js';
import { asLists } from './nesting.js';

export function joinColumns(given: readonly Column[]): Column {
  if (given.length <= 1) return given[0] ?? flatColumn(new Uint8Array(0));
  const hasLists = given.some(({ lists, width }) => lists || width !== given[0].width);
  const parts = hasLists ? given.map(asLists) : given;
  // A part that holds nothing has no say in the type.
  const typed = parts.filter((part) => firstValue(part) !== undefined);
  const [model = parts[0]] = typed;
  const isCoded = typed.some(({ dictionary }) => dictionary);
  const filled = parts.map((part) => (typed.includes(part) ? part : blankLike(model, part)));
  return {
    rows: totalRows(parts),
    ...(isCoded ? joinCoded(filled) : joinNumbers(filled)),
    validity: joinValidity(filled.map(({ validity, values }) => [validity, values.length])),
    width: parts[0].width,
    itemShape: model.itemShape,
    lists: hasLists ? joinLists(parts) : undefined,
    type: joinedType(typed),
  };
}

function joinedType(parts: readonly Column[]): Column['type'] {
  const singles = parts.filter(({ values, type }) => values instanceof Float32Array || type === 'float32');
  if (singles.length > 0 && parts.some(({ values }) => !(values instanceof Float32Array))) return 'float32';
  return parts.every(({ type }) => type === parts[0].type) ? parts[0]?.type : undefined;
}

const totalRows = (parts: readonly Column[]): number => parts.reduce((sum, { rows }) => sum + rows, 0);

function blankLike({ values, dictionary }: Column, part: Column): Column {
  const { length } = part.values;
  return {
    ...part,
    values: arrayLike(values, length),
    dictionary,
    validity: length ? new Uint8Array(length) : undefined,
  };
}

const areAlike = (parts: readonly Column[]): boolean => new Set(parts.map(({ values }) => typeOf(values))).size === 1;

/** Unlike types meet in float64, unless a 64-bit integer would lose digits there. */
function joinNumbers(parts: readonly Column[]): Pick<Column, 'values' | 'dictionary'> {
  const arrays = parts.map(({ values }) => values);
  if (areAlike(parts)) return { values: concatenate(arrays) };
  const floats = arrays.map((values) => Float64Array.from(values as Int32Array, Number));
  const isExact = floats.every((part, at) => typeof arrays[at][0] !== 'bigint' || part.every(Number.isSafeInteger));
  return isExact ? { values: concatenate(floats) } : joinCoded(parts);
}

/** Different dictionaries are laid end to end. */
function joinCoded(given: readonly Column[]): Pick<Column, 'values' | 'dictionary'> {
  const parts = given.map((part) => (part.dictionary ? part : encodeValues(Array.from<unknown>(part.values))));
  const dictionaries = [...new Set(parts.map(({ dictionary }) => dictionary as readonly unknown[]))];
  if (dictionaries.length === 1 && areAlike(parts))
    return { values: concatenate(parts.map(({ values }) => values)), dictionary: dictionaries[0] };
  const firstCodes = new Map<unknown, number>();
  let size = 0;
  for (const dictionary of dictionaries) {
    firstCodes.set(dictionary, size);
    size += dictionary.length;
  }
  const codes = parts.map(({ values, dictionary = [] }) =>
    shiftCodes(values, dictionary.length, firstCodes.get(dictionary) as number),
  );
  return { values: concatenate(codes), dictionary: dictionaries.flat() };
}

function shiftCodes(codes: NumericArray, size: number, first: number): Int32Array {
  const shifted = new Int32Array(codes.length);
  for (let at = 0; at < codes.length; at++) {
    const code = Number(codes[at]);
    shifted[at] = code >= 0 && code < size ? code + first : -1;
  }
  return shifted;
}

function joinValidity(parts: readonly [validity: Uint8Array | undefined, length: number][]): Uint8Array | undefined {
  if (parts.every(([validity]) => !validity)) return undefined;
  return concatenate(parts.map(([validity, length]) => validity ?? new Uint8Array(length).fill(1)));
}

function joinLists(parts: readonly Column[]): Lists {
  const offsets = new Int32Array(totalRows(parts) + 1);
  let row = 0;
  for (const part of parts) {
    const first = offsets[row];
    for (let own = 1; own <= part.rows; own++) offsets[++row] = first + startOfRow(part, own);
  }
  return { offsets, validity: joinValidity(parts.map(({ lists, rows }) => [lists?.validity, rows])) };
}
