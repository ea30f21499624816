import type { Column } from '../../../dataset/column.js';
import { flatColumn } from '../../../dataset/column.js';
import { encodeValues } from '../../../dataset/encode-values.js';
import type { Scanner } from '../../../engine/wasm/scan/scanner.js';
import { strictText } from '../../io/utf8.js';
import type { Wanted } from '../../table.js';
import type { Template } from './template.js';

const QUOTE = 34;

/** The values in a column of numbers that are something else, by row. */
type Others = Map<number, unknown>;

/** Gathers the wanted values of the lines that the scanner has matched, until they are taken as a chunk. */
export class MatchedColumns {
  rows = 0;
  /** The value of each of the scanner's codes. It only grows. */
  private readonly labels: unknown[] = [];
  private columns: (Int32Array | Float64Array)[] = [];
  private others: Others[] = [];

  constructor(private readonly scanner: Scanner) {}

  /** False, with nothing added, if some value needs a closer look: bad UTF-8, or a label past the scanner's limit. */
  add(rows: number, { places }: Template, wanted: readonly Wanted[]): boolean {
    const found = wanted.map(({ use }, index) => {
      const place = places[index];
      const values = this.reserve(index, use, [place].flat().length, rows);
      if (values instanceof Int32Array) return this.readLabels(place as number, values);
      return typeof place === 'number' ? this.readNumbers(place, values, use === 'id') : this.readList(place, values);
    });
    if (!found.every((others) => !!others)) return false;
    for (const [index, others] of found.entries()) {
      this.others[index] ??= new Map();
      for (const [row, value] of others) this.others[index].set(this.rows + row, value);
    }
    this.rows += rows;
    return true;
  }

  take({ places }: Template): Column[] {
    const { rows, others } = this;
    [this.rows, this.others] = [0, []];
    return places.map((place, index) => {
      const width = typeof place === 'number' ? undefined : place.length;
      const data = this.columns[index].subarray(0, rows * (width ?? 1));
      if (data instanceof Int32Array) return flatColumn(data, this.labels);
      const cellAt = (number: number, row: number): unknown =>
        others[index].has(row) ? others[index].get(row) : number;
      return others[index].size > 0 ? encodeValues(Array.from(data, cellAt)) : { rows, values: data, width };
    });
  }

  /** Room for more rows of a column. */
  private reserve(index: number, use: Wanted['use'], width: number, rows: number): Int32Array | Float64Array {
    const Type = use === 'label' ? Int32Array : Float64Array;
    const [start, end, held] = [this.rows * width, (this.rows + rows) * width, this.columns[index]];
    if (!(held instanceof Type) || held.length < end) {
      this.columns[index] = new Type(4 * end);
      if (start > 0) this.columns[index].set(held.subarray(0, start));
    }
    return this.columns[index].subarray(start, end);
  }

  private readLabels(place: number, codes: Int32Array): Others | false {
    const { scanner, labels } = this;
    if (!scanner.codeTexts(2 * place, codes)) return false;
    while (labels.length < scanner.textCount) {
      const token = strictText(scanner.bytesOfText(labels.length));
      if (token === undefined) return false;
      labels.push(JSON.parse(token));
    }
    return new Map();
  }

  /** An id in quotes is text, even if it spells a number. */
  private readNumbers(place: number, values: Float64Array, isId: boolean): Others | false {
    const { scanner } = this;
    const hard = scanner.parseDecimals(2 * place, '.', values);
    const others: Others = new Map();
    for (const row of isId ? values.keys() : hard) {
      if (isId && !Number.isNaN(values[row]) && scanner.text[scanner.startAt(row, 2 * place)] !== QUOTE) continue;
      const token = strictText(scanner.bytesAt(row, 2 * place));
      if (token === undefined) return false;
      const value: unknown = JSON.parse(token);
      if (typeof value === 'number') values[row] = value;
      else if (value !== null || isId) others.set(row, value);
    }
    return others;
  }

  private readList(places: readonly number[], matrix: Float64Array): Others | false {
    const values = new Float64Array(matrix.length / places.length);
    const areNumbers = places.every((place, column) => {
      const others = this.readNumbers(place, values, false);
      for (let row = 0; row < values.length; row++) matrix[row * places.length + column] = values[row];
      return others && others.size === 0;
    });
    return areNumbers && new Map();
  }
}
