import { AciertoError } from '../../errors/error.js';
import { show, showCount } from '../../errors/show.js';
import type { Column } from '../column.js';
import { isNested, productOf } from '../column.js';
import { takeRows } from '../column-rows.js';
import { columnOfHalves } from '../floats.js';
import type { Tensor } from './types.js';

/** ONNX's types whose array holds the values as they are. */
const PLAIN_TYPES = /^(float|float(32|64)|double|u?int(8|16|32|64)|bool|string)$/;

/** `data` is the tensor's values, read as a flat column. */
export function columnOfTensor(tensor: Tensor, data: Column, argument: string): Column {
  const shape = 'shape' in tensor && tensor.shape ? tensor.shape : (tensor as { dims: readonly number[] }).dims;
  const [rows, ...rest] = shape.map(Number);
  const width = productOf(rest);
  const isWellFormed = Number.isInteger(rows) && rows >= 0 && rest.every((size) => Number.isInteger(size) && size > 0);
  if (!isWellFormed || rows * width !== data.rows || isNested(data)) {
    throw new AciertoError(
      'invalid-column',
      `${argument} has shape [${shape.join(', ')}] and ${showCount(data.rows)} values.`,
      'A matrix is [rows, columns], with rows × columns values.',
    );
  }
  const column = asDeclared(tensor, data, argument);
  if (shape.length === 1) return column;
  const inOrder = tensor.fortranOrder ? inRowMajorOrder(column, [rows, ...rest]) : column;
  return { ...inOrder, rows, width, itemShape: rest.length > 1 ? rest.slice(1) : undefined };
}

function asDeclared(tensor: Tensor, data: Column, argument: string): Column {
  // npyjs calls the type `dtype`, and gives halves as bits unless told to convert them.
  const type: unknown =
    tensor.type ?? ('dtype' in tensor && /^(f2|float16)$/.test(String(tensor.dtype)) ? 'float16' : undefined);
  if (type === undefined || PLAIN_TYPES.test(String(type))) return data;
  if (type !== 'float16') {
    throw new AciertoError(
      'invalid-column',
      `${argument} has the type ${show(type)}, which cannot be read.`,
      'Convert it to float32 first.',
    );
  }
  const { values } = data;
  if (ArrayBuffer.isView(tensor.data) && values.BYTES_PER_ELEMENT === 2)
    return columnOfHalves(new Uint16Array(values.buffer, values.byteOffset, values.length));
  return { ...data, type };
}

/** A flat column of column-major values, in row-major order. */
export function transposed(column: Column, rows: number, width: number): Column {
  const order = new Uint32Array(rows * width);
  for (let row = 0, at = 0; row < rows; row++)
    for (let from = row; from < order.length; from += rows) order[at++] = from;
  return takeRows(column, order);
}

/** The same for any number of axes. */
function inRowMajorOrder(column: Column, sizes: readonly number[]): Column {
  let order = Uint32Array.of(0);
  for (const size of sizes) {
    const before = order;
    order = new Uint32Array(before.length * size).map(
      (_, at) => before[Math.floor(at / size)] + (at % size) * before.length,
    );
  }
  return takeRows(column, order);
}
