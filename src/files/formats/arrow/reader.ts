// Arrow and Feather, files and streams.

import {
  CompressionType,
  type Field,
  setCompressionCodec,
  Type,
  tableFromIPC,
  type Column as Vector,
} from '@uwdata/flechette';
import lz4 from 'lz4js';
import type { Column } from '../../../dataset/column.js';
import { BOOLEANS, flatColumn } from '../../../dataset/column.js';
import { columnOfArrow } from '../../../dataset/inputs/arrow.js';
import { defaultEngine } from '../../../engine/engine.js';
import { Scanner } from '../../../engine/wasm/scan/scanner.js';
import type { EngineChoice } from '../../../options/types.js';
import { damaged, type Source } from '../../io/source.js';
import { locatePath } from '../../schema/paths.js';
import type { Chunk, Table, Wanted } from '../../table.js';
import { rowLocator } from '../../table.js';
import { plainZstd } from '../zstd.js';
import { cutFile, cutStream } from './batches.js';
import { TextCoder } from './text.js';

const OPTIONS = { useBigInt: true, useDate: true };

const TEXT_TYPES: number[] = [Type.Utf8, Type.LargeUtf8, Type.Utf8View];

function registerCodecs(): void {
  const encode = (): never => {
    throw new Error('acierto does not write Arrow.');
  };
  setCompressionCodec(CompressionType.LZ4_FRAME, {
    encode,
    decode: (bytes: Uint8Array, length?: number) => lz4.decompress(bytes, length),
  });
  setCompressionCodec(CompressionType.ZSTD, { encode, decode: plainZstd });
}

/** A struct stands for its fields. */
const pathsOf = (fields: readonly Field[], prefix = ''): string[] =>
  fields.flatMap(({ name, type }) =>
    type.typeId === Type.Struct ? pathsOf(type.children, `${prefix}${name}.`) : [prefix + name],
  );

export async function openArrow(
  source: Source,
  isFile: boolean,
  engine: EngineChoice = defaultEngine(),
): Promise<Table> {
  registerCodecs();
  const refuse = (error: unknown): never => {
    throw damaged(source, 'Arrow', error);
  };
  const { fields, batches } = await (isFile ? cutFile : cutStream)(source)
    .then(({ schema, batches }) => ({ fields: tableFromIPC(schema, OPTIONS).schema.fields, batches }))
    .catch(refuse);
  const topLevel = fields.map(({ name }) => name);

  const scanners: Scanner[] = [];
  const borrow = (): Scanner => scanners[scanners.push(Scanner.borrow(engine)) - 1];
  const close = (): void => {
    for (const scanner of scanners) scanner.release();
  };

  async function* read(wanted: readonly Wanted[]): AsyncGenerator<Chunk, undefined> {
    const located = wanted.map(({ column }) => locatePath(column, topLevel));
    const coders = wanted.map(({ column, use }) => {
      const isText = TEXT_TYPES.includes(fields[topLevel.indexOf(column)]?.type.typeId);
      return isText && use === 'label' && engine !== 'js' ? new TextCoder(borrow()) : undefined;
    });
    let firstRow = 0;
    try {
      for await (const piece of batches()) {
        const table = tableFromIPC(piece, OPTIONS);
        if (table.numRows === 0) continue;
        const columns = located.map(
          ({ top, pick }, index) =>
            coders[index]?.cellsOf(table.getChild(top).data[0]) ?? cellsOf(table.getChild(top), pick),
        );
        yield { rows: table.numRows, columns, locate: rowLocator(source.name, firstRow) };
        firstRow += table.numRows;
      }
    } catch (error) {
      refuse(error);
    }
  }
  return { name: source.name, format: 'arrow', columns: pathsOf(fields), isNested: true, read, close };
}

function cellsOf(column: Vector<unknown>, pick: (cells: unknown[]) => Column): Column {
  const { type, nullCount, length, data } = column;
  const [batch] = data;
  if (type.typeId === Type.Bool && nullCount === 0) {
    const bits = batch.values as Uint8Array;
    const codes = new Uint8Array(length);
    for (let row = 0; row < length; row++) codes[row] = (bits[row >> 3] >> (row & 7)) & 1;
    return flatColumn(codes, BOOLEANS);
  }
  // Lists keep their rows as typed arrays, where reading the column as a vector would make plain ones.
  const isList = type.typeId === Type.List || type.typeId === Type.LargeList || type.typeId === Type.FixedSizeList;
  return isList || type.typeId === Type.Struct ? pick(Array.from(column)) : columnOfArrow(column, 'column', 'label');
}
