// The sheets of an .xlsx workbook, which is a ZIP archive of XML.

import crc32 from 'crc-32';
import { strFromU8, strToU8, type Unzipped, unzipSync, zipSync } from 'fflate';
import readWorkbook, { type Sheet } from 'read-excel-file/universal';
import { damaged, fileError, readBytes, type Source, seekable } from '../../io/source.js';
import { type Layout, layoutOf } from './layout.js';

/** Each part is held as one string, and V8 makes none longer than 512 MiB. */
const MAX_XML_BYTES = 500 * 2 ** 20;
/** The list of an archive's parts ends it, and in a workbook is shorter than this. */
const DIRECTORY_BYTES = 2 ** 20;

export interface LaidOutSheet extends Sheet<string> {
  layout(): Layout;
}

/** Numbers come as the text that the file has for them. Undefined for another kind of archive. */
export async function readSheets(given: Source): Promise<LaidOutSheet[] | undefined> {
  const source = await seekable(given);
  const tail = await readBytes(source, Math.max(0, source.size - DIRECTORY_BYTES), DIRECTORY_BYTES);
  const directory = strFromU8(tail, true);
  if (!directory.includes('xl/workbook.xml') && !/\.xlsx$/i.test(source.name)) return undefined;
  try {
    const parts = unzipParts(source, await readBytes(source, 0, source.size));
    const checksums = checksumsIn(directory);
    for (const [name, bytes] of Object.entries(parts)) {
      if (!checksums.includes(crc32.buf(bytes))) throw new Error(`${name} fails its checksum`);
      // The library would read #N/A as an empty cell, and a row of them would be passed over.
      parts[name] = strToU8(strFromU8(bytes).replace(/(<(?:\w+:)?c [^<>]*\bt=)"e"/g, '$1"str"'));
    }
    // It inflates large parts in workers made from text, which a Content Security Policy forbids. So it gets them stored.
    const stored = zipSync(parts, { level: 0 }) as Uint8Array<ArrayBuffer>;
    const sheets = await readWorkbook(new Blob([stored]), { parseNumber: (text) => text, trim: false });
    return sheets.map((sheet, place) => ({ ...sheet, layout: () => layoutOf(parts, place) }));
  } catch (error) {
    throw damaged(source, '.xlsx', error);
  }
}

/** Each record of the directory has its part's CRC-32 at byte 16. fflate does not check them. */
function checksumsIn(directory: string): number[] {
  const records = directory.split('PK\x01\x02').slice(1);
  return records.map((record) => [3, 2, 1, 0].reduce((sum, byte) => (sum << 8) | record.charCodeAt(12 + byte), 0));
}

function unzipParts(source: Source, archive: Uint8Array): Unzipped {
  let total = 0;
  return unzipSync(archive, {
    filter({ name, originalSize }) {
      if (!/^xl\/.*\.(xml|rels)$/.test(name)) return false;
      total += originalSize;
      if (total <= MAX_XML_BYTES) return true;
      throw fileError(
        source,
        'this workbook unzips to more than 500 MiB, which is the limit.',
        'Export the sheet as CSV.',
      );
    },
  });
}
