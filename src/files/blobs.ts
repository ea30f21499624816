// Blobs and streams, as the driver's inputs.

import { AciertoError } from '../errors/error.js';
import { show } from '../errors/show.js';
import { anything, checkOptions, isRecord, type Rules, rule } from '../options/check.js';
import type { Reading } from './driver/file-set.js';
import type { Input, RoleInput } from './driver/inputs.js';
import { piecesOfStream, streamSource } from './io/source.js';
import { FILE_RULES, type FileOptions, type Request, ROLE_NAMES, toRequest } from './options.js';
import { listOf } from './schema/names.js';
import { blobInput, WorkerPool } from './workers.js';

/** A `File` is a `Blob`. A stream gives bytes. */
export type FileSource = Blob | ReadableStream<Uint8Array>;

/** A file for each role, such as two .npy arrays. Options of the same names then choose columns within them. */
export interface SeparateFiles {
  truth: FileSource;
  predicted?: FileSource;
  scores?: FileSource;
  ranked?: FileSource;
  scoreLabels?: FileSource;
  confidence?: FileSource;
  weights?: FileSource;
  clusters?: FileSource;
  folds?: FileSource;
  by?: FileSource;
}

export interface BlobOptions extends FileOptions {
  /** Workers that share the reading of a large `Blob` with the calling thread. */
  workers?: WorkerPool;
}

const RULES = { ...FILE_RULES, workers: rule((value) => value instanceof WorkerPool, 'a WorkerPool') };

export function blobReading(given: FileSource | SeparateFiles, options: BlobOptions, more: Rules = {}): Reading {
  const request = toRequest(options, { ...RULES, ...more });
  const inputs =
    isRecord(given) && 'truth' in given
      ? { byRole: inputsByRole(given as unknown as SeparateFiles, request) }
      : { alike: [inputOf(given as FileSource, request.watch.signal)] };
  return { inputs, request, threads: options.workers?.threads };
}

export function inputOf(given: FileSource, signal: AbortSignal | undefined): Input {
  if (typeof (given as Blob)?.arrayBuffer === 'function' && 'size' in given)
    return blobInput({ blob: given, name: (given as File).name || 'the file' });
  if (typeof (given as ReadableStream)?.getReader !== 'function') {
    throw new AciertoError(
      'invalid-file',
      `The file is ${show(given)}.`,
      'Pass a File, a Blob or a ReadableStream; for paths, use evaluateFiles from acierto/node.',
    );
  }
  const name = 'the stream';
  // Piping lets the signal end a wait for bytes that are not coming.
  const piped = (): ReadableStream<Uint8Array> =>
    (given as ReadableStream).pipeThrough(new TransformStream(), { signal });
  return { name, open: () => streamSource(piecesOfStream(piped()), name) };
}

function inputsByRole(files: SeparateFiles, { roles, watch }: Request): RoleInput[] {
  checkOptions(files, Object.fromEntries(ROLE_NAMES.map((role) => [role, anything])));
  return ROLE_NAMES.filter((role) => role === 'truth' || files[role]).map((role) => ({
    role: role === 'by' ? 'group' : role,
    input: inputOf(files[role] as FileSource, watch.signal),
    named: listOf(roles[role]).join(',') || undefined,
  }));
}
