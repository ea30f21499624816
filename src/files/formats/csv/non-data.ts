// Rows of the right width that are no data: empty ones, the header again, and totals.

import { foldName } from '../../values/spelling.js';
import type { Dialect } from './dialect.js';
import { isAllValues } from './header.js';
import { nameOf } from './text.js';

export const TOTALS = /^((grand|sub)[ -]?)?(totals?|totale[sn]?|sum|summe|suma|gesamt|mean|average|count|all)\s*:?$/i;

const folded = (cells: readonly string[]): string[] => cells.map((cell, at) => foldName(nameOf(cell.trim(), at)));

export class NonData {
  private readonly header: string[];
  private readonly names: Set<string>;

  constructor(private readonly dialect: Dialect) {
    this.header = folded(dialect.header);
    this.names = new Set(this.header);
  }

  /** Only a row whose labels are all such is looked at whole. */
  isSuspect(text: string): boolean {
    return text.trim() === '' || this.names.has(folded([text])[0]);
  }

  kindOf(cells: readonly string[]): 'empty' | 'header' | 'moved header' | undefined {
    if (!cells.some(Boolean)) return 'empty';
    if (cells.length !== this.header.length) return undefined;
    const names = folded(cells);
    if (names.every((name, column) => name === this.header[column])) return 'header';
    const isShuffled = new Set(names).size === this.names.size && names.every((name) => this.names.has(name));
    return isShuffled ? 'moved header' : undefined;
  }

  /** Whether the header is that of a lone column of words, so that a row which repeats it may be a label. */
  get mayBeLabel(): boolean {
    const { width, sample } = this.dialect;
    const cells = sample.map(([cell]) => cell).filter((cell) => !this.isSuspect(cell));
    return width === 1 && !(cells.length > 0 && isAllValues(cells));
  }

  /** Whether a column that is not among these is filled in every row at the top, as an id is. */
  hasFilledColumnBeside(columns: readonly number[]): boolean {
    const { sample, columns: all } = this.dialect;
    return all.some((_, column) => !columns.includes(column) && sample.every((row) => row[column]));
  }
}
