import { AciertoError } from '../../errors/error.js';
import { option, say } from '../../errors/wording.js';
import { isMissing } from '../../label.js';
import type { Column } from '../column.js';
import { startOfRow, valueAt } from '../column.js';

/**
 * Refuses as `multilabel` what are plainly sequences, which as sets would score far too well: truth and predictions are
 * as long in every row, and both repeat a label within one.
 */
export function checkNotSequences(truth: Column, predicted: Column | undefined): void {
  const [ours, theirs] = [truth.lists?.offsets, predicted?.lists?.offsets];
  if (!ours || !theirs || !ours.every((offset, row) => offset === theirs[row])) return;
  if (!repeatsInARow(truth) || !repeatsInARow(predicted as Column)) return;
  throw new AciertoError(
    'invalid-column',
    say`The lists are sequences and not the sets of ${option('multilabel')}: they repeat labels, and pair up element by element.`,
    say`To count each element, set ${option('elementwise')}; for whole entities of tags such as B-PER, ${option('spans', 'bio')}. If they are sets, remove the repeats.`,
  );
}

function repeatsInARow(column: Column): boolean {
  const lastRowOf = new Map<unknown, number>();
  for (let row = 0, at = 0; row < column.rows; row++) {
    for (const end = startOfRow(column, row + 1); at < end; at++) {
      const label = valueAt(column, at);
      if (lastRowOf.get(label) === row && !isMissing(label)) return true;
      lastRowOf.set(label, row);
    }
  }
  return false;
}
