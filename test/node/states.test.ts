import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import crc32 from 'crc-32';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Evaluator, evaluate } from '../../src/index.js';
import { expectClose, FUZZ_TIMEOUT, fuzzRuns, refusal } from '../core/helpers.js';
import { EVALUATIONS, NEW_IN_VERSION_2 } from '../fixtures/states.js';
import { inProject } from '../support/command.js';

const folder = inProject('test/fixtures/states');
const saved = (version, name) => new Uint8Array(readFileSync(join(folder, version, `${name}.state`)));
const kinds = Object.entries(EVALUATIONS);

const SAMPLES = { v1: EVALUATIONS, v2: NEW_IN_VERSION_2 };

describe.each(readdirSync(folder))('states of format %s', (version) => {
  test.each(Object.entries(SAMPLES[version]))('%s opens whole, and takes more rows', (name, [columns, options]) => {
    const opened = Evaluator.deserialize(saved(version, name));
    expectClose(opened.report(), evaluate(columns, options));
    const twice = new Evaluator(options).update(columns).update(columns);
    expectClose(opened.update(columns).report(), twice.report());
  });
});

test.each(kinds)('%s: shards saved row by row merge into the whole, in any order', (_, [columns, options]) => {
  const part = (column, row) =>
    column.slice
      ? column.slice(row, row + 1)
      : Object.fromEntries(Object.entries(column).map(([name, values]) => [name, part(values, row)]));
  const shards = Array.from(columns.truth, (_, row) => new Evaluator(options).update(part(columns, row))).concat(
    new Evaluator(options),
  );
  const merged = shards
    .reverse()
    .map((shard) => Evaluator.deserialize(shard.serialize()))
    .reduce((whole, shard) => whole.merge(shard));
  expectClose(merged.report(), evaluate(columns, options));
});

test('a state that the command saved still tells of the rows that it could not read', () => {
  const { skipped, samples, notes } = Evaluator.deserialize(saved('v2', 'bad-rows')).report();
  expect([samples, skipped]).toEqual([3, 1]);
  expect(notes.map(({ message }) => message).join()).toMatch(/run\.csv.*line 3/);
});

function resealed(bytes) {
  new DataView(bytes.buffer).setInt32(bytes.length - 4, crc32.buf(bytes.subarray(0, -4)), true);
  return bytes;
}

test('a damaged, newer or foreign state is refused by name', () => {
  const bytes = saved('v1', 'scores');
  const open = (state) => refusal(() => Evaluator.deserialize(state)).message;
  for (let at = 12; at < bytes.length; at++) expect(open(bytes.with(at, bytes[at] ^ 16))).toMatch(/damaged/);
  expect(open(bytes.subarray(0, -1))).toMatch(/damaged or cut short/);
  expect(open(resealed(bytes.with(8, 3)))).toMatch(/version 3.*Upgrade/);
  expect(open(new TextEncoder().encode('truth,predicted\n'))).toMatch(/not a saved state/);
  expect(
    refusal(() => Evaluator.deserialize(bytes).merge(Evaluator.deserialize(saved('v1', 'scores-binned')))).message,
  ).toMatch(/`threshold`/);
});

test('a wrong state with a right checksum gives a report or a refusal, and never a crash', {
  timeout: FUZZ_TIMEOUT,
}, () => {
  const states = Object.entries(SAMPLES).flatMap(([version, samples]) =>
    Object.keys(samples).map((name) => saved(version, name)),
  );
  const changes = fc.array(
    fc.tuple(
      fc.nat().map((place) => (place * 2654435761) % 2 ** 20),
      fc.oneof(fc.nat(255), fc.constantFrom(0, 1, 2, 48, 49, 50, 57)),
    ),
    { minLength: 1, maxLength: 3 },
  );
  fc.assert(
    fc.property(fc.nat(states.length - 1), changes, (kind, edits) => {
      const bytes = states[kind].slice();
      for (const [place, byte] of edits) bytes[place % bytes.length] = byte;
      try {
        expect(Evaluator.deserialize(resealed(bytes)).report().samples).toBeGreaterThanOrEqual(0);
      } catch (error) {
        if (error.name !== 'AciertoError') throw error;
      }
    }),
    fuzzRuns(3000),
  );
});
