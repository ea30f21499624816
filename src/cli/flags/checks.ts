// Flags that do not go together, refused before any file is read.

import { AciertoError } from '../../errors/error.js';
import { checkOptions, wholeNumber } from '../../options/check.js';
import { subjectOf } from './bounds.js';
import { type Flags, gatesOf } from './options.js';

function refuse(reason: string, advice: string): never {
  throw new AciertoError('invalid-option', reason, advice);
}

export function checkFlags(flags: Flags, command: string | undefined): void {
  const { requireEach, minRows, baseline, threshold } = flags;
  checkOptions({ minRows }, { minRows: wholeNumber(1, Number.MAX_SAFE_INTEGER) });
  // Slices have a --min-rows of their own.
  if (minRows !== undefined && !requireEach && command !== 'slices')
    refuse('--min-rows spares small groups from --require-each.', "Add a gate, such as --require-each 'f1>=0.8'.");
  const change = gatesOf(flags).find(({ isChange }) => isChange);
  if (change && baseline === undefined)
    refuse(
      `${subjectOf(change)} is a change from a baseline.`,
      'Name that model, as in acierto compare --baseline old.',
    );
  const tested = requireEach?.find(({ isChange, end }) => isChange && end);
  if (tested)
    refuse(
      `A change is tested on all rows, so a group has no ${subjectOf(tested)}.`,
      `Give it to --require, or give change.${tested.name} to --require-each.`,
    );
  if (threshold instanceof Map && command !== 'compare')
    refuse('A threshold for each model is for acierto compare.', 'For one model, give a number.');
}
