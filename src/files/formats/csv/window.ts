// One window of a CSV file, turned into the wanted columns.

import type { Scanner } from '../../../engine/wasm/scan/scanner.js';
import { show } from '../../../errors/show.js';
import { option, say } from '../../../errors/wording.js';
import { CR, LF } from '../../io/scanning.js';
import { fileError, type Source } from '../../io/source.js';
import { NAME_THE_ENCODING, NOT_UTF8 } from '../../io/utf8.js';
import type { Wanted } from '../../table.js';
import { foldName, parseNumber } from '../../values/spelling.js';
import type { Dialect } from './dialect.js';
import { decodeCell, glanceAt, nameOf } from './text.js';

/** A wanted column, and where its values gather until a chunk is full. */
export interface Target {
  index: number;
  use: Wanted['use'];
  values: Int32Array | Float64Array;
  /** Ids that are not small whole numbers, by row of the chunk. */
  texts?: Map<number, string>;
}

const TOTALS = /^((grand|sub)[ -]?)?(totals?|totale[sn]?|sum|summe|suma|gesamt|mean|average|count|all)\s*:?$/i;

export class WindowReader {
  /** The text of each code. It only grows. */
  readonly texts: string[] = [];
  /** Codes of cells that are empty or spell a column's name: their rows may be no data. */
  private readonly suspects = new Set<number>();
  private readonly headerNames: Set<string>;
  private readonly marks = new Map<number, string | undefined>();
  private readonly width: number;
  private firstLine = 0;

  constructor(
    private readonly scanner: Scanner,
    private readonly source: Source,
    private readonly dialect: Dialect,
  ) {
    this.headerNames = new Set(dialect.header.map(foldName));
    this.width = dialect.columns.length;
  }

  /** Finds the rows of a window whose cells have been found. */
  findRows(firstLine: number): number {
    this.firstLine = firstLine;
    const { rows, ragged } = this.scanner.findRows(this.width);
    if (!ragged) return rows;
    const { start, cells } = ragged;
    const { text } = this.scanner;
    let end = start;
    while (text[end] !== LF && text[end] !== CR) end++;
    // Beside R's row names, or rows that end in a separator, a repeated header is a ragged row.
    if (
      this.isHeader(
        glanceAt(text.subarray(start, end))
          .split(this.dialect.separator)
          .map((cell) => cell.replaceAll('"', '')),
      )
    ) {
      text.fill(32, start, end);
      return -1;
    }
    const advice =
      cells > this.width
        ? 'Quote any cell that holds the separator; decimal commas need another separator.'
        : 'Complete the row, or remove it.';
    const line = firstLine + this.scanner.linesBefore(start);
    throw fileError(
      this.source,
      `this row has ${cells} ${cells === 1 ? 'cell' : 'cells'}, where ${this.width} are expected.`,
      advice,
      line,
    );
  }

  /** Writes `rows` values to each target from `at` on. False if some rows proved to be no data: they are wiped, for another scan. */
  convert(targets: readonly Target[], at: number, rows: number): boolean {
    const { scanner } = this;
    const hard = targets.map(({ index, use, values }) => {
      if (use !== 'label')
        return scanner.parseDecimals(index, this.markOf(index) ?? '.', values.subarray(at, at + rows) as Float64Array);
      if (scanner.codeTexts(index, values.subarray(at, at + rows) as Int32Array)) return [];
      throw fileError(
        this.source,
        `column ${this.nameAt(index)} has over a million distinct values, which is the limit.`,
        'Check that it holds labels, and not ids or scores.',
      );
    });
    this.learnTexts(targets, at, rows);
    if (this.wipeNonData(targets, hard, at, rows)) return false;
    for (const [place, target] of targets.entries()) {
      if (target.use === 'number')
        for (const row of hard[place]) target.values[at + row] = this.hardNumber(target.index, row);
      if (target.use === 'id') this.readIds(target, at, rows);
    }
    return true;
  }

  /** Refuses a last row that is called "Total" and would bring a class of its own. `isNew` says that of a code. */
  checkLastRow(row: number, labelCodes: readonly number[], isNew: (code: number) => boolean): void {
    const first = this.cellsOf(row).find(Boolean) ?? '';
    if (!TOTALS.test(first) || !labelCodes.some((code) => isNew(code) && this.texts[code] !== '')) return;
    const advice = say`Remove it; or if it is data, list every class in ${option('labels')}.`;
    throw fileError(
      this.source,
      `the last row, ${show(first)}, looks like a row of totals and would add a class.`,
      advice,
      this.lineOf(row),
    );
  }

  private learnTexts(targets: readonly Target[], at: number, rows: number): void {
    for (let code = this.texts.length; code < this.scanner.textCount; code++) {
      const text = decodeCell(this.scanner.bytesOfText(code));
      if (text === undefined) {
        const { index, values } = targets.find(
          ({ use, values }) => use === 'label' && values.subarray(at, at + rows).includes(code),
        ) as Target;
        throw fileError(
          this.source,
          `column ${this.nameAt(index)} ${NOT_UTF8}`,
          NAME_THE_ENCODING,
          this.lineOf(values.indexOf(code, at) - at),
        );
      }
      this.texts.push(text);
      if (this.isSuspect(text)) this.suspects.add(code);
    }
  }

  private isSuspect(text: string): boolean {
    return text.trim() === '' || this.headerNames.has(foldName(nameOf(text, 0)));
  }

