import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fileError } from '../files/io/source.js';
import type { Partition } from '../files/partitions.js';
import { onPath, STANDARD_INPUT, sizeOf } from './paths.js';

export interface ListedFile {
  path: string;
  partition: Partition;
}

/** A folder stands for the files under it, less those that Spark marks as not data with a leading _ or a dot. */
export function expandFolders(paths: readonly string[], partition: Partition = {}): ListedFile[] {
  return paths.flatMap((path) => {
    if (path === STANDARD_INPUT || !onPath(path, () => statSync(path)).isDirectory()) return [{ path, partition }];
    const listed = onPath(path, () => readdirSync(path));
    // In a job that is marked as finished, a part of no bytes is a partition with no rows, and not a failed write.
    const isFinished = listed.includes('_SUCCESS');
    const names = listed.filter((name) => !/^[_.]/.test(name) && !(isFinished && sizeOf(join(path, name)) === 0));
    if (names.length === 0) throw fileError({ name: path }, 'this folder is empty.');
    return expandFolders(
      names.sort().map((name) => join(path, name)),
      partition,
    );
  });
}
