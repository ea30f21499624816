// The plain twins of assembly/decode/, which describes each encoding.

import { snappyUncompress } from 'hyparquet';
import type { Kernels } from '../wasm/decode/generated.js';

/** Reads varints one after another. One that is cut short leaves `at` past the end. */
class Varints {
  constructor(
    private readonly bytes: Uint8Array,
    public at: number,
    private readonly end: number,
  ) {}

  unsigned(): bigint {
    let value = 0n;
    for (let shift = 0n; ; shift = (shift + 7n) & 63n) {
      const byte = this.at < this.end ? this.bytes[this.at] : 0;
      this.at++;
      value |= BigInt(byte & 127) << shift;
      if (byte < 128) return BigInt.asUintN(64, value);
    }
  }

  word(): number {
    return Number(BigInt.asUintN(32, this.unsigned()));
  }

  signed(): bigint {
    const folded = this.unsigned();
    return (folded >> 1n) ^ -(folded & 1n);
  }
}

export class PlainDecoders implements Omit<Kernels, 'ACIERTO'> {
  private readonly bytes: Uint8Array;
  private readonly view: DataView;

  constructor(buffer: ArrayBuffer) {
    this.bytes = new Uint8Array(buffer);
    this.view = new DataView(buffer);
  }

  unpackBits(at: number, count: number, codes: number): void {
    for (let code = 0; code < count; code++) this.bytes[codes + code] = this.bitsAt(at, code, 1);
  }

  unpackRuns(start: number, end: number, bits: number, count: number, codes: number): boolean {
    const runs = new Varints(this.bytes, start, end);
    for (let done = 0; done < count; ) {
      const header = runs.word();
      const isPacked = header & 1;
      const rows = Math.min(count - done, (header >>> 1) * (isPacked ? 8 : 1));
      const length = Math.ceil(((isPacked ? rows : 1) * bits) / 8);
      if (runs.at + length > end) return false;
      for (let row = 0; row < rows; row++, done++) {
        const code = this.bitsAt(runs.at, isPacked * row * bits, bits);
        if (bits <= 8) this.bytes[codes + done] = code;
        else this.view.setUint32(codes + 4 * done, code, true);
      }
      runs.at += length;
    }
    return true;
  }

  countLevel(levels: number, count: number, level: number, greatest: number): number {
    let found = 0;
    for (let at = levels; at < levels + count; at++) {
      if (this.bytes[at] > greatest) return -1;
      found += +(this.bytes[at] === level);
    }
    return found;
  }

  findRowStarts(repetitions: number, count: number, rows: number, starts: number): void {
    for (let entry = 0, row = 0; row <= rows; entry++)
      if (entry >= count || this.bytes[repetitions + entry] === 0) this.view.setUint32(starts + 4 * row++, entry, true);
  }

  spreadValues(
    levels: number,
    count: number,
    level: number,
    values: number,
    size: number,
    blank: number,
    spread: number,
  ): void {
    for (let entry = 0, next = 0; entry < count; entry++)
      this.copy(spread + entry * size, this.bytes[levels + entry] === level ? values + size * next++ : blank, size);
  }

  gatherEntries(
    codes: number,
    codeSize: number,
    count: number,
    table: number,
    entries: number,
    size: number,
    values: number,
  ): boolean {
    for (let value = 0; value < count; value++) {
      const code = codeSize === 1 ? this.bytes[codes + value] : this.wordAt(codes, value);
      if (code >= entries) return false;
      this.copy(values + value * size, table + code * size, size);
    }
    return true;
  }

  narrowIntegers(values: number, size: number, count: number, bytes: number): number {
    let greatest = 0;
    for (let value = 0, at = values; value < count; value++, at += size) {
      const low = this.wordAt(at, 0);
      if (low > 255 || (size === 8 && this.wordAt(at, 1) !== 0)) return -1;
      this.bytes[bytes + value] = low;
      greatest = Math.max(greatest, low);
    }
    return greatest;
  }

  joinStreams(streams: number, size: number, count: number, values: number): void {
    for (let byte = 0; byte < size; byte++)
      for (let value = 0; value < count; value++)
        this.bytes[values + value * size + byte] = this.bytes[streams + byte * count + value];
  }

