// Telling a file's format by its first bytes. A format's library loads only when it is met.

import { selectEngine } from '../engine/engine.js';
import { option, say } from '../errors/wording.js';
import type { CsvHints } from './formats/csv/reader.js';
import { damaged, fileError, gunzipped, readBytes, type Source, transcoded } from './io/source.js';
import type { ReadingOptions } from './options.js';
import type { Table } from './table.js';

export interface OpenHints extends CsvHints, ReadingOptions {}

const ZIP = 'PK\x03\x04';
const SAVE_AS = 'Save the data as CSV, JSON Lines, Parquet, Arrow or .npy.';

/** Formats that are known and not read, by how they start. */
const OTHERS: [string, string][] = [
  [ZIP, 'this is a .npz, a workbook other than .xlsx or another ZIP archive. Unzip it, or export the sheet as CSV.'],
  [
    '\xd0\xcf\x11\xe0',
    'this is an .xls workbook, or one with a password. Save it as plain .xlsx, or export the sheet as CSV.',
  ],
  ['\x80\x04', `this is a Python pickle, which is never loaded. ${SAVE_AS}`],
  ['\x80\x05', `this is a Python pickle, which is never loaded. ${SAVE_AS}`],
  ['\x28\xb5\x2f\xfd', 'this file is compressed with Zstandard. Pipe it in: zstd -dc FILE | acierto -'],
  ['\xfd7zXZ', 'this file is compressed with xz. Pipe it in: xz -dc FILE | acierto -'],
  ['BZh9', 'this file is compressed with bzip2. Pipe it in: bzip2 -dc FILE | acierto -'],
  ['FEA1', 'this is Feather version 1. Write it as version 2, the default since 2020.'],
  ['SQLite format', `this is an SQLite database. ${SAVE_AS}`],
  ['\x89HDF', `this is an HDF5 file. ${SAVE_AS}`],
  ['acierto\0', 'this is a saved state. Open it with: acierto merge FILE'],
];

/** Closing the table and the source is left to the caller. */
export async function openTable(source: Source, hints: OpenHints): Promise<Table> {
  // Reserving a memory sets off a garbage collection. With the engine's made beside the scanner's, one serves for both.
  selectEngine(hints.engine);
  const head = String.fromCharCode(...(await readBytes(source, 0, 16)));
  if (head.startsWith('\x1f\x8b')) return openTable(gunzipped(source), hints);
  if (head.startsWith('PAR1')) return (await import('./formats/parquet/reader.js')).openParquet(source, hints.engine);
  if (head.startsWith('\x93NUMPY')) return (await import('./formats/npy/reader.js')).openNpy(source);
  if (head.startsWith('ARROW1') || head.startsWith('\xff\xff\xff\xff'))
    return (await import('./formats/arrow/reader.js')).openArrow(source, head[0] === 'A', hints.engine);
  const sheet = head.startsWith(ZIP) && (await (await import('./formats/xlsx/reader.js')).openXlsx(source, hints));
  if (sheet) return sheet;
  const other = OTHERS.find(([magic]) => head.startsWith(magic));
  if (other) throw fileError(source, other[1]);
  const claimed = /\.(parquet|npy|feather|arrows?)$/i.exec(source.name);
  if (claimed && head !== '') throw damaged(source, claimed[0], 'it does not start as one does');
  return openText(
    hints.encoding && new TextDecoder(hints.encoding).encoding !== 'utf-8'
      ? transcoded(source, hints.encoding)
      : source,
    hints,
  );
}

async function openText(source: Source, hints: OpenHints): Promise<Table> {
  const head = new TextDecoder().decode(await readBytes(source, 0, 4096));
  if (head.slice(0, 8).includes('\0'))
    throw fileError(
      source,
      'this is not UTF-8 text.',
      say`If it is text, name the encoding with ${option('encoding')}, such as utf-16le.`,
    );
  if (/^\s*\{\s*("|\}|$)/.test(head) || (/\.(jsonl|ndjson)(\.gz)?$/i.test(source.name) && /^\s*[^\s[]/.test(head)))
    return (await import('./formats/json/reader.js')).openJson(source, 'jsonl', hints);
  if (/^\s*\[\s*(\{|$)/.test(head) || (/^\s*\[/.test(head) && /\.json(\.gz)?$/i.test(source.name)))
    return (await import('./formats/json/reader.js')).openJson(source, 'json', hints);
  return (await import('./formats/csv/reader.js')).openCsv(source, hints);
}
