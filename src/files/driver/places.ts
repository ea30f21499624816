// Where a batch's rows lie, as plain data that can leave the thread that read them.

import type { FileLocation } from '../../errors/error.js';
import type { FileBatch } from '../batches.js';

export interface Places {
  file: string;
  unit: 'line' | 'row' | 'record';
  /** The first row's number if the rest follow on, and otherwise each row's. */
  numbers: number | Float64Array;
}

/** Of a batch that has rows, all from one file. */
export function placesOf({ rows, locate }: FileBatch): Places {
  const first = locate(0, 0);
  const unit = first.line ? 'line' : first.row ? 'row' : 'record';
  const numberOf = (row: number): number => locate(row, 0)[unit] as number;
  const followOn = numberOf(rows - 1) - numberOf(0) === rows - 1;
  const numbers = followOn ? numberOf(0) : new Float64Array(rows).map((_, row) => numberOf(row));
  return { file: first.file, unit, numbers };
}

export const locatorOf =
  ({ file, unit, numbers }: Places) =>
  (row: number): FileLocation => ({ file, [unit]: typeof numbers === 'number' ? numbers + row : numbers[row] });

/** A span that does not know its first line counts from 1. Its true lines come out once those before it are read. */
export const shiftedBy = (lines: number, location: FileLocation): FileLocation =>
  location.line === undefined ? location : { ...location, line: location.line + lines };
