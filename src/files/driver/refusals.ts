// The library's refusals, told where in the files they arose.

import { AciertoError } from '../../errors/error.js';
import { guarded } from '../../errors/guard.js';
import { type FileBatch, inFileTerms } from '../batches.js';
import type { Plan } from '../schema/plan.js';

/** Has a refusal that does not say where it is name what the rows came from. */
export function naming<T>(file: string, work: () => T): T {
  try {
    return guarded(work);
  } catch (error) {
    throw error instanceof AciertoError && !error.location ? error.locatedAt({ file }) : error;
  }
}

/** Runs work on a batch, and puts its refusal in the file's terms. */
export function onBatch<T>(plan: Plan, { locate }: FileBatch, name: string, work: () => T): T {
  return naming(name, () => {
    try {
      return work();
    } catch (error) {
      throw inFileTerms(error, plan, locate);
    }
  });
}
