import { Inflate } from 'pako';
import type { Decoder } from './index.js';

/** Reads every member, and checks the checksum of each. */
export const gzip: Decoder = (input, output) => {
  const inflater = new Inflate();
  let length = 0;
  inflater.onData = (piece) => {
    if (length + piece.length > output.length) throw new Error('gzip data is longer than it declares');
    output.set(piece, length);
    length += piece.length;
  };
  if (!inflater.push(input, true)) throw new Error(inflater.msg);
  return length === output.length;
};
