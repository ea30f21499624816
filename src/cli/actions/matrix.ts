// Starting from a saved confusion matrix.

import { AciertoError } from '../../errors/error.js';
import { option, say } from '../../errors/wording.js';
import { readMatrix } from '../../files/matrix/read.js';
import { FILE_RULES, ROLE_NAMES, toRequest } from '../../files/options.js';
import { THREAD_RULES } from '../../node/evaluate.js';
import { addressOf, pathInput, sizeOf } from '../../node/paths.js';
import { type Counted, conclude } from '../conclude.js';
import { type Flags, optionsOf } from '../flags/options.js';

const NEED_ROWS = [
  ...ROLE_NAMES,
  ...(['id', 'where', 'multilabel', 'labelLists', 'elementwise', 'spans', 'abstain', 'skipBadRows'] as const),
];

/** A larger file is not read a second time just to improve a message. */
const SMALL_FILE = 2 ** 23;

async function countMatrix(path: string, flags: Flags): Promise<Counted> {
  const request = toRequest(optionsOf(flags), { ...FILE_RULES, ...THREAD_RULES });
  const source = pathInput(addressOf(path)).open();
  try {
    return { ...(await readMatrix(source, request)), name: source.name };
  } finally {
    await source.close();
  }
}

export async function runMatrix(paths: string[], path: string, flags: Flags): Promise<number> {
  const other = NEED_ROWS.find((name) => flags[name] !== undefined);
  if (other || paths.length > 0)
    throw new AciertoError(
      'invalid-option',
      say`${option('matrix')} has only counts, so it does not go with ${other ? option(other) : 'a data file'}.`,
      'Leave out one of the two.',
    );
  return conclude(await countMatrix(path, flags), flags);
}

/** The refusal of a data file, with one more way out if the file can be read as a saved matrix. */
export async function offeringMatrix(error: unknown, paths: string[], flags: Flags): Promise<unknown> {
  const isOneSmallFile = paths.length === 1 && (sizeOf(paths[0]) ?? Infinity) < SMALL_FILE;
  if (!(error instanceof AciertoError && isOneSmallFile) || NEED_ROWS.some((name) => flags[name])) return error;
  try {
    await countMatrix(paths[0], flags);
  } catch {
    return error;
  }
  const { code, reason, advice, place, location, value } = error;
  const offer = say`It looks like a saved confusion matrix: if so, pass it with ${option('matrix')}.`;
  return new AciertoError(code, reason, say`${offer} ${advice}`, { place, location, value });
}
