import { decodeSnappy } from '../../../engine/decompress.js';
import type { Decoder } from './index.js';

/** A block begins with the length of its output, 7 bits to a byte. */
export const snappy: Decoder = (input, output, engine) => {
  let [at, declared] = [0, 0];
  do declared += (input[at] & 127) * 128 ** at;
  while (input[at++] > 127 && at < 5);
  return declared === output.length && decodeSnappy(engine, input, at, output);
};
