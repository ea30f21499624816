// Scores that name their classes are matched to those of the first rows. If later rows bring more, all are listed first.

import { AciertoError } from '../errors/error.js';
import { keyOf, type Label } from '../label.js';
import type { Reading } from './driver/file-set.js';
import { listInputs } from './driver/inputs.js';
import type { readBatches } from './driver/read.js';
import { classesMet, LateClassError } from './schema/met-classes.js';

/** Runs `read`, and where it meets a class too late, runs it again with all of them known. A stream is read only once. */
export async function withEveryClass<T>(
  reading: Reading,
  read: (reading: Reading) => Promise<T>,
  visit: typeof readBatches,
): Promise<T> {
  try {
    return await read(reading);
  } catch (error) {
    if (!(error instanceof LateClassError) || listInputs(reading.inputs).some(({ size }) => size === undefined))
      throw error;
    const classes = new Map<unknown, Label>();
    await visit(reading, (plan) => {
      plan.isMatched = true;
      return ({ fields }) => {
        for (const label of classesMet(plan, fields)) classes.set(keyOf(label), label);
      };
    });
    return read({ ...reading, request: { ...reading.request, classes: [...classes.values()] } }).catch((again) => {
      // If the columns cannot be matched to all the classes, the first refusal has the line to look at.
      throw again instanceof AciertoError && again.code === 'ambiguous-file' ? error : again;
    });
  }
}
