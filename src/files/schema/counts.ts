// Telling a table of counts from a table of samples.

import type { Column } from '../../dataset/column.js';
import { isNested, valueAt } from '../../dataset/column.js';
import { AciertoError } from '../../errors/error.js';
import { show } from '../../errors/show.js';
import type { Wording } from '../../errors/wording.js';
import { option, say } from '../../errors/wording.js';
import { foldName } from '../values/spelling.js';

const COUNT = /^(counts?|cnt|count(star)?\(.*\)|(n|num)(rows|samples|obs)|rowcount)$/;
/** What R calls a count, and a sales table a feature. */
const FREQUENCY = /^freq(uency)?$/;
/** What dplyr, Polars and pandas call a count. Beside other columns these may as well be features. */
const PERHAPS_COUNT = /^(n|num|len|size|total|0)$/;
/** A count often comes with its share. */
const SHARE = /^(pct|percent(age)?|prop(ortion)?|share|%)$/;

/** The one among a file's unused columns that may say how many samples a row stands for. */
export function countColumn(unused: readonly string[]): string | undefined {
  const others = unused.filter((name) => !SHARE.test(foldName(name)));
  const names = [COUNT, FREQUENCY, ...(others.length === 1 ? [PERHAPS_COUNT] : [])];
  return others.find((name) => names.some((pattern) => pattern.test(foldName(name))));
}

export const countAdvice = (column: string): Wording =>
  say`If ${show(column)} counts the samples of each row, set ${option('weights', column)} and ${option('frequencyWeights')}; if each row is one sample, set ${option('weights', 'none')}.`;

/** So many rows with no repeat are a table of counts, whatever follows. */
const ENOUGH_ROWS = 10_000;

/** Watches one table's rows until one repeats another, which rows of samples soon do and rows of counts never. */
export class RepeatWatch {
  private distinct: Set<string> | undefined = new Set();
  private readonly scores = new Set<unknown>();

  constructor(
    private readonly file: string,
    private readonly column: string,
  ) {}

  /** `scores` is the one of `fields` that holds scores, if any does. */
  see(fields: readonly Column[], scores?: Column): void {
    if (fields.some(isNested)) this.distinct = undefined;
    for (let row = 0; this.distinct && row < fields[0].rows; row++) {
      const key = fields.map((field) => String(valueAt(field, row))).join('\0');
      if (scores) this.scores.add(valueAt(scores, row));
      if (this.distinct.has(key)) this.distinct = undefined;
      else if (this.distinct.add(key).size === ENOUGH_ROWS) this.finish();
    }
  }

  /** For when the whole table has been seen. */
  finish(): void {
    const rows = this.distinct?.size ?? 0;
    this.distinct = undefined;
    // Unrounded scores never repeat either. In a table of counts, most scores come once for each class.
    if (rows < 2 || (!COUNT.test(foldName(this.column)) && this.scores.size > 0.75 * rows)) return;
    throw new AciertoError(
      'ambiguous-file',
      `this looks like a table of counts: it has a column ${show(this.column)}, and no row repeats another.`,
      countAdvice(this.column),
      { location: { file: this.file } },
    );
  }
}
