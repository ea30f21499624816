// Paths as sources of bytes.

import { closeSync, createReadStream, existsSync, openSync, readSync, type Stats, statSync } from 'node:fs';
import type { Input } from '../files/driver/inputs.js';
import { fileError, type Source, streamSource } from '../files/io/source.js';
import type { Partition } from '../files/partitions.js';

export const STANDARD_INPUT = '-';

const CAUSES: Record<string, string | undefined> = {
  ENOENT: 'there is no such file or folder. Check the path.',
  ENOTDIR: 'there is no such folder. Check the path.',
  EACCES: 'permission is denied. Check who owns it.',
  EISDIR: 'this is a folder. Name a file.',
};

/** A file system call's failure, as a refusal that names the path. Any other error stays as it is. */
export function pathError(path: string, error: unknown): unknown {
  const { code, message } = error as NodeJS.ErrnoException;
  return code?.startsWith('E') ? fileError({ name: path }, CAUSES[code] ?? `${message}.`) : error;
}

export function onPath<T>(path: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw pathError(path, error);
  }
}

/** Reads are synchronous, which is faster, and let the event loop turn after this many bytes. */
const TURN = 2 ** 28;

/** A path, and what it held when it was listed. Plain data. */
export interface PathAddress {
  path: string;
  partition?: Partition;
  /** Absent for standard input or a pipe. */
  listed?: { size: number; version: string };
}

/** Differs once the file has been written to, or another has taken its name. */
const versionOf = ({ dev, ino, size, mtimeMs, ctimeMs }: Stats): string => [dev, ino, size, mtimeMs, ctimeMs].join();

const changed = (path: string): Error =>
  fileError({ name: path }, 'it changed while it was being read.', 'Wait until it is written, or evaluate a copy.');

export function addressOf(path: string, partition?: Partition): PathAddress {
  const stats = path === STANDARD_INPUT ? undefined : onPath(path, () => statSync(path));
  if (stats?.isDirectory()) throw fileError({ name: path }, CAUSES.EISDIR as string);
  return { path, partition, listed: stats?.isFile() ? { size: stats.size, version: versionOf(stats) } : undefined };
}

export function pathInput(address: PathAddress): Input {
  const { path, partition, listed } = address;
  const name = path === STANDARD_INPUT ? 'standard input' : path;
  return {
    name,
    size: listed?.size,
    partition,
    address,
    open: () => Object.assign(listed ? fileSource(path, listed.size) : pipeSource(path, name), { inflate }),
    checkUnchanged() {
      const stats = listed && onPath(path, () => statSync(path, { throwIfNoEntry: false }));
      if (listed?.version !== (stats && versionOf(stats))) throw changed(path);
    },
  };
}

async function* inflate(pieces: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  yield* (await import('./inflate.js')).inflate(pieces);
}

function pipeSource(path: string, name: string): Source {
  const stream =
    path === STANDARD_INPUT ? process.stdin : createReadStream('', { fd: onPath(path, () => openSync(path, 'r')) });
  return streamSource(stream[Symbol.asyncIterator](), name);
}

function fileSource(path: string, size: number): Source {
  const descriptor = onPath(path, () => openSync(path, 'r'));
  let sinceTurn = 0;
  const source = {
    name: path,
    size,
    progress: 0,
    read(target: Uint8Array, position: number): number | Promise<number> {
      const length = Math.max(0, Math.min(target.length, size - position));
      for (let filled = 0; filled < length; ) {
        const most = Math.min(length - filled, 2 ** 30);
        const read = onPath(path, () => readSync(descriptor, target, filled, most, position + filled));
        if (read === 0) throw changed(path);
        filled += read;
      }
      source.progress = position + length;
      sinceTurn += length;
      if (sinceTurn < TURN) return length;
      sinceTurn = 0;
      return new Promise((resolve) => setImmediate(resolve, length));
    },
    close: () => closeSync(descriptor),
  };
  return source;
}

/** Undefined for standard input or a pipe. */
export function sizeOf(path: string): number | undefined {
  const stats = path === STANDARD_INPUT ? undefined : onPath(path, () => statSync(path));
  return stats?.isFile() ? stats.size : undefined;
}

/** `FILE` or `FILE:COLUMNS`. Either part may hold a colon. */
export function splitPath(text: string): { path: string; columns?: string } {
  if (text === STANDARD_INPUT || existsSync(text)) return { path: text };
  for (let colon = text.lastIndexOf(':'); colon > 0; colon = text.lastIndexOf(':', colon - 1)) {
    const path = text.slice(0, colon);
    if (path === STANDARD_INPUT || existsSync(path)) return { path, columns: text.slice(colon + 1) };
  }
  throw fileError(
    { name: text },
    'there is no such file.',
    'With no data file, each role is FILE or FILE:COLUMN; to name columns, give the data file first.',
  );
}
