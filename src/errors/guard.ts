// Failures of the machine, as refusals.

import { AciertoError } from './error.js';
import { option, say } from './wording.js';

/** By name, because a host may have no `WebAssembly`. */
export const isTrap = (error: unknown): boolean => (error as Error | undefined)?.name === 'RuntimeError';

/** A failed allocation or a WebAssembly trap as an `AciertoError` with that `cause`. Any other error stays as it is. */
export function explained(cause: unknown): unknown {
  if (isTrap(cause)) {
    const advice = say`Please report this bug, and set ${option('engine', 'js')} meanwhile.`;
    return new AciertoError('engine-failed', `The engine stopped (${(cause as Error).message}).`, advice, { cause });
  }
  if (!(cause instanceof RangeError && /allocat|memory|invalid .*length|maximum size/i.test(cause.message)))
    return cause;
  const advice = say`Use smaller batches, and evaluate scores with ${option('binned')}.`;
  return new AciertoError('out-of-memory', `Memory ran out (${cause.message}).`, advice, { cause });
}

export function guarded<T>(job: () => T): T {
  try {
    return job();
  } catch (error) {
    throw explained(error);
  }
}
