import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { Codebook } from '../dataset/codebook.js';
import { naming } from '../files/reading.js';
import { checkSameOptions } from '../options/kept.js';
import type { Options } from '../options/types.js';
import { decodeState } from '../tally/state/container.js';
import { Tally } from '../tally/tally.js';
import { onPath } from './paths.js';

/** `readFileSync` stops at 2 GiB, and a state of exact scores may be larger. */
function readWholeFile(path: string): Uint8Array {
  const descriptor = openSync(path, 'r');
  try {
    const bytes = new Uint8Array(fstatSync(descriptor).size);
    for (let filled = 0, read = 1; read > 0 && filled < bytes.length; filled += read) {
      read = readSync(descriptor, bytes, filled, Math.min(bytes.length - filled, 2 ** 30), filled);
    }
    return bytes;
  } finally {
    closeSync(descriptor);
  }
}

/** Saved states as one tally. `overrides` are options that do not bear on what was counted. */
export function mergeStates(paths: readonly string[], overrides: Pick<Options, 'engine' | 'intervals'>): Tally {
  let merged: Tally | undefined;
  for (const path of paths) {
    const bytes = onPath(path, () => readWholeFile(path));
    merged = naming(path, () => {
      const { options, state } = decodeState(bytes);
      // A shard with no rows had no truth to match its score columns with, so its `labels` do not count.
      const ownLabels = state.task && merged?.codebook.task ? options.labels : merged?.codebook.options.labels;
      if (merged) checkSameOptions(merged.codebook.options, { ...options, labels: ownLabels });
      const tally =
        merged && (merged.codebook.task || !state.task)
          ? merged
          : new Tally(new Codebook({ ...options, ...overrides }));
      tally.absorb(state);
      return tally;
    });
  }
  return merged as Tally;
}
