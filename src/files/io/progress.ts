import type { Request } from '../options.js';

/** Told of each batch's rows, and of the stored bytes read so far. It throws to stop the reading. */
export type Tick = (rows: number, bytes: number) => void;

export function ticker({ onProgress, signal }: Request['watch'], totalBytes: number | undefined): Tick {
  let [rows, bytes] = [0, 0];
  signal?.throwIfAborted();
  return (more, read) => {
    rows += more;
    bytes = Math.min(Math.max(bytes, read), totalBytes ?? Infinity);
    onProgress?.({ bytes, totalBytes, rows });
    signal?.throwIfAborted();
  };
}
