// The fastest way to count that applies.

import { MISTAKES, TABLE_BYTES } from '../../memory/workspace.js';
import { Binary, Bytes, Nibbles, Pairs, pairsOf } from './few-classes.js';
import { Dense, Margins, Mistakes, Sparse } from './many-classes.js';
import { CELL_BYTES, type CountRequest, LONG_INPUT, type Strategy } from './strategy.js';

// Shifts stand for powers here and in column-encoder.ts: V8 calls out for `**`, which a small batch notices.
export function chooseStrategy(request: CountRequest): Strategy {
  const { encoders, rows, weighted, sink } = request;
  const [first, second = first, third] = encoders;
  const widest = Math.max(first.bits, second.bits);
  let bits = 0;
  for (const encoder of encoders) bits += encoder.bits;
  const isLong = rows >= LONG_INPUT;
  if (!third) {
    const radix = Math.max(first.size, second.size);
    if (widest === 1 && !weighted) return new Binary(request);
    if (widest <= 4 && isLong && request.cellBytes === CELL_BYTES.moments) return new Nibbles(request, 16);
    if (widest <= 4 && isLong && (!weighted || rows >= 16 * pairsOf(radix))) return new Pairs(request, radix);
    if (widest <= 8 && isLong && !weighted) return new Bytes(request);
    if (bits > 12 && !weighted && sink.margins?.comparable && second !== first && first.isDirect && second.isDirect)
      return new Margins(request, widest);
  }
  if (third?.bits <= 8 && widest <= 4 && isLong && !weighted) return new Bytes(request);
  const tableBytes = (1 << Math.min(bits, 30)) * request.cellBytes;
  if (tableBytes <= Math.min(TABLE_BYTES, 8192 + 64 * rows)) return new Dense(request, bits);
  const areAlike = encoders.length === 2 && first.isDirect && second.isDirect && first.offset === second.offset;
  return areAlike && isLong && !weighted && widest <= MISTAKES.bits
    ? new Mistakes(request, widest)
    : new Sparse(request);
}
