// What JSON Lines and a JSON array of records have in common.

import { isRecord } from '../../columns/options.js';
import { show } from '../../errors.js';
import { follow, keysOfPath } from '../cells.js';
import { fileError, type Source } from '../source.js';
import type { Cells, Wanted } from '../table.js';
import { lenientText, NOT_UTF8, strictText } from '../utf8.js';

export type JsonRecord = Record<string, unknown>;

const SAMPLE_RECORDS = 200;

/** Every path to a value that is not an object, in the first records. */
export function pathsIn(records: readonly JsonRecord[]): string[] {
  const paths = new Set<string>();
  const visit = (record: JsonRecord, prefix: string, depth: number): void => {
    for (const [key, value] of Object.entries(record)) {
      if (isRecord(value) && depth < 4) visit(value, `${prefix}${key}.`, depth + 1);
      else paths.add(prefix + key);
    }
  };
  for (const record of records.slice(0, SAMPLE_RECORDS)) visit(record, '', 0);
  return [...paths];
}

export const pick = (record: JsonRecord, column: string, keys = keysOfPath(column)): unknown =>
  Object.hasOwn(record, column) ? record[column] : follow(record, keys);

/** Python writes NaN and Infinity, which JSON lacks. */
export function parseLoosely(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return JSON.parse(
      text.replace(/"(?:\\.|[^"\\])*"|NaN|Infinity/g, (token) =>
        token === 'NaN' ? 'null' : token === 'Infinity' ? '1e999' : token,
      ),
    );
  }
}

export function decode(bytes: Uint8Array): { text: string; isClean: boolean } {
  const text = strictText(bytes);
  return { text: text ?? lenientText(bytes), isClean: text !== undefined };
}

export function columnsOf(records: readonly JsonRecord[], wanted: readonly Wanted[]): Cells[] {
  return wanted.map(({ column }) => {
    const keys = keysOfPath(column);
    return { data: records.map((record) => pick(record, column, keys)) };
  });
}

/** Bad bytes matter only in a value that is used. */
export function checkText(
  source: Source,
  wanted: readonly Wanted[],
  columns: readonly Cells[],
  lineOf?: (row: number) => number,
): void {
  for (const [index, { data }] of columns.entries()) {
    const row = (data as unknown[]).findIndex((value) => String(value).includes('\ufffd'));
    if (row >= 0) throw fileError(source, `${show(wanted[index].column)} ${NOT_UTF8}`, lineOf?.(row));
  }
}
