import { createHash } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { selectEngine } from '../../src/engine/engine.js';
import { loadCodec } from '../../src/files/formats/codecs/index.js';
import { ENGINES, fuzzRuns, random } from '../core/helpers.js';
import fixtures from '../fixtures/zstd.json';

const frames = fixtures.map((frame) => ({ ...frame, bytes: Buffer.from(frame.base64, 'base64') }));
const digest = (bytes) => createHash('sha256').update(bytes).digest('hex');

describe.each(ENGINES)('Zstandard in %s', (engine) => {
  test.each(frames)('$name', async ({ bytes, length, sha256 }) => {
    const decompress = await loadCodec('ZSTD', selectEngine(engine));
    expect(digest(decompress(bytes, length))).toBe(sha256);
    expect(() => decompress(bytes, length + 1)).toThrow();
    expect(() => decompress(bytes.subarray(0, -5), length)).toThrow();
  });

  test('reads on past a frame, and steps over a skippable one', async () => {
    const decompress = await loadCodec('ZSTD', selectEngine(engine));
    const { bytes, length, sha256 } = frames.at(-1);
    const skippable = Buffer.from([0x53, 0x2a, 0x4d, 0x18, 2, 0, 0, 0, 7, 7]);
    const both = decompress(Buffer.concat([bytes, skippable, bytes]), 2 * length);
    expect([digest(both.subarray(0, length)), digest(both.subarray(length))]).toEqual([sha256, sha256]);
  });
});

test('a damaged frame never gives other content than its checksum allows', async () => {
  const decompress = await loadCodec('ZSTD', selectEngine('wasm'));
  const digestOf = (bytes, length) => {
    try {
      return digest(decompress(bytes, length));
    } catch {
      return 'refused';
    }
  };
  const { seed, numRuns } = fuzzRuns(200);
  const next = random(seed);
  for (const { name, bytes, length, sha256 } of frames.filter(({ isChecked }) => isChecked)) {
    for (let run = 0; run < numRuns; run++) {
      const damaged = Buffer.from(bytes);
      // Most go to the start, where the tables are.
      damaged[Math.floor(next() ** 3 * bytes.length)] ^= 1 << Math.floor(8 * next());
      expect([sha256, 'refused'], name).toContain(digestOf(damaged, length));
    }
  }
});
