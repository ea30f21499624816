import type { FileLocation } from '../../../errors/error.js';
import { showLocation } from '../../../errors/error.js';
import { printable, show } from '../../../errors/show.js';
import { isRecord } from '../../../options/check.js';
import { fileError, readBytes, type Source, seekable } from '../../io/source.js';
import type { Chunk, Table, Wanted } from '../../table.js';
import { checkText, columnsOf, decode, type JsonRecord, parseLoosely, pathsIn } from './records.js';

/** A little under the longest string that engines hold. */
const MAX_ARRAY_BYTES = 500_000_000;

export async function openJsonArray(given: Source): Promise<Table> {
  const source = await seekable(given);
  if (source.size > MAX_ARRAY_BYTES)
    throw fileError(
      source,
      'a JSON array is read whole, and may be at most 500 MB.',
      'Write it as JSON Lines, which has no limit.',
    );
  const { text, isClean } = decode(await readBytes(source, 0, source.size));
  let records: JsonRecord[];
  try {
    records = parseLoosely(text) as JsonRecord[];
  } catch (error) {
    const { message } = error as Error;
    const offset = Number(/position (\d+)/.exec(message)?.[1] ?? Number.NaN);
    const line = offset >= 0 ? text.slice(0, offset).split('\n').length : undefined;
    throw fileError(source, `this is not valid JSON (${printable(message)}).`, 'Mend it, or write it again.', line);
  }
  const locate = (row: number): FileLocation => ({ file: source.name, record: row + 1 });
  // A list of bare values is one column.
  if (!records.some(isRecord)) records = records.map((value) => ({ value }));
  const stray = records.findIndex((record) => !isRecord(record));
  if (stray >= 0)
    throw fileError(
      { name: showLocation(locate(stray)) },
      `this is ${show(records[stray])}, where the other records are objects.`,
      'Remove it.',
    );
  async function* read(wanted: readonly Wanted[]): AsyncGenerator<Chunk, undefined> {
    const columns = columnsOf(records, wanted, locate);
    if (!isClean) checkText(source, wanted, columns);
    yield { rows: records.length, columns, locate };
  }
  if (records.length === 0) throw fileError(source, 'the array is empty, so there are no rows.');
  return { name: source.name, format: 'json', columns: pathsIn(records), isNested: true, read };
}
