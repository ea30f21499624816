// One flipped bit gives a refusal or a report. A hang would stop these tests, and a failure of any other kind fails them.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { evaluateFile } from '../../src/files/index.js';
import { AciertoError } from '../../src/index.js';
import { fuzzRuns, random } from '../core/helpers.js';
import { inProject } from '../support/command.js';

const { seed, numRuns } = fuzzRuns(100);
const fixture = (name) => readFileSync(inProject(`test/fixtures/${name}`));
const TABLE = { truth: 'truth', scores: 'probs', by: ['gappy', 'out.label'], labels: ['cat', 'dog', 'ñu'] };
const MATRIX = {
  scores: 'out_null[0].p',
  weights: 'decimal',
  by: ['coded_null', 'struct.label', 'nano', 'long'],
  missing: 'skip',
};

/** A report never has fewer rows than the sound file's. */
async function flipBits(bytes, read): Promise<void> {
  const [sound, next] = [await read(new Blob([bytes])), random(seed)];
  let refusals = 0;
  for (let flip = 0; flip < numRuns; flip++) {
    const [copy, bit] = [Uint8Array.from(bytes), Math.floor(next() * 8 * bytes.length)];
    copy[bit >> 3] ^= 1 << (bit & 7);
    const result = await read(new Blob([copy])).catch((error) => error);
    if (result instanceof Error) {
      expect(result, `bit ${bit}`).toBeInstanceOf(AciertoError);
      expect((result as AciertoError).code, `bit ${bit}`).not.toMatch(/out-of-memory|internal/);
      refusals++;
    } else expect(result.samples + result.skipped, `bit ${bit}`).toBe(sound.samples + sound.skipped);
  }
  expect(refusals).toBeGreaterThan(0);
}

test.each([
  ['formats/lz4.feather', TABLE],
  ['formats/lz4.feather', { ...TABLE, engine: 'js' }],
  ['formats/zstd.feather', TABLE],
  ['formats/zstd.feather', { ...TABLE, engine: 'js' }],
  ['formats/polars.arrow', TABLE],
  ['matrix/polars-lz4.arrow', MATRIX],
  ['formats/titled.xlsx', { predicted: 'predicted' }],
])('%s, %#', (name, options) => flipBits(fixture(name), (blob) => evaluateFile(blob, options as object)));

test.each([
  ['formats/stream.arrows', TABLE],
  ['matrix/pyarrow-layouts.arrows', MATRIX],
])('%s, through a pipe', (name, options) => flipBits(fixture(name), (blob) => evaluateFile(blob.stream(), options)));

test.each(['truth-text', 'truth-big-endian', 'truth-bool'])('%s.npy', (name) =>
  flipBits(fixture(`formats/${name}.npy`), (blob) => evaluateFile({ truth: blob, predicted: blob })),
);

test.each(['scores-fortran', 'scores-float16'])('%s.npy', (name) => {
  const truth = new Blob([fixture('formats/truth-int64.npy')]);
  return flipBits(fixture(`formats/${name}.npy`), (scores) => evaluateFile({ truth, scores }));
});
