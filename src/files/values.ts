// A file's cells as the library's columns, by the rules of spelling.ts.

import { axisOf } from '../columns/axis.js';
import { isList } from '../columns/inputs.js';
import { isMissing, keyOf, type Label } from '../columns/label.js';
import { ignoredLabels, type Options } from '../columns/options.js';
import { arrayLike, F32, isNumericArray, type NumericArray, typeOf } from '../engine/arrays.js';
import { selectEngine } from '../engine/select.js';
import { AciertoError, show } from '../errors.js';
import { plainValues } from './cells.js';
import { foldLabel, parseLabel, parseList, parseNumber, spellsMissing } from './spelling.js';
import type { Cells } from './table.js';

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

type Rule = (cell: unknown) => unknown;

/** Applies a rule once for each distinct cell. */
class Translation {
  private readonly ofCategories = new WeakMap<readonly unknown[], unknown[]>();

  constructor(
    private readonly rule: Rule,
    private readonly options: Options,
  ) {}

  apply(cells: Cells): Cells {
    const { data, categories } = cells;
    if (!categories) {
      // Whole numbers are their own labels. Floats may be fractions, which in a file are text.
      const isWhole = isNumericArray(data) && typeOf(data) < F32;
      return isWhole ? cells : this.apply(this.coded(cells));
    }
    const translated = this.ofCategories.get(categories) ?? [];
    while (translated.length < categories.length) translated.push(this.rule(categories[translated.length]));
    this.ofCategories.set(categories, translated);
    return { ...cells, categories: translated };
  }

  private coded({ data, width }: Cells): Cells {
    const [categories, known, codes] = [[] as unknown[], new Map<unknown, number>(), new Int32Array(data.length)];
    const codeOf = (cell: unknown): number => {
      if (!known.has(cell)) known.set(cell, categories.push(cell) - 1);
      return known.get(cell) as number;
    };
    selectEngine(this.options.engine).encode(axisOf({ argument: '', rows: data.length, data }, codeOf), codes);
    return { data: codes, categories, width };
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
  private readonly listItems = new Map<unknown, unknown>();

  constructor(
    private readonly options: Options,
    mergesSimilar: boolean,
  ) {
    const { labels = [], averageOver = [], positive } = options;
    this.named = [...averageOver, ...ignoredLabels(options), ...(positive === undefined ? [] : [positive]), ...labels];
    this.spellings = mergesSimilar ? new Map(this.named.map((label) => [keyOf(foldLabel(label)), label])) : undefined;
    this.labelTranslation = new Translation(this.label, options);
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

  labels(cells: Cells): Cells {
    return cells.width || isList(cells.data[0]) ? cells : this.labelTranslation.apply(cells);
  }

  groups(cells: Cells): Cells {
    return this.groupTranslation.apply(cells);
  }

  /** Multilabel rows, held as lists or written in one cell. */
  lists(cells: Cells): Cells {
    if (cells.width) return cells;
    const { labelLists } = this.options;
    const item = (cell: unknown): unknown => {
      if (typeof cell !== 'string') return cell;
      // Without `labelLists` numbers would pass for indicators, so text that spells one stays text.
      if (!this.listItems.has(cell))
        this.listItems.set(cell, labelLists || this.options.labels ? this.label(cell) : this.label(cell)?.toString());
      return this.listItems.get(cell);
    };
    const listOf = (cell: unknown): unknown => {
      if (typeof cell !== 'string')
        return Array.isArray(cell) ? cell.map(item) : isList(cell) || isMissing(cell) ? cell : [cell];
      if (cell.trim() !== '' && spellsMissing(cell.trim())) return undefined;
      const items = parseList(cell);
      return !labelLists && items.every((text) => typeof parseLabel(text) !== 'string')
        ? items.map(parseLabel)
        : items.map(item);
    };
    return {
      data: plainValues(
        cells.categories
          ? { ...cells, categories: cells.categories.map(listOf) }
          : { data: plainValues(cells).map(listOf) },
      ),
    };
  }

  /** Text that spells a number is read as one. */
  numbers(cells: Cells, argument: string, column?: number): Cells {
    if (isNumericArray(cells.data) && !cells.categories) return cells;
    const values = plainValues(cells);
    if (values.some(isList)) return { data: values };
    const data = new Float64Array(values.length);
    for (let row = 0; row < values.length; row++) {
      const cell = values[row];
      const value =
        typeof cell === 'number'
          ? cell
          : typeof cell === 'string'
            ? parseNumber(cell)
            : isMissing(cell)
              ? Number.NaN
              : typeof cell === 'object'
                ? undefined
                : Number(cell);
      if (value === undefined)
        throw new AciertoError(
          'invalid-score',
          `is ${show(cell)}, which is not a number. Correct it, or choose another column.`,
          { argument, row, column },
        );
      data[row] = value;
    }
    return { data, width: cells.width };
  }

  /** Columns of numbers side by side, as a row-major matrix. Float32 stays so if all are. */
  matrix(columns: readonly Cells[], argument: string): Cells {
    const arrays = columns.map((cells, column) => this.numbers(cells, argument, column));
    const nested = arrays.findIndex(({ data, width }) => width || !isNumericArray(data));
    if (nested >= 0)
      throw new AciertoError('invalid-column', 'holds a list, so it cannot be one of several columns. Name it alone.', {
        argument,
        row: 0,
        column: nested,
      });
    const [first, width] = [arrays[0].data as NumericArray, arrays.length];
    const isAlike = arrays.every(({ data }) => typeOf(data as NumericArray) === typeOf(first));
    const matrix = (
      isAlike ? arrayLike(first, first.length * width) : new Float64Array(first.length * width)
    ) as Float64Array;
    for (const [column, { data }] of arrays.entries()) {
      const values = (isAlike ? data : Float64Array.from(data as Float64Array, Number)) as Float64Array;
      for (let row = 0; row < values.length; row++) matrix[row * width + column] = values[row];
    }
    return { data: matrix, width };
  }

  /** As a label, but only an empty cell is missing. */
  private group(cell: unknown): unknown {
    const value = asText(cell);
    return typeof value === 'string' ? (value.trim() === '' ? null : parseLabel(value)) : value;
  }
}
