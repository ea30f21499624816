import { describe, expect, test } from 'vitest';
import { selectEngine } from '../../src/engine/engine.js';
import { loadCodec } from '../../src/files/formats/codecs/index.js';
import packed from '../fixtures/compressed.json' with { type: 'json' };
import { ENGINES, fuzzRuns, random } from './helpers.js';

const bytesOf = (base64) => Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));

/** As in test/fixtures/compressed.py. */
const PLAIN = Array.from({ length: 20 }, (_, run) => 'abcdefghijklmnopqrst'.slice(0, run + 1).repeat(400)).join('');

describe.each(ENGINES)('%s', (engine) => {
  test.each(packed)('$codec, $framing', async ({ codec, base64 }) => {
    const [decompress, input] = [await loadCodec(codec as never, selectEngine(engine)), bytesOf(base64)];
    const room = new Uint8Array(PLAIN.length + 9);
    const output = decompress(input, PLAIN.length, room);
    expect(new TextDecoder().decode(output)).toBe(PLAIN);
    expect(output.buffer).toBe(room.buffer);
    for (const length of [PLAIN.length - 1, PLAIN.length + 1, -1, 2 ** 40])
      expect(() => decompress(input, length)).toThrow();
    expect(() => decompress(input.subarray(0, input.length >> 1), PLAIN.length)).toThrow();
  });

  test.each(packed)(
    '$codec, $framing: a flipped bit gives an error or the declared length',
    async ({ codec, base64 }) => {
      const [decompress, { seed, numRuns }] = [await loadCodec(codec as never, selectEngine(engine)), fuzzRuns(40)];
      const [next, outcomes] = [random(seed), new Set()];
      for (let flip = 0; flip < numRuns; flip++) {
        const input = bytesOf(base64);
        input[Math.floor(next() * input.length)] ^= 1 << (flip & 7);
        try {
          outcomes.add(decompress(input, PLAIN.length).length);
        } catch (error) {
          outcomes.add(error instanceof WebAssembly.RuntimeError ? 'trap' : 'error');
        }
      }
      outcomes.delete(PLAIN.length);
      expect([...outcomes]).toEqual(['error']);
    },
  );

  test.each(packed.filter(({ framing }) => /checksum/.test(framing)))(
    '$codec with $framing refuses a changed letter',
    async ({ codec, base64 }) => {
      const [decompress, input] = [await loadCodec(codec as never, selectEngine(engine)), bytesOf(base64)];
      input[input.lastIndexOf('s'.charCodeAt(0), -9)] ^= 1;
      expect(() => decompress(input, PLAIN.length)).toThrow(/checksum/);
    },
  );
});