  sumDeltas(start: number, end: number, size: number, count: number, values: number): number {
    const header = new Varints(this.bytes, start, end);
    const [inBlock, miniblocks, total] = [header.word(), header.word(), header.word()];
    const inMiniblock = miniblocks && Math.floor(inBlock / miniblocks);
    let [sum, done] = [0n, 0];
    const add = (difference: bigint): void => {
      sum = BigInt.asIntN(64, sum + difference);
      // Of a 4-byte value, the next one overwrites the high half.
      this.view.setBigInt64(values + size * done++, sum, true);
    };
    add(header.signed());
    if (total !== count || !inMiniblock || inMiniblock % 8 || header.at > end) return 0;
    while (done < count) {
      const [least, widths] = [header.signed(), header.at];
      header.at += miniblocks;
      if (header.at > end) return 0;
      for (let miniblock = 0; miniblock < miniblocks && done < count; miniblock++) {
        const [bits, taken] = [this.bytes[widths + miniblock], Math.min(inMiniblock, count - done)];
        if (bits > 64 || header.at + Math.ceil((bits * taken) / 8) > end) return 0;
        for (let value = 0; value < taken; value++) add(least + this.longAt(header.at, value * bits, bits));
        header.at = Math.min(end, header.at + (bits * inMiniblock) / 8);
      }
    }
    return header.at;
  }

  joinPrefixes(prefixes: number, suffixes: number, bounds: number, count: number): void {
    for (let cell = 0, from = suffixes; cell < count; cell++) {
      const [start, prefix] = [this.wordAt(bounds, cell), this.wordAt(prefixes, cell)];
      const suffix = this.wordAt(bounds, cell + 1) - start - prefix;
      if (prefix) this.copy(start, this.wordAt(bounds, cell - 1), prefix);
      this.copy(start + prefix, from, suffix);
      from += suffix;
    }
  }

  lookUpCells(
    bounds: number,
    gap: number,
    count: number,
    slots: number,
    slotCount: number,
    kept: number,
    codes: number,
  ): number {
    for (let cell = 0; cell < count; cell++) {
      const start = this.wordAt(bounds, cell) + gap;
      const length = this.wordAt(bounds, cell + 1) - start;
      const hash = this.hashOf(start, length);
      for (let probe = hash; ; probe++) {
        const slot = slots + 16 * (probe & (slotCount - 1));
        const stored = this.wordAt(slot, 1);
        if (stored && !(stored === length + 1 && this.areEqual(kept + this.wordAt(slot, 2), start, length))) continue;
        this.view.setInt32(codes + 4 * cell, stored ? this.wordAt(slot, 3) : hash, true);
        if (!stored) return cell;
        break;
      }
    }
    return count;
  }

  decodeSnappy(at: number, end: number, size: number, output: number): boolean {
    if (new Varints(this.bytes, at, end).word() !== size) return false;
    try {
      snappyUncompress(this.bytes.subarray(at, end), this.bytes.subarray(output, output + size));
      return true;
    } catch {
      return false;
    }
  }

  private wordAt(words: number, index: number): number {
    return this.view.getUint32(words + 4 * index, true);
  }

  /** Up to 32 bits, from `bit` bits after an address. */
  private bitsAt(at: number, bit: number, bits: number): number {
    const [byte, shift] = [at + Math.floor(bit / 8), bit % 8];
    const word = (this.wordAt(byte, 0) >>> shift) | ((this.bytes[byte + 4] << 24) << (8 - shift));
    return bits && (word << (32 - bits)) >>> (32 - bits);
  }

  private longAt(at: number, bit: number, bits: number): bigint {
    const low = BigInt(this.bitsAt(at, bit, Math.min(bits, 32)));
    return bits > 32 ? low | (BigInt(this.bitsAt(at, bit + 32, bits - 32)) << 32n) : low;
  }

  private copy(to: number, from: number, length: number): void {
    for (let byte = 0; byte < length; byte++) this.bytes[to + byte] = this.bytes[from + byte];
  }

  /** FNV-1a, with the high half folded into the low. */
  private hashOf(start: number, length: number): number {
    let hash = 0x811c9dc5;
    for (let at = start; at < start + length; at++) hash = Math.imul(hash ^ this.bytes[at], 0x01000193);
    return hash ^ (hash >>> 16);
  }

  private areEqual(a: number, b: number, length: number): boolean {
    for (let byte = 0; byte < length; byte++) if (this.bytes[a + byte] !== this.bytes[b + byte]) return false;
    return true;
  }
}
