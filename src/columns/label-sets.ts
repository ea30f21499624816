// Multilabel rows, from 0/1 indicators or from lists of labels.

import { isNumericArray, typeOf, U8 } from '../engine/arrays.js';
import type { Counter } from '../engine/engine.js';
import { AciertoError, show } from '../errors.js';
import { axisOf } from './axis.js';
import type { Batch } from './batch.js';
import { INVALID, type LabelDictionary, MISSING } from './dictionary.js';
import { flatten, holdsTextLists, isList, isNested, showShape, type Values, valueAt } from './inputs.js';
import { isMissing, keyOf } from './label.js';
import type { Options } from './options.js';
import { KEPT, Screening } from './screen.js';

/** A row-major byte for each label, or each row's distinct label ids. */
export type LabelSets = Uint8Array | number[][];

interface ReadSets {
  /** Both are indicators if either was, or if there are scores. */
  truth: LabelSets;
  predicted?: LabelSets;
  fates: Uint8Array;
}

/** With `trustBytes`, byte indicators pass unchecked, for a caller whose counting checks them. */
export function readLabelSets(
  engine: Counter,
  batch: Batch,
  dictionary: LabelDictionary,
  options: Options,
  trustBytes = false,
): ReadSets {
  const columns = [batch.truth, ...(batch.predicted ? [batch.predicted] : [])].map((values) =>
    areLists(values, options) ? values : asMatrix(values),
  );
  const matrices = [...columns, batch.scores].filter((column) => column?.width !== undefined) as Required<Values>[];
  for (const { argument, rows, width } of matrices) {
    if (width !== matrices[0].width) {
      const shapes = `${matrices[0].argument} has shape ${showShape(rows, matrices[0].width)} but ${argument} has ${showShape(rows, width)}`;
      throw new AciertoError('invalid-column', `${shapes}. Each needs a column for every label.`);
    }
    dictionary.declareColumns(width, argument, rows);
  }
  const screening = new Screening(batch, options);
  const [truth, predicted] = columns.map((values) => {
    if (values.width !== undefined) return readIndicators(engine, values, screening, trustBytes);
    const lists = readLists(values, dictionary, screening);
    return matrices.length > 0 ? toIndicators(lists, dictionary.keys.length) : lists;
  });
  screening.numbers(batch);
  return { truth, predicted, fates: screening.finish() };
}

/** Lists of numbers are indicators unless `labelLists` says otherwise. */
function areLists(values: Values, options: Options): boolean {
  return values.width === undefined && (!!options.labelLists || holdsTextLists(values));
}

function asMatrix(values: Values): Values {
  if (values.width !== undefined || isNested(values)) return flatten(values);
  throw new AciertoError(
    'invalid-column',
    `${values.argument} has one value a row, but \`multilabel\` needs a list of labels or of 0/1 indicators in each.`,
  );
}

const NOT_AN_INDICATOR = 2;

function readIndicators(engine: Counter, values: Values, screening: Screening, trustBytes: boolean): Uint8Array {
  const { argument, data, width = 1 } = values;
  const isBytes = isNumericArray(data) && typeOf(data) === U8 && !values.categories;
  if (isBytes && (trustBytes || engine.sumIndicators(data as Uint8Array, data as Uint8Array, width)))
    return data as Uint8Array;

  const bytes = new Uint8Array(data.length);
  const indicatorOf = (key: unknown): number => (key === 0 || key === 1 ? key : NOT_AN_INDICATOR);
  engine.encode(
    axisOf(values, (value) => indicatorOf(keyOf(value))),
    bytes,
  );
  for (let at = bytes.indexOf(NOT_AN_INDICATOR); at >= 0; at = bytes.indexOf(NOT_AN_INDICATOR, at + 1)) {
    const [value, place] = [valueAt(values, at), { argument, row: Math.floor(at / width), column: at % width }];
    if (screening.fates[place.row] !== KEPT) continue;
    if (isMissing(value)) {
      screening.missing(value, place);
      continue;
    }
    const advice =
      keyOf(value) === undefined
        ? 'To evaluate probabilities, pass them as `scores`.'
        : 'If the numbers are the labels themselves, set `labelLists`.';
    screening.refuse(
      place.row,
      () => new AciertoError('invalid-label', `is ${show(value)}, but an indicator is 0 or 1. ${advice}`, place),
    );
    break;
  }
  return bytes;
}

function readLists(values: Values, dictionary: LabelDictionary, screening: Screening): number[][] {
  const { argument } = values;
  return Array.from({ length: values.rows }, (_, row) => {
    const cells = valueAt(values, row);
    const ids: number[] = [];
    if (screening.fates[row] !== KEPT) return ids;
    if (isMissing(cells)) screening.missing(cells, { argument, row });
    else if (!isList(cells))
      screening.refuse(
        row,
        () => new AciertoError('invalid-label', `is ${show(cells)}, but must be a list of labels.`, { argument, row }),
      );
    else {
      for (let column = 0; column < cells.length; column++) {
        const id = dictionary.idOf(cells[column]);
        if (id === MISSING) screening.missing(cells[column], { argument, row, column });
        else if (id === INVALID)
          screening.refuse(row, () => dictionary.refusal(cells[column], { argument, row, column }));
        else ids.push(id);
      }
    }
    return ids.length > 16 ? [...new Set(ids)] : ids.filter((id, at) => ids.indexOf(id) === at);
  });
}

function toIndicators(lists: number[][], width: number): Uint8Array {
  const bytes = new Uint8Array(lists.length * width);
  for (const [row, ids] of lists.entries()) for (const id of ids) bytes[row * width + id] = 1;
  return bytes;
}
