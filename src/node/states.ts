import { closeSync, createReadStream, openSync, readSync } from 'node:fs';
import { Codebook } from '../dataset/codebook.js';
import { naming } from '../files/driver/refusals.js';
import { checkSameOptions } from '../options/kept.js';
import type { Options } from '../options/types.js';
import { decodeState } from '../tally/state/container.js';
import { inLabelOrder } from '../tally/state/reorder.js';
import { Tally } from '../tally/tally.js';
import { checkDistinct } from './folders.js';
import { onPath, pathError, STANDARD_INPUT, sizeOf } from './paths.js';

/** `readFileSync` stops at 2 GiB, and a state of exact scores may be larger. */
function readWholeFile(path: string, size: number): Uint8Array {
  const descriptor = openSync(path, 'r');
  try {
    const bytes = new Uint8Array(size);
    for (let filled = 0, read = 1; read > 0 && filled < size; filled += read) {
      read = readSync(descriptor, bytes, filled, Math.min(size - filled, 2 ** 30), filled);
    }
    return bytes;
  } finally {
    closeSync(descriptor);
  }
}

async function readWhole(path: string): Promise<Uint8Array> {
  const size = sizeOf(path);
  if (size !== undefined) return onPath(path, () => readWholeFile(path, size));
  const pipe = path === STANDARD_INPUT ? process.stdin : createReadStream(path);
  const pieces = await pipe.toArray().catch((error) => Promise.reject(pathError(path, error)));
  return Buffer.concat(pieces);
}

/** Saved states as one tally. `overrides` are options that do not bear on what was counted. */
export async function mergeStates(
  paths: readonly string[],
  overrides: Pick<Options, 'engine' | 'intervals'>,
): Promise<Tally> {
  checkDistinct(paths);
  let merged: Tally | undefined;
  for (const path of paths) {
    const bytes = await readWhole(path);
    merged = naming(path === STANDARD_INPUT ? 'standard input' : path, () => {
      const ours = merged?.codebook.options;
      const { options, state } = inLabelOrder(decodeState(bytes), ours?.labels);
      // A shard with no rows had no truth to match its score columns with, so its `labels` do not count.
      if (ours)
        checkSameOptions(ours, state.task && merged?.codebook.task ? options : { ...options, labels: ours.labels });
      const tally =
        merged && (merged.codebook.task || !state.task)
          ? merged
          : new Tally(new Codebook({ ...options, ...overrides }));
      if (merged && tally !== merged) tally.provenance = merged.provenance;
      tally.absorb(state);
      return tally;
    });
  }
  return merged as Tally;
}
