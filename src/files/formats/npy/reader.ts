import { parse } from 'npyjs';
import type { Column } from '../../../dataset/column.js';
import { BOOLEANS, flatColumn } from '../../../dataset/column.js';
import { encodeValues } from '../../../dataset/encode-values.js';
import { columnOfHalves } from '../../../dataset/floats.js';
import { transposed } from '../../../dataset/inputs/tensor.js';
import type { NumericArray } from '../../../engine/arrays.js';
import { damaged, fileError, readBytes, type Source, seekable } from '../../io/source.js';
import type { Chunk, Table } from '../../table.js';
import { rowLocator } from '../../table.js';

const CHUNK_BYTES = 2 ** 22;

interface Header {
  /** Where the values start. */
  start: number;
  /** Such as `f4`, and the bytes that one value takes. */
  dtype: string;
  size: number;
  isBigEndian: boolean;
  shape: number[];
  fortranOrder: boolean;
  /** An empty array of the type that holds the values. */
  empty: unknown;
}

async function readHeader(source: Source): Promise<Header> {
  const preamble = await readBytes(source, 0, 12);
  const view = new DataView(preamble.buffer);
  const start = preamble[6] === 1 ? 10 + view.getUint16(8, true) : 12 + view.getUint32(8, true);
  const bytes = await readBytes(source, 0, Math.min(start, 2 ** 20));
  const described = /'descr':\s*(?:'([<>|=])([a-zA-Z])|\[)/.exec(new TextDecoder('latin1').decode(bytes));
  const [, order, kind] = described ?? [];
  if (kind === 'O') {
    throw fileError(
      source,
      'this array holds pickled Python objects, which are never loaded.',
      'Save it with a plain dtype, as in array.astype(str), or as JSON Lines.',
    );
  }
  if (described && !(kind && 'biufU'.includes(kind)))
    throw fileError(
      source,
      'this array holds records, bytes, dates or complex numbers.',
      'Save each column as numbers, booleans or str.',
    );
  // npyjs reads only little-endian types, so it is told of one and the bytes are swapped here.
  if (described && order === '>') bytes[described.index + described[0].indexOf('>')] = '<'.charCodeAt(0);
  const { data, dtype, shape, fortranOrder } = parse(bytes.buffer, { convertFloat16: false });
  const size = Number(dtype.slice(1)) * (kind === 'U' ? 4 : 1);
  return { start, dtype, size, isBigEndian: order === '>', shape, fortranOrder, empty: data };
}

function cellsOf(bytes: Uint8Array<ArrayBuffer>, { dtype, size, isBigEndian, empty }: Header): Column {
  const unit = dtype[0] === 'U' ? 4 : size;
  for (let at = 0; isBigEndian && at < bytes.length; at += unit) bytes.subarray(at, at + unit).reverse();
  const [{ buffer }, length] = [bytes, bytes.length / size];
  if (dtype === 'b1') return flatColumn(bytes, BOOLEANS);
  if (dtype[0] === 'U') {
    const points = new Uint32Array(buffer, 0, bytes.length / 4);
    const textAt = (row: number): string =>
      String.fromCodePoint(...points.subarray((row * size) / 4, ((row + 1) * size) / 4)).replace(/\0+$/, '');
    return encodeValues(Array.from({ length }, (_, row) => textAt(row)));
  }
  const data = new ((empty as NumericArray).constructor as Uint16ArrayConstructor)(buffer, 0, length);
  return dtype === 'f2' ? columnOfHalves(data) : flatColumn(data);
}

/** One column: a vector, or a matrix. */
export async function openNpy(given: Source): Promise<Table> {
  const header = await readHeader(given).catch((error) => Promise.reject(damaged(given, '.npy', error)));
  const { shape, size, start } = header;
  if (shape.length < 1 || shape.length > 2)
    throw fileError(given, `this array has shape (${shape.join(', ')}).`, 'Reshape it to (rows,) or (rows, columns).');
  const [rows, width = 1] = shape;
  const byColumn = header.fortranOrder && width > 1;
  const source = byColumn ? await seekable(given) : given;
  const cut = (): unknown => damaged(source, '.npy', `its header promises ${rows} rows`);
  if (!(start + rows * width * size <= (source.size ?? Infinity)) || width < 1) throw cut();

  async function* read(): AsyncGenerator<Chunk, undefined> {
    const step = Math.ceil(CHUNK_BYTES / (width * size));
    const buffer = new Uint8Array(Math.min(rows, step) * width * size);
    for (let first = 0; first < rows; first += step) {
      const count = Math.min(step, rows - first);
      const bytes = buffer.subarray(0, count * width * size);
      for (let column = 0; column < (byColumn ? width : 1); column++) {
        const part = byColumn ? bytes.subarray(column * count * size, (column + 1) * count * size) : bytes;
        if ((await source.read(part, start + (byColumn ? column * rows + first : first * width) * size)) < part.length)
          throw cut();
      }
      const cells = cellsOf(bytes, header);
      const column = {
        ...(byColumn ? transposed(cells, count, width) : cells),
        rows: count,
        width: width > 1 ? width : undefined,
      };
      yield { rows: count, columns: [column], locate: rowLocator(source.name, first) };
    }
  }
  return { name: source.name, format: 'npy', columns: ['values'], read };
}
