import { parse } from 'npyjs';
import type { Column } from '../../../dataset/column.js';
import { BOOLEANS, flatColumn, productOf } from '../../../dataset/column.js';
import { columnOfHalves } from '../../../dataset/floats.js';
import { ByteDictionary } from '../../../dataset/inputs/byte-dictionary.js';
import { columnOfTensor, transposed } from '../../../dataset/inputs/tensor.js';
import type { NumericArray } from '../../../engine/arrays.js';
import { damaged, fileError, readBytes, type Source, seekable } from '../../io/source.js';
import type { ChunkColumn } from '../../schema/shapes.js';
import type { Chunk, Covered, Span, Table, Wanted } from '../../table.js';
import { rowLocator } from '../../table.js';

const CHUNK_BYTES = 2 ** 22;
/** Column-major chunks take a read for each column, so they are longer. */
const COLUMN_MAJOR_CHUNK_BYTES = 2 ** 25;
const SPAN_BYTES = 2 ** 25;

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

function swapBytes(bytes: Uint8Array, size: number): void {
  for (let first = 0; first < bytes.length; first += size) {
    for (let low = first, high = first + size - 1; low < high; low++, high--) {
      const byte = bytes[low];
      bytes[low] = bytes[high];
      bytes[high] = byte;
    }
  }
}

/** UTF-32, padded with zeros. */
function spellPoints({ buffer, byteOffset, length }: Uint8Array): string {
  const points = new Uint32Array(buffer, byteOffset, length / 4);
  let [text, end] = ['', points.length];
  while (points[end - 1] === 0) end--;
  for (let at = 0; at < end; at++) text += String.fromCodePoint(points[at]);
  return text;
}

function columnOf(bytes: Uint8Array<ArrayBuffer>, header: Header, texts: ByteDictionary): Column {
  const { dtype, size, isBigEndian, empty } = header;
  if (isBigEndian) swapBytes(bytes, dtype[0] === 'U' ? 4 : size);
  const [{ buffer }, length] = [bytes, bytes.length / size];
  if (dtype === 'b1') return flatColumn(bytes, BOOLEANS);
  if (dtype[0] === 'U') {
    const [view, codes] = [new DataView(buffer), new Int32Array(length)];
    for (let at = 0; at < length; at++) codes[at] = texts.codeOf(view, at * size, size);
    return flatColumn(codes, texts.values);
  }
  const data = new ((empty as NumericArray).constructor as Uint16ArrayConstructor)(buffer, 0, length);
  return dtype === 'f2' ? columnOfHalves(data) : flatColumn(data);
}

function inRowOrder(cells: Column, rows: number, rowShape: readonly number[]): Column {
  if (rowShape.length === 1) return transposed(cells, rows, rowShape[0]);
  return columnOfTensor({ data: cells.values, shape: [rows, ...rowShape], fortranOrder: true }, cells, 'values');
}

/** np.save on an open file adds another array, which np.load would pass over. */
async function refuseMore(source: Source, end: number): Promise<void> {
  const more = String.fromCharCode(...(await readBytes(source, end, 6)));
  if (more === '\x93NUMPY')
    throw fileError(
      source,
      'this file holds more than one array.',
      'Join them with np.concatenate, or save each to a file of its own.',
    );
  if (more) throw damaged(source, '.npy', 'it holds more values than its header says');
}

/** One column: a vector, a matrix, or a tensor whose first axis is the rows. */
export async function openNpy(given: Source): Promise<Table> {
  const header = await readHeader(given).catch((error) => Promise.reject(damaged(given, '.npy', error)));
  const { shape, size, start } = header;
  if (shape.length === 0)
    throw fileError(given, 'this array has shape ().', 'Save an array with a row for each sample.');
  const [rows, ...rowShape] = shape;
  const width = productOf(rowShape);
  const byColumn = header.fortranOrder && width > 1;
  const source = byColumn ? await seekable(given) : given;
  const [rowBytes, last] = [width * size, start + rows * width * size];
  const cut = (): unknown => damaged(source, '.npy', `its header promises ${rows} rows`);
  const isWhole = [...shape, size].every((count) => Number.isSafeInteger(count) && count >= 0);
  if (!isWhole || rowBytes === 0 || last > (source.size ?? Infinity)) throw cut();
  if (source.size !== undefined) await refuseMore(source, last);

  function spans(): Span[] {
    const step = Math.ceil(SPAN_BYTES / rowBytes);
    return Array.from({ length: Math.ceil(rows / step) || 1 }, (_, index) => ({
      start: index * step,
      end: Math.min(rows, (index + 1) * step),
      firstLine: 1,
    }));
  }

  async function* read(_: readonly Wanted[], span: Span = { start: 0, end: rows }): AsyncGenerator<Chunk, Covered> {
    const step = Math.ceil((byColumn ? COLUMN_MAJOR_CHUNK_BYTES : CHUNK_BYTES) / rowBytes);
    const buffer = new Uint8Array(Math.min(span.end - span.start, step) * rowBytes);
    const texts = new ByteDictionary(spellPoints);
    for (let first = span.start; first < span.end; first += step) {
      const count = Math.min(step, span.end - first);
      const bytes = buffer.subarray(0, count * rowBytes);
      for (let column = 0; column < (byColumn ? width : 1); column++) {
        const part = byColumn ? bytes.subarray(column * count * size, (column + 1) * count * size) : bytes;
        if ((await source.read(part, start + (byColumn ? column * rows + first : first * width) * size)) < part.length)
          throw cut();
      }
      let cells: Column;
      try {
        cells = columnOf(bytes, header, texts);
      } catch (error) {
        throw damaged(source, '.npy', error);
      }
      const column: ChunkColumn = {
        ...(byColumn ? inRowOrder(cells, count, rowShape) : cells),
        rows: count,
        width: width > 1 ? width : undefined,
        itemShape: width > 1 && rowShape.length > 1 ? rowShape.slice(1) : undefined,
        rowsInFile: rows,
      };
      yield { rows: count, columns: [column], locate: rowLocator(source.name, first) };
    }
    if (source.size === undefined) await refuseMore(source, last);
    return { start: span.start, end: span.end, lines: 0 };
  }
  return { name: source.name, format: 'npy', columns: ['values'], read, ...(source.size !== undefined && { spans }) };
}
