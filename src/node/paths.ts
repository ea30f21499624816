// Paths as sources of bytes.

import { closeSync, createReadStream, existsSync, fstatSync, openSync, readSync, statSync } from 'node:fs';
import { fileError, type Source, streamSource } from '../files/io/source.js';

export const STANDARD_INPUT = '-';

const CAUSES: Record<string, string | undefined> = {
  ENOENT: 'there is no such file or folder. Check the path.',
  ENOTDIR: 'there is no such folder. Check the path.',
  EACCES: 'permission is denied. Check who owns it.',
  EISDIR: 'this is a folder. Name a file.',
};

/** Runs a file system call, and has its failure name the path. */
export function onPath<T>(path: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    throw code?.startsWith('E') ? fileError({ name: path }, CAUSES[code] ?? `${message}.`) : error;
  }
}

/** Reads are synchronous, which is faster, and let the event loop turn after this many bytes. */
const TURN = 2 ** 28;

export function openPath(path: string): Source {
  if (path === STANDARD_INPUT) return streamSource(process.stdin[Symbol.asyncIterator](), 'standard input');
  const descriptor = onPath(path, () => openSync(path, 'r'));
  const stats = fstatSync(descriptor);
  if (stats.isDirectory()) {
    closeSync(descriptor);
    throw fileError({ name: path }, CAUSES.EISDIR as string);
  }
  if (!stats.isFile()) return streamSource(createReadStream('', { fd: descriptor })[Symbol.asyncIterator](), path);
  let sinceTurn = 0;
  const source = {
    name: path,
    size: stats.size,
    progress: 0,
    read(target: Uint8Array, position: number): number | Promise<number> {
      let filled = 0;
      for (let read = 1; read > 0 && filled < target.length; filled += read) {
        read = onPath(path, () =>
          readSync(descriptor, target, filled, Math.min(target.length - filled, 2 ** 30), position + filled),
        );
      }
      source.progress = position + filled;
      sinceTurn += filled;
      if (sinceTurn < TURN) return filled;
      sinceTurn = 0;
      return new Promise((resolve) => setImmediate(resolve, filled));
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
