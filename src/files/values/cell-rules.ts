// A file's cells as the library's columns, by the rules of spelling.ts.

import { withDictionary } from '../../dataset/axis.js';
import type { Column } from '../../dataset/column.js';
import { isNested, placeOfValue, valueAt } from '../../dataset/column.js';
import { lookUpRows } from '../../dataset/column-rows.js';
import { columnOfArray } from '../../dataset/inputs/arrays.js';
import { asNumbers } from '../../dataset/numbers.js';
import { arrayLike, F32, typeOf } from '../../engine/arrays.js';
import { selectEngine } from '../../engine/engine.js';
import { AciertoError } from '../../errors/error.js';
import { isMissing, keyOf, type Label } from '../../label.js';
import type { Options } from '../../options/types.js';
import { ignoredLabels } from '../../options/types.js';
import { foldLabel, parseLabel, parseList, parseNumber, spellsMissing } from './spelling.js';

/** Options name labels as a file spells them. */
export function respellLabels(options: Options, mergesSimilar: boolean): Options {
  const respell = (label: Label): Label => (typeof label === 'string' ? parseLabel(label) : label);
  const labels = options.labels?.map(respell);
  // Where spellings merge, every option must use the one that stands for them.
  const standard = (label: Label): Label =>
    (mergesSimilar && labels?.find((other) => foldLabel(other) === foldLabel(respell(label)))) || respell(label);
  const { positive, averageOver, ignore } = options;
  return {
    ...options,
    ...(labels && { labels }),
    ...(positive !== undefined && { positive: standard(positive) }),
    ...(averageOver && { averageOver: averageOver.map(standard) }),
    ...(ignore !== undefined && { ignore: ignoredLabels(options).map(standard) }),
  };
}

type CellRule = (cell: unknown) => unknown;

/** Applies a rule once for each distinct cell. */
class Translation {
  private readonly ofDictionary = new WeakMap<readonly unknown[], unknown[]>();

  constructor(
    private readonly rule: CellRule,
    private readonly options: Options,
  ) {}

  apply(column: Column): Column {
    const { values, dictionary } = column;
    // Whole numbers are their own labels. Floats may be fractions, which in a file are text.
    if (!dictionary)
      return typeOf(values) < F32 ? column : this.apply(withDictionary(selectEngine(this.options.engine), column));
    const translated = this.ofDictionary.get(dictionary) ?? [];
    while (translated.length < dictionary.length) translated.push(this.rule(dictionary[translated.length]));
    this.ofDictionary.set(dictionary, translated);
    return { ...column, dictionary: translated };
  }
}

/** Dates and fractions are labels as text. */
function asText(cell: unknown): unknown {
  if (cell instanceof Date)
    return Number.isNaN(cell.getTime()) ? undefined : cell.toISOString().replace('T00:00:00.000Z', '');
  return typeof cell === 'number' && !Number.isInteger(cell) && !Number.isNaN(cell) ? String(cell) : cell;
}

/** The rules of one evaluation. Faults carry their place in the chunk, as the library's do. */
export class CellRules {
  private readonly named: Label[];
  private readonly spellings: Map<unknown, Label> | undefined;
  private readonly labelTranslation: Translation;
  private readonly groupTranslation: Translation;
  private readonly itemTranslation: Translation;

  constructor(
    private readonly options: Options,
    mergesSimilar: boolean,
  ) {
    const { labels = [], averageOver = [], positive } = options;
    this.named = [...averageOver, ...ignoredLabels(options), ...(positive === undefined ? [] : [positive]), ...labels];
    this.spellings = mergesSimilar ? new Map(this.named.map((label) => [keyOf(foldLabel(label)), label])) : undefined;
    this.labelTranslation = new Translation(this.label, options);
    this.itemTranslation = new Translation(this.item, options);
    this.groupTranslation = new Translation((cell) => this.group(cell), options);
  }

