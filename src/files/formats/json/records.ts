// What JSON Lines and a JSON array of records have in common.

import type { Column } from '../../../dataset/column.js';
import { rowOfValue, valueAt } from '../../../dataset/column.js';
import { columnOfArray } from '../../../dataset/inputs/arrays.js';
import { AciertoError } from '../../../errors/error.js';
import { show } from '../../../errors/show.js';
import { isMissing } from '../../../label.js';
import { isRecord } from '../../../options/check.js';
import { fileError, type Source } from '../../io/source.js';
import { lenientText, NAME_THE_ENCODING, NOT_UTF8, strictText } from '../../io/utf8.js';
import { follow, keysOfPath } from '../../schema/paths.js';
import type { Chunk, Wanted } from '../../table.js';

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

export function columnsOf(
  records: readonly JsonRecord[],
  wanted: readonly Wanted[],
  locate: Chunk['locate'],
): Column[] {
  return wanted.map(({ column, use }, index) => {
    const keys = keysOfPath(column);
    const cells = records.map((record) => pick(record, column, keys));
    // Beside lists, a lone label is a list of one.
    const hasLists = use === 'label' && cells.some(Array.isArray);
    try {
      return columnOfArray(
        hasLists ? cells.map((cell) => (isMissing(cell) ? cell : [cell].flat())) : cells,
        column,
        'number',
      );
    } catch (error) {
      throw error instanceof AciertoError && error.place
        ? error.locatedAt({ ...locate(error.place.row, index), column })
        : error;
    }
  });
}

/** Bad bytes matter only in a value that is used. */
export function checkText(
  source: Source,
  wanted: readonly Wanted[],
  columns: readonly Column[],
  lineOf?: (row: number) => number,
): void {
  for (const [index, column] of columns.entries()) {
    const at = (column.values as Int32Array).findIndex((_, at) => String(valueAt(column, at)).includes('\ufffd'));
    const row = at < 0 ? at : rowOfValue(column, at);
    if (row >= 0)
      throw fileError(source, `${show(wanted[index].column)} ${NOT_UTF8}`, NAME_THE_ENCODING, lineOf?.(row));
  }
}
