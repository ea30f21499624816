import { Codebook } from '../dataset/codebook.js';
import type { NamedColumn } from '../dataset/column.js';
import { IGNORED } from '../dataset/labels.js';
import { asNumbers } from '../dataset/numbers.js';
import { AciertoError } from '../errors/error.js';
import { option, say } from '../errors/wording.js';
import type { Label } from '../label.js';
import type { Options } from '../options/types.js';
import { Tally } from './tally.js';

/** A confusion matrix as a tally. `counts` has a row for each truth, in the order of `options.labels`, which must be there. */
export function tallyOfMatrix(counts: NamedColumn, options: Options): Tally {
  const labels = options.labels as readonly Label[];
  const { argument, rows, width, values } = asNumbers(counts, 'invalid-weight');
  if (rows !== width || rows !== labels.length) {
    const classes = rows === width ? say`, but ${option('labels')} has ${labels.length}` : '';
    throw new AciertoError(
      'invalid-column',
      say`The matrix has ${rows} rows and ${width} columns${classes}.`,
      'It needs a row and a column for each class, and none for totals.',
    );
  }
  const bad = values.findIndex((count) => !(count >= 0 && count < Infinity));
  if (bad >= 0) {
    const culprit = { place: { argument, row: Math.floor(bad / width), column: bad % width }, value: values[bad] };
    throw new AciertoError('invalid-weight', 'but a count is finite and 0 or more.', 'Correct it.', culprit);
  }
  const codebook = new Codebook(options);
  codebook.adopt({ kind: 'labels', width: 0, predicted: true, weighted: false, groups: [] });
  const tally = new Tally(codebook);
  for (const [at, count] of values.entries()) {
    const truth = Math.floor(at / width);
    if (count === 0) continue;
    if (codebook.labels.idOfTruth(labels[truth]) === IGNORED) tally.skipped.add(0, 0, 0, count, count, count);
    else tally.cells.add(truth, at % width, 0, count, count, count);
  }
  return tally;
}
