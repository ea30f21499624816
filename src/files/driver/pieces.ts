// Files cut into pieces that any thread can read.

import type { Span } from '../table.js';
import type { Tables } from './tables.js';

/** A file, or a span of one. Pieces depend on the files alone, and never on the number of threads. */
export interface Piece {
  file: number;
  span?: Span;
  /** Its share of the stored bytes. */
  bytes: number;
}

/** A smaller file is one piece, and is not opened until then. Parquet may pack millions of rows into less. */
const WORTH_CUTTING = 2 ** 22;
const FEW_FILES = 8;
/** A file with a smaller share of all the bytes does not hold up the other threads. */
const SMALL_SHARE = 1 / 64;

/** A piece holds at most this many spans of a typed file, and at most this share of those that are left. */
const MOST_SPANS = 8;
const SHARE_OF_REST = 1 / 16;

/** Each piece costs a tally and a message, so row groups go several at a time, and singly toward the end. */
function bundled(spans: readonly Span[]): Span[] {
  const bundles: Span[] = [];
  for (let first = 0, last = 0; first < spans.length; first = ++last) {
    const most = Math.min(MOST_SPANS, Math.floor((spans.length - first) * SHARE_OF_REST));
    const joins = (next: Span): boolean => next.firstLine !== undefined && next.start === spans[last].end;
    while (last + 1 < first + most && joins(spans[last + 1])) last++;
    bundles.push({ ...spans[first], end: spans[last].end });
  }
  return bundles;
}

/** Spans of text are in bytes, and those of typed files in row groups or batches. */
function share({ start, end }: Span, spans: readonly Span[], size: number): number {
  const { end: final } = spans[spans.length - 1];
  const last = final === Infinity ? size : final;
  return (size * (Math.min(end, last) - start)) / (last - spans[0].start);
}

/** `spanCount` is how many spans the files were found to have. Files stay whole where a sequence may run over many rows. */
export async function listPieces(tables: Tables, keepsWhole: boolean): Promise<{ pieces: Piece[]; spanCount: number }> {
  const sizes = tables.inputs.map(({ size }) => size);
  const total = sizes.reduce((sum: number, size = 0) => sum + size, 0);
  const { format } = (await tables.open(0)).table;
  const least = format === 'parquet' && sizes.length <= FEW_FILES ? 0 : Math.max(WORTH_CUTTING, total * SMALL_SHARE);
  // Opening the next file closes this one, which a stream would not survive.
  const mayCut = !keepsWhole && !sizes.includes(undefined);
  const pieces: Piece[] = [];
  let spanCount = 0;
  for (const [file, size = 0] of sizes.entries()) {
    const spans = (mayCut && size >= least && (await tables.open(file)).table.spans?.()) || [];
    if (spans.length < 2) pieces.push({ file, bytes: size });
    else for (const span of bundled(spans)) pieces.push({ file, span, bytes: share(span, spans, size) });
    spanCount += spans.length;
  }
  return { pieces, spanCount };
}
