// Standard output and standard error.

import { fstatSync, writeSync } from 'node:fs';
import { AciertoError } from '../errors/error.js';
import { printable } from '../errors/show.js';

/** One write takes less than 2 GiB. */
const MOST_AT_ONCE = 2 ** 30;

/** Node's own stream passes over a short write to a file, and is slow to set up, so it serves only where it must. */
async function writeAll(descriptor: 1 | 2, bytes: Uint8Array): Promise<void> {
  let written = 0;
  try {
    // A Windows console needs its text converted.
    if (!fstatSync(descriptor).isCharacterDevice())
      while (written < bytes.length)
        written += writeSync(descriptor, bytes, written, Math.min(bytes.length - written, MOST_AT_ONCE));
  } catch (error) {
    // A full pipe that does not block has to be waited for.
    if ((error as NodeJS.ErrnoException).code !== 'EAGAIN') throw error;
  }
  if (written === bytes.length) return;
  const stream = descriptor === 1 ? process.stdout : process.stderr;
  await new Promise<void>((resolve, reject) =>
    stream.once('error', reject).write(bytes.subarray(written), (error) => (error ? reject(error) : resolve())),
  );
}

/** Refuses unless all of it was written, or its reader wants no more, as `head` does. */
export async function print(output: string | Uint8Array): Promise<void> {
  await writeAll(1, typeof output === 'string' ? Buffer.from(output) : output).catch(({ code, message }) => {
    if (code === 'EPIPE') return;
    throw new AciertoError('invalid-file', `standard output: it could not be written (${message}).`);
  });
}

/** If this fails, there is nowhere left to say so. */
export const printError = (text: string): Promise<void> => writeAll(2, Buffer.from(text)).catch(() => {});

export const complain = (message: string): Promise<void> => printError(`acierto: ${printable(message)}\n`);
