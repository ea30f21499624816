// Arrow text that is not dictionary-encoded, numbered by its bytes so that each distinct value is decoded once.

import { type Batch, Type } from '@uwdata/flechette';
import type { Column } from '../../../dataset/column.js';
import { flatColumn } from '../../../dataset/column.js';
import { MAX_WINDOW, type Scanner } from '../../../engine/wasm/scan/scanner.js';

const RUN = 2 ** 13;
/** A string view is 16 bytes: its length, then text of up to 12 bytes, or else where the text lies. */
const VIEW_BYTES = 16;
const INLINE_BYTES = 12;

/** Where each value's bytes start, and where the last ends. Undefined if values are not simply runs of bytes. */
function offsetsOf({ type, offsets, values, length }: Batch<unknown>): Int32Array | undefined {
  const bytes = values as Uint8Array;
  if (type.typeId === Type.Utf8) return offsets as Int32Array;
  const isLarge = type.typeId === Type.LargeUtf8 && bytes.length < 2 ** 31;
  if (!isLarge && type.typeId !== Type.Utf8View) return undefined;
  const { buffer, byteOffset } = isLarge ? (offsets as BigInt64Array) : bytes;
  const words = new Int32Array(buffer, byteOffset, isLarge ? 2 * length + 2 : 4 * length);
  const starts = new Int32Array(length + 1);
  for (let row = 0; row <= length; row++) {
    if (!isLarge && row < length && words[4 * row] > INLINE_BYTES) return undefined;
    starts[row] = isLarge ? words[2 * row] : VIEW_BYTES * row;
  }
  return starts;
}

export class TextCoder {
  private readonly texts: unknown[] = [];

  constructor(private readonly scanner: Scanner) {}

  /** Undefined for a batch that must be read value by value. */
  cellsOf(batch: Batch<unknown>): Column | undefined {
    const offsets = offsetsOf(batch);
    // Once the scanner's table has filled, it holds codes whose text was never learnt.
    if (!offsets || this.texts.length < this.scanner.textCount) return undefined;
    const codes = new Int32Array(batch.length);
    for (let first = 0; first < codes.length; first += RUN) {
      const end = Math.min(codes.length, first + RUN);
      const fits =
        offsets[end] - offsets[first] < MAX_WINDOW &&
        this.scanner.codeRuns(batch.values as Uint8Array, offsets.subarray(first, end + 1), codes.subarray(first, end));
      if (!fits) return undefined;
      // Codes are given in order of appearance.
      for (let row = first; this.texts.length < this.scanner.textCount; row++)
        if (codes[row] === this.texts.length) this.texts.push(batch.value(row));
    }
    for (let row = 0; batch.nullCount > 0 && row < codes.length; row++) if (!batch.isValid(row)) codes[row] = -1;
    return flatColumn(codes, this.texts);
  }
}
