import { decompress } from 'brotli/decompress';
import type { Decoder } from './index.js';

export const brotli: Decoder = (input, output) => {
  const bytes = decompress(input, output.length);
  if (bytes.length !== output.length) return false;
  output.set(bytes);
  return true;
};
