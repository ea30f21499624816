import { describe, expect, test } from 'vitest';
import { DecodingMemory, Region } from '../../src/engine/decode.js';
import { ENGINES, random } from './helpers.js';

const next = random(5);
const below = (limit) => Math.floor(next() * limit);
const drawn = (length, limit) => Array.from({ length }, () => below(limit));

const varint = (value) => (value < 128 ? [value] : [(value & 127) | 128, ...varint(value >> 7)]);

/** Numbers as the little-endian bytes of one long number. */
function packed(numbers, bits, length = Math.ceil((numbers.length * bits) / 8)) {
  const whole = numbers.reduceRight((sum, number) => (sum << BigInt(bits)) | BigInt(number), 0n);
  return Array.from({ length }, (_, at) => Number((whole >> BigInt(8 * at)) & 255n));
}

/** Either side of whole vectors. */
const COUNTS = [1, 15, 16, 33, 200];

describe.each(ENGINES)('the decoders in %s', (engine) => {
  const memory = new DecodingMemory(engine);
  const { decoders } = memory;
  const output = memory.take(2 ** 16);

  /** What follows the bytes is not zeros, so that a loop that heeds it goes wrong. */
  function put(bytes) {
    const address = memory.take(bytes.length + 64);
    memory.bytes.fill(255, address, address + bytes.length + 64).set(bytes, address);
    return address;
  }
  const written = (length) => [...memory.bytes.subarray(output, output + length)];

  test.each(Array.from({ length: 32 }, (_, bits) => bits + 1))('unpack runs %i bits wide', (bits) => {
    const [expected, bytes] = [[], []];
    for (const count of [1, 3, 17, 70]) {
      const [repeated, codes] = [below(2 ** bits), drawn(8 * count, 2 ** bits)];
      bytes.push(...varint(2 * count), ...packed([repeated], bits), ...varint(2 * count + 1), ...packed(codes, bits));
      expected.push(...Array(count).fill(repeated), ...codes);
    }
    // The last group is padded.
    expected.length -= 3;
    const at = put(bytes);
    expect(decoders.unpackRuns(at, at + bytes.length, bits, expected.length, output)).toBeTruthy();
    const Codes = bits <= 8 ? Uint8Array : Uint32Array;
    expect([...new Codes(memory.bytes.buffer, output, expected.length)]).toEqual(expected);
    for (const cut of [0, 1, bytes.length - bits - 1])
      expect(decoders.unpackRuns(at, at + cut, bits, expected.length, output)).toBeFalsy();
  });

  test.each([1, 2, 4, 8])('gather and spread values of %i bytes', (size) => {
    for (const count of COUNTS) {
      for (const entries of [1, 16, 17, 128, 255]) {
        const [table, codes] = [drawn(entries, 2 ** Math.min(40, 8 * size)), drawn(count, entries)];
        const values = codes.map((code) => table[code]);
        const tableAt = put(packed(table, 8 * size));
        for (const codeSize of [1, 4]) {
          const gather = (given) =>
            decoders.gatherEntries(put(packed(given, 8 * codeSize)), codeSize, count, tableAt, entries, size, output);
          expect(gather(codes)).toBeTruthy();
          expect(written(count * size)).toEqual(packed(values, 8 * size));
          expect(gather(codes.with(below(count), entries))).toBeFalsy();
        }
        const levels = drawn(count, 3);
        const present = values.filter((_, at) => levels[at] === 2);
        decoders.spreadValues(
          put(levels),
          count,
          2,
          put(packed(present, 8 * size)),
          size,
          put(packed([9], 64)),
          output,
        );
        const spread = values.map((value, at) => (levels[at] === 2 ? value : 9));
        expect(written(count * size)).toEqual(packed(spread, 8 * size));
      }
    }
  });

  test.each(COUNTS)('count %i levels, and find their rows', (count) => {
    const levels = [0, ...drawn(count - 1, 3)];
    const starts = [...levels.keys(), count].filter((at) => !levels[at]);
    expect(decoders.countLevel(put(levels), count, 0, 2)).toBe(starts.length - 1);
    expect(decoders.countLevel(put(levels.with(below(count), 3)), count, 0, 2)).toBe(-1);
    for (const rows of [1, starts.length - 1]) {
      decoders.findRowStarts(put([...levels, 1, 0]), count, rows, output);
      expect(written(4 * rows + 4)).toEqual(packed(starts.slice(0, rows + 1), 32));
    }
  });

  test.each([4, 8])('narrow integers of %i bytes, unless one does not fit', (size) => {
    for (const count of COUNTS) {
      const values = drawn(count, 256);
      const narrow = (given) => decoders.narrowIntegers(put(packed(given, 8 * size)), size, count, output);
      expect([narrow(values), written(count)]).toEqual([Math.max(...values), values]);
      for (const large of [256, 2 ** (8 * size - 1)]) expect(narrow(values.with(below(count), large))).toBe(-1);
    }
  });

  test('decode Snappy literals and matches, and refuse what leaves the block', () => {
    const literal = drawn(70, 256);
    const block = [87, 60 << 2, 69, ...literal, 1 | (3 << 2), 3, 2 | (4 << 2), 77, 0, 3 | (4 << 2), 1, 0, 0, 0];
    const expected = [...literal];
    for (const [length, distance] of [
      [7, 3],
      [5, 77],
      [5, 1],
    ])
      for (let byte = 0; byte < length; byte++) expected.push(expected.at(-distance));
    const decode = (bytes, size = 87) => {
      const at = put(bytes);
      return !!decoders.decodeSnappy(at, at + bytes.length, size, output);
    };
    expect([decode(block), written(87)]).toEqual([true, expected]);
    const damaged = [block.slice(0, 40), block.slice(0, -5), block.with(76, 78), block.with(74, 0)];
    expect([...damaged.map((bytes) => decode(bytes)), decode(block, 86), decode(block.with(0, 86), 86)]).not.toContain(
      true,
    );
  });

  test('keep what a region holds when the memory grows, and refuse more than the limit', () => {
    const own = new DecodingMemory(engine);
    const region = new Region(own);
    own.bytes.set([1, 2, 3], region.reserve(3));
    const moved = region.reserve(own.bytes.length, 3);
    expect(own.decoders.countLevel(moved, 3, 2, 3)).toBe(1);
    expect(() => region.reserve(2 ** 31)).toThrow(/2 GiB/);
  });
});
