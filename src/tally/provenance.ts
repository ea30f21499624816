// What reading the rows found that their counts do not show. It merges and is saved with them.

import type { FileLocation } from '../errors/error.js';

/** Rows of a file that could not be read, and were passed over on request. */
export interface BadRows {
  count: number;
  /** The first few. */
  locations: FileLocation[];
}

export const LISTED_BAD_ROWS = 5;

export interface Provenance {
  badRows?: BadRows;
  /** A score column that was picked by its name alone. */
  guessedScore?: string;
  /** Some rows were skipped for their prediction alone. */
  lacksAnswers?: true;
}

export function mergeBadRows(a: BadRows | undefined, b: BadRows | undefined): BadRows | undefined {
  if (!a || !b) return a ?? b;
  return { count: a.count + b.count, locations: [...a.locations, ...b.locations].slice(0, LISTED_BAD_ROWS) };
}

export const mergeProvenance = (a: Provenance, b: Provenance): Provenance => ({
  badRows: mergeBadRows(a.badRows, b.badRows),
  guessedScore: a.guessedScore ?? b.guessedScore,
  lacksAnswers: a.lacksAnswers ?? b.lacksAnswers,
});
