import { arrayLike, isNumericArray, type NumericArray, setValues } from '../engine/arrays.js';

/** The rows that `order` names, from row-major data of `width` values a row. */
export function take<T extends NumericArray | readonly unknown[]>(data: T, order: Uint32Array, width = 1): T {
  const source = data as unknown as Float64Array;
  const taken = (
    isNumericArray(data) ? arrayLike(data, order.length * width) : new Array(order.length * width)
  ) as Float64Array;
  if (width === 1) {
    for (let row = 0; row < order.length; row++) taken[row] = source[order[row]];
  } else if (width > 32 && isNumericArray(data)) {
    for (let row = 0; row < order.length; row++)
      setValues(taken, source.subarray(order[row] * width, (order[row] + 1) * width), row * width);
  } else {
    for (let row = 0, at = 0; row < order.length; row++) {
      for (let from = order[row] * width, end = from + width; from < end; from++) taken[at++] = source[from];
    }
  }
  return taken as unknown as T;
}
