import { describe, expect, test } from 'vitest';
import { unpackCodes } from '../../src/engine/decode.js';
import { selectEngine } from '../../src/engine/engine.js';
import { ENGINES, random } from './helpers.js';

const next = random(5);

const varint = (value) => (value < 128 ? [value] : [(value & 127) | 128, ...varint(value >> 7)]);

/** Codes as the little-endian bytes of one long number. */
function packed(codes, bits, length) {
  const whole = codes.reduceRight((sum, code) => (sum << BigInt(bits)) | BigInt(code), 0n);
  return Array.from({ length }, (_, at) => Number((whole >> BigInt(8 * at)) & 255n));
}

describe.each(ENGINES)("Parquet's runs of codes in %s", (name) => {
  const engine = selectEngine(name);

  test.each([1, 2, 3, 4, 5, 6, 7, 8, 9, 15, 16, 17, 24])('%i bits wide', (bits) => {
    const draw = () => Math.floor(next() * 2 ** bits);
    const [expected, bytes] = [[], []];
    for (const count of [1, 3, 17, 70]) {
      const [repeated, codes] = [draw(), Array.from({ length: 8 * count }, draw)];
      bytes.push(...varint(2 * count), ...packed([repeated], bits, Math.ceil(bits / 8)));
      bytes.push(...varint(2 * count + 1), ...packed(codes, bits, bits * count));
      expected.push(...Array(count).fill(repeated), ...codes);
    }
    // The last group is padded.
    expected.length -= 3;
    for (const Type of bits <= 8 ? [Uint8Array, Int32Array] : [Int32Array]) {
      const codes = new Type(expected.length);
      expect(unpackCodes(engine, Uint8Array.from(bytes), bits, codes)).toBe(Math.max(...expected));
      expect([...codes]).toEqual(expected);
      for (const cut of [0, 1, bytes.length - bits - 1])
        expect(unpackCodes(engine, Uint8Array.from(bytes.slice(0, cut)), bits, codes)).toBe(-1);
    }
  });
});