  /** Empty rows and repeated headers. Only a row whose wanted cells are all suspect is looked at. */
  private wipeNonData(targets: readonly Target[], hard: readonly number[][], at: number, rows: number): boolean {
    const labels = targets.filter(({ use }) => use === 'label');
    const numbers = targets.findIndex(({ use }) => use !== 'label');
    if (labels.length > 0 && this.suspects.size === 0) return false;
    const candidates =
      numbers >= 0 ? hard[numbers] : rowsWithCodes(labels[0].values.subarray(at, at + rows), this.suspects);
    const wiped = candidates.filter(
      (row) => labels.every(({ values }) => this.suspects.has(values[at + row])) && this.isNoData(row),
    );
    const { scanner } = this;
    for (const row of wiped) {
      for (let byte = scanner.startAt(row, 0); byte < scanner.startAt(row + 1, 0) - 1; byte++) {
        if (scanner.text[byte] !== LF && scanner.text[byte] !== CR) scanner.text[byte] = 32;
      }
    }
    return wiped.length > 0;
  }

  private isNoData(row: number): boolean {
    const cells = this.cellsOf(row);
    if (this.isHeader(cells)) return true;
    const names = new Set(cells.map(nameOf).map(foldName));
    if (
      this.headerNames.size > 1 &&
      names.size === this.headerNames.size &&
      [...names].every((name) => this.headerNames.has(name))
    ) {
      throw fileError(
        this.source,
        'the header comes again here, with its columns in another order.',
        'Pass the parts as separate files.',
        this.lineOf(row),
      );
    }
    return this.width > 1 && !cells.some(Boolean);
  }

  private isHeader(cells: string[]): boolean {
    const { header } = this.dialect;
    return (
      cells.length === header.length &&
      cells.every((cell, column) => foldName(nameOf(cell.trim(), column)) === foldName(header[column]))
    );
  }

  /** A column's decimal mark, as its first rows have it. Undefined if they hold only whole numbers. */
  private markOf(index: number): string | undefined {
    if (!this.marks.has(index)) {
      const { sample } = this.dialect;
      const isComma = (cell: string): boolean =>
        /^[^,]*\d,\d+(e[+-]?\d+| ?%)?$/i.test(cell) &&
        !this.mayGroupThousands(cell) &&
        parseNumber(cell, ',') !== undefined;
      const cells = sample.map((row) => row[index] ?? '');
      const points = cells.filter((cell) => /\.\d+[^,]*$/.test(cell));
      // Where other columns have decimal commas, `1.200` may be a thousand and more.
      const pointsMayGroup =
        points.length > 0 &&
        points.every((cell) => /^[+-]?[1-9]\d{0,2}\.\d{3}$/.test(cell)) &&
        sample.flat().some(isComma);
      this.marks.set(
        index,
        pointsMayGroup || cells.filter(isComma).length > points.length ? ',' : points.length > 0 ? '.' : undefined,
      );
    }
    return this.marks.get(index);
  }

  /** `1,234`. Beside semicolons, a comma is a decimal mark. */
  private mayGroupThousands(cell: string): boolean {
    return this.dialect.separator !== ';' && /^[+-]?[1-9]\d{0,2},\d{3}$/.test(cell);
  }

  private hardNumber(index: number, row: number): number {
    const text = glanceAt(this.scanner.bytesAt(row, index));
    const mark = this.markOf(index) ?? (text.includes(',') && !this.mayGroupThousands(text) ? ',' : '.');
    const value = parseNumber(text, mark);
    if (value !== undefined) return value;
    const isOtherMark = parseNumber(text, mark === '.' ? ',' : '.') !== undefined;
    const fault = isOtherMark
      ? 'whose mark may be a decimal one or group thousands. Write all the column with one decimal mark and no other'
      : text.startsWith('[')
        ? 'which is a list and not a number. Write a column for each class, or save as Parquet or JSON Lines, which keep lists'
        : 'which is not a number. Correct it, or empty the cell if it is missing';
    throw fileError(this.source, `column ${this.nameAt(index)} is ${show(text)}, ${fault}.`, '', this.lineOf(row));
  }

  private readIds(target: Target, at: number, rows: number): void {
    for (let row = 0; row < rows; row++) {
      if (Number.isSafeInteger(target.values[at + row])) continue;
      const text = decodeCell(this.scanner.bytesAt(row, target.index));
      if (text === undefined)
        throw fileError(
          this.source,
          `column ${this.nameAt(target.index)} ${NOT_UTF8}`,
          NAME_THE_ENCODING,
          this.lineOf(row),
        );
      target.texts ??= new Map();
      target.texts.set(at + row, text);
    }
  }

  private cellsOf(row: number): string[] {
    return Array.from({ length: this.width }, (_, column) => glanceAt(this.scanner.bytesAt(row, column)));
  }

  private lineOf(row: number): number {
    const lines = new Float64Array(row + 1);
    this.scanner.numberLines(this.firstLine, lines);
    return lines[row];
  }

  private nameAt(index: number): string {
    return show(this.dialect.columns[index]);
  }
}

function rowsWithCodes(values: Int32Array | Float64Array, codes: ReadonlySet<number>): number[] {
  const rows: number[] = [];
  for (const code of codes)
    for (let row = values.indexOf(code); row >= 0; row = values.indexOf(code, row + 1)) rows.push(row);
  return rows;
}