  /** Undefined for a missing value. Merged spellings take the one that the options use, or else lower case. */
  readonly label = (cell: unknown): unknown => {
    const value = asText(cell);
    if (typeof value !== 'string') return isMissing(value) ? undefined : value;
    const label = parseLabel(value);
    if (typeof label === 'string' && spellsMissing(label) && !this.named.includes(label)) return undefined;
    return this.spellings ? (this.spellings.get(keyOf(foldLabel(label))) ?? foldLabel(label)) : label;
  };

  /** An item of a list. Without `labelLists` numbers would pass for indicators, so text that spells one stays text. */
  private readonly item = (cell: unknown): unknown => {
    if (typeof cell !== 'string') return cell;
    return this.options.labelLists || this.options.labels ? this.label(cell) : this.label(cell)?.toString();
  };

  labels(column: Column): Column {
    return isNested(column) ? column : this.labelTranslation.apply(column);
  }

  groups(column: Column): Column {
    return this.groupTranslation.apply(column);
  }

  /** Multilabel rows, held as lists or written in one cell. */
  lists(column: Column): Column {
    if (isNested(column)) return column.dictionary ? this.itemTranslation.apply(column) : column;
    const cells = withDictionary(selectEngine(this.options.engine), column);
    const lists = (cells.dictionary as unknown[]).map((cell) => this.listIn(cell));
    return lookUpRows(cells, columnOfArray([...lists, null], '', 'label'));
  }

  /** Floats with NaN for a missing one, and any lists as they are. Text that spells a number is read as one. */
  numbers(column: Column, argument: string, index?: number): Column {
    if (!column.dictionary)
      return column.validity && !isNested(column)
        ? { ...asNumbers({ ...column, argument }), width: undefined }
        : column;
    const values = new Float64Array(column.values.length);
    for (let at = 0; at < values.length; at++) {
      const cell = valueAt(column, at) ?? Number.NaN;
      const value = typeof cell === 'string' ? parseNumber(cell) : typeof cell === 'object' ? undefined : Number(cell);
      if (value === undefined) {
        const place = { column: index, ...placeOfValue({ ...column, argument }, at) };
        throw new AciertoError('invalid-score', 'which is not a number.', 'Correct it, or choose another column.', {
          place,
          value: cell,
        });
      }
      values[at] = value;
    }
    return { ...column, values, dictionary: undefined, validity: undefined };
  }

  /** Columns of numbers side by side, as a row-major matrix. Their type stays if all have the same. */
  matrix(given: readonly Column[], argument: string): Column {
    const columns = given.map((column, index) => this.numbers(column, argument, index));
    const nested = columns.findIndex(isNested);
    if (nested >= 0)
      throw new AciertoError(
        'invalid-column',
        'holds a list, so it cannot be one of several columns.',
        'Name it alone.',
        {
          place: { argument, row: 0, column: nested },
        },
      );
    const [{ rows, values: first, type }, width] = [columns[0], columns.length];
    const isAlike = columns.every((column) => typeOf(column.values) === typeOf(first) && column.type === type);
    const matrix = (isAlike ? arrayLike(first, rows * width) : new Float64Array(rows * width)) as Float64Array;
    for (const [index, column] of columns.entries()) {
      const values = (
        isAlike ? column.values : Float64Array.from(column.values as Float64Array, Number)
      ) as Float64Array;
      for (let row = 0; row < rows; row++) matrix[row * width + index] = values[row];
    }
    return { rows, values: matrix, width, type: isAlike ? type : undefined };
  }

  private listIn(cell: unknown): unknown[] | undefined {
    if (typeof cell !== 'string') return isMissing(cell) ? undefined : [cell];
    if (cell.trim() !== '' && spellsMissing(cell.trim())) return undefined;
    const items = parseList(cell);
    const areIndicators = !this.options.labelLists && items.every((text) => typeof parseLabel(text) !== 'string');
    return areIndicators ? items.map(parseLabel) : items.map(this.item);
  }

  /** As a label, but only an empty cell is missing. */
  private group(cell: unknown): unknown {
    const value = asText(cell);
    return typeof value === 'string' ? (value.trim() === '' ? null : parseLabel(value)) : value;
  }
}
