// The first records of a file, from which its columns are listed.

import { fileError, readBytes, type Source } from '../../io/source.js';
import { lenientText } from '../../io/utf8.js';
import { MAX_LINE } from '../../table.js';
import { locator } from './chunks.js';
import { recordFault } from './faults.js';
import { parseRecords } from './parsed.js';
import { Cursor } from './windows.js';

const SAMPLE_RECORDS = 200;
/** Long records are fewer. */
const SAMPLE_BYTES = 2 ** 20;
const SAMPLE_WINDOW = 2 ** 16;
/** This much of a stream is held in memory, at most, before its rows are read. */
const HELD_BYTES = 2 * MAX_LINE;

export type Sample = readonly unknown[];

/** A view that leaves a stream at its start. It ends early, since what it has read is held. */
export function rewindable(source: Source): Source {
  if (source.size !== undefined) return source;
  let [held, isAll] = [new Uint8Array(0), false];
  return {
    name: source.name,
    progress: 0,
    async read(target, position) {
      const end = position + target.length;
      if (end > held.length && !isAll) {
        const length = Math.min(HELD_BYTES, Math.max(end, 2 * held.length));
        held = await readBytes(source, 0, length);
        isAll = held.length < length || length === HELD_BYTES;
      }
      const part = held.subarray(position, end);
      target.set(part);
      return part.length;
    },
    close() {},
  };
}

export async function sampleOf(
  source: Source,
  window: Uint8Array,
  format: 'jsonl' | 'json',
  skipsBadRows: boolean,
): Promise<Sample> {
  const isArray = format === 'json';
  if (isArray && /^\s*\[\s*\]/.test(lenientText(await readBytes(source, 0, SAMPLE_WINDOW))))
    throw fileError(source, 'the array is empty, so there are no rows.');
  const cursor = new Cursor(rewindable(source), window, SAMPLE_WINDOW, 0, 1);
  const sample: unknown[] = [];
  const read = (from: number, to: number) =>
    parseRecords(window, from, to, isArray ? 'values' : 'lines', SAMPLE_RECORDS - sample.length);
  for await (const { records, unread, placeOfRow } of isArray ? cursor.items(read) : cursor.lines(read, Infinity)) {
    const [bad] = unread;
    if (bad && !skipsBadRows) throw recordFault(bad[1], locator(source.name, 'line', cursor.place, placeOfRow)(bad[0]));
    sample.push(...records.filter((record) => record !== undefined));
    if (sample.length === SAMPLE_RECORDS || (sample.length > 0 && cursor.position >= SAMPLE_BYTES)) break;
  }
  if (sample.length > 0) return sample;
  throw fileError(source, 'no line holds a JSON object, so there are no rows.', 'Write one whole object on each line.');
}
