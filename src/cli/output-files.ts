// The files that --html and --save-state write.

import fs from 'node:fs';
import { dirname, resolve } from 'node:path';
import { promisify } from 'node:util';
import { AciertoError } from '../errors/error.js';
import { option, say } from '../errors/wording.js';
import { onPath, pathError } from '../node/paths.js';
import type { Flags } from './flags/options.js';
import { print } from './streams.js';

export const STANDARD_OUTPUT = '-';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
const PIECE = 2 ** 26;

const statsOf = (path: string): fs.Stats | undefined =>
  onPath(path, () => fs.statSync(path, { throwIfNoEntry: false }));

/** Where a chain of links ends, though there may be no file there yet. */
function targetOf(path: string): string {
  const isLink = fs.lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink();
  return isLink ? targetOf(resolve(fs.realpathSync(dirname(path)), fs.readlinkSync(path))) : path;
}

/** In pieces and off this thread, so that a signal is heard meanwhile. */
async function fill(descriptor: number, bytes: Uint8Array): Promise<void> {
  for (let at = 0; at < bytes.length; at += PIECE)
    await promisify(fs.writeFile)(descriptor, bytes.subarray(at, at + PIECE));
}

async function writeDevice(path: string, bytes: Uint8Array): Promise<void> {
  const descriptor = fs.openSync(path, 'w');
  await fill(descriptor, bytes).finally(() => fs.closeSync(descriptor));
}

/** A reader sees the old file or the whole new one, and a failure or a signal leaves nothing else behind. */
async function replaceFile(path: string, bytes: Uint8Array, mode: number | undefined): Promise<void> {
  const target = targetOf(path);
  const temporary = `${target}.${process.pid}.tmp`;
  const cleanUp = (): void => {
    fs.rmSync(temporary, { force: true });
    for (const signal of SIGNALS) process.off(signal, stop);
  };
  const stop = (signal: NodeJS.Signals): void => {
    cleanUp();
    process.kill(process.pid, signal);
  };
  for (const signal of SIGNALS) process.on(signal, stop);
  try {
    const descriptor = fs.openSync(temporary, 'wx', mode);
    await fill(descriptor, bytes)
      .then(() => promisify(fs.fsync)(descriptor))
      .finally(() => fs.closeSync(descriptor));
    fs.renameSync(temporary, target);
  } finally {
    cleanUp();
  }
}

/** As /dev/stdout is, even where that leads to a file which must not be replaced. */
function isStandardOutput({ dev, ino }: fs.Stats): boolean {
  const own = fs.fstatSync(1);
  return ino !== 0 && own.dev === dev && own.ino === ino;
}

export async function writeOutput(path: string, bytes: Uint8Array): Promise<void> {
  const stats = statsOf(path);
  if (path === STANDARD_OUTPUT || (stats && isStandardOutput(stats))) return print(bytes);
  try {
    await (stats?.isFile() === false ? writeDevice(path, bytes) : replaceFile(path, bytes, stats?.mode));
  } catch (error) {
    throw pathError(path, error);
  }
}

/** In `acierto --html a.csv b.csv` the flag takes a data file for its own. Only an earlier output of the same kind is replaced. */
export function checkOutputs({ html, saveState, quiet }: Flags): void {
  if ([html, saveState].filter((path) => path === STANDARD_OUTPUT).length > (quiet ? 1 : 0))
    throw new AciertoError(
      'invalid-option',
      'Standard output can take one of the report, the page and the state.',
      say`Send only one there, and add ${option('quiet')} to leave out the report.`,
    );
  const outputs = [
    ['html', html, /^\s*</],
    ['saveState', saveState, /^acierto\0/],
  ] as const;
  for (const [name, path, opening] of outputs) {
    const stats = path === undefined || path === STANDARD_OUTPUT ? undefined : statsOf(path);
    if (path === undefined || !stats?.isFile() || stats.size === 0 || /\.(html?|state)$/i.test(targetOf(path)))
      continue;
    const [descriptor, head] = [onPath(path, () => fs.openSync(path, 'r')), Buffer.alloc(16)];
    fs.readSync(descriptor, head);
    fs.closeSync(descriptor);
    if (!opening.test(head.toString('latin1')))
      throw new AciertoError(
        'invalid-option',
        say`${option(name)} would overwrite ${path}, which holds something else.`,
        'Name another file.',
      );
  }
}
