import { fstatSync } from 'node:fs';
import type { SingleBar } from 'cli-progress';
import { showCount } from '../errors/show.js';
import type { Progress } from '../files/options.js';

/** A quick run shows nothing. */
const PATIENCE_MS = 400;

/** Shows progress on standard error, if that is a terminal. */
export async function withProgressBar<T>(work: (onProgress?: (progress: Progress) => void) => Promise<T>): Promise<T> {
  if (!fstatSync(2).isCharacterDevice() || !process.stderr.isTTY) return work();
  // The package is CommonJS, so once bundled it has only a default export.
  const { SingleBar } = (await import('cli-progress')).default;
  const started = Date.now();
  let bar: SingleBar | undefined;
  try {
    return await work(({ bytes, totalBytes, rows }) => {
      if (Date.now() - started < PATIENCE_MS) return;
      const payload = { rows: showCount(rows), megabytes: showCount(Math.round(bytes / 1e6)) };
      if (!bar) {
        const format = totalBytes ? '{bar} {percentage}%  {rows} rows' : '{megabytes} MB  {rows} rows';
        // Leaving the cursor and line wrapping alone means that Ctrl-C has nothing to put back.
        bar = new SingleBar({
          format,
          clearOnComplete: true,
          linewrap: true,
          barCompleteChar: '█',
          barIncompleteChar: '░',
        });
        bar.start(totalBytes ?? 1, totalBytes ? bytes : 0, payload);
      }
      bar.update(totalBytes ? bytes : 0, payload);
    });
  } finally {
    bar?.stop();
  }
}
