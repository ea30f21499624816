// Moving rows. Typed values move as bytes or as 32-bit words, so that each loop meets one array type and stays fast.

import { arrayLike, type NumericArray } from '../engine/arrays.js';

/** Both arrays as words if rows are whole words, and else as bytes, with the number of those in a row. */
function asUnits(
  source: NumericArray,
  target: NumericArray,
  width: number,
): [Int32Array, Int32Array, number] | [Uint8Array, Uint8Array, number] {
  const size = source.BYTES_PER_ELEMENT;
  const Unit = (size < 4 ? Uint8Array : Int32Array) as Int32ArrayConstructor;
  const view = ({ buffer, byteOffset, byteLength }: NumericArray): Int32Array =>
    new Unit(buffer, byteOffset, byteLength / Unit.BYTES_PER_ELEMENT);
  return [view(source), view(target), (width * size) / Unit.BYTES_PER_ELEMENT];
}

function gather(
  source: Int32Array | Uint8Array,
  target: Int32Array | Uint8Array,
  width: number,
  order: Uint32Array,
): void {
  if (width === 1) {
    for (let row = 0; row < order.length; row++) target[row] = source[order[row]];
  } else if (width === 2) {
    for (let row = 0; row < order.length; row++) {
      target[2 * row] = source[2 * order[row]];
      target[2 * row + 1] = source[2 * order[row] + 1];
    }
  } else {
    for (let row = 0, at = 0; row < order.length; row++) {
      for (let from = order[row] * width, end = from + width; from < end; from++) target[at++] = source[from];
    }
  }
}

/** The rows that `order` names, from row-major data of `width` values a row. */
export function take<T extends NumericArray>(data: T, order: Uint32Array, width = 1): T {
  const taken = arrayLike(data, order.length * width);
  const [source, target, units] = asUnits(data, taken, width);
  gather(source, target, units, order);
  return taken;
}

/** 0, 1, 2 and so on. */
export function rowNumbers(length: number): Uint32Array {
  const numbers = new Uint32Array(length);
  for (let row = 0; row < length; row++) numbers[row] = row;
  return numbers;
}
