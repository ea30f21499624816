// Lines that fit a template never meet JSON.parse, so the JS engine, which parses every line, is the reference.

import fc from 'fast-check';
import { expect, test } from 'vitest';
import { evaluateFile, loadFile } from '../../src/files/index.js';
import { evaluate } from '../../src/index.js';
import { expectClose, FUZZ_TIMEOUT, fuzzRuns, random } from './helpers.js';

const outcome = (bytes, options) =>
  evaluateFile(new File([bytes], 'run.jsonl'), options).then(
    (report) => ({ ...report, curves: undefined }),
    ({ code, message }) => ({ code, message }),
  );

async function expectAlike(bytes, options = {}) {
  const [scanned, parsed] = [await outcome(bytes, options), await outcome(bytes, { ...options, engine: 'js' })];
  expectClose(scanned, parsed);
  return scanned;
}

const VALID = ['0', '-0', '12', '1.5', '-1.5e-3', '1E+2', '1e2', 'true', 'false', 'null', '""', '"é"', '"a\\"b\\\\"'];
const LONG = ['"\\u00e9\\n\\/"', `"${'long text '.repeat(9)}"`, '1'.repeat(40), `0.${'3'.repeat(40)}`, '[1]', '{}'];
const INVALID = ['01', '1.', '.5', '-', '+1', '1e', '1e+', 'tru', 'falsy', '"\\x"', '"\\u12g4"', '"a\tb"', '"a', ''];

/** The first 64 KiB are parsed anyway, for the columns' names, so what the scanner must judge comes after them. */
const opening = (line) => line(`"${'-'.repeat(33_000)}"`).repeat(2);
const around = (value) => {
  const line = (x) => `{"x":${x},"truth":1,"predicted":0}\n`;
  return opening(line) + line(value) + line('1');
};

test.each([...VALID, ...LONG])('the value %s is passed over', async (value) => {
  expect((await expectAlike(around(value))).samples).toBe(4);
});

test.each(INVALID)('the value %j is refused by its line, though it is not used', async (value) => {
  expect((await expectAlike(around(value))).message).toMatch(/line 3: this is not valid JSON/);
});

test('any values, shapes and damage give what parsing every line does', { timeout: FUZZ_TIMEOUT }, async () => {
  const spell = (x, truth = '1', score = '0.5', end = '\n') =>
    `{"x": ${x}, "truth": ${truth}, "out": {"p": ${score}}}${end}`;
  const line = fc
    .tuple(
      fc.constantFrom(...VALID, ...LONG),
      fc.constantFrom('0', '1', '1.0', 'true', '"1"', 'null'),
      fc.constantFrom('0.25', '1', '1e-7', '0.1234567890123456789012', '"0.5"', 'null', '"NA"'),
      fc.constantFrom('\n', '\n', '\n', '\n', '\n', '\n', '\r\n', '\n\n'),
    )
    .map((parts) => spell(...parts));
  const damage = fc.option(fc.tuple(fc.nat(), fc.constantFrom(0, 10, 13, 34, 44, 48, 92, 125, 255)), { freq: 2 });
  await fc.assert(
    fc.asyncProperty(fc.array(line, { minLength: 1, maxLength: 6 }), damage, async (lines, spoilt) => {
      const bytes = new TextEncoder().encode(lines.join(''));
      if (spoilt) bytes[spoilt[0] % bytes.length] = spoilt[1];
      await expectAlike(new Blob([opening(spell), bytes]), { scores: 'out.p', missing: 'skip' });
    }),
    fuzzRuns(1500),
  );
});

test('long files keep their rows and line numbers across windows and changes of shape', async () => {
  const next = random(3);
  const records = Array.from({ length: 30_000 }, (_, row) => ({
    ...(row % 9000 === 8999 && { note: ['odd'] }),
    truth: row % 3,
    logits: [next(), -next(), 1e-8 * next()],
  }));
  const text = records.map((record) => JSON.stringify(record)).join('\n');
  const options = { scores: 'logits', logits: true };
  const columns = { truth: records.map(({ truth }) => truth), scores: records.map(({ logits }) => logits) };
  const { metrics } = evaluate(columns, { logits: true });
  expectClose((await expectAlike(text, options)).metrics, metrics);
  const loaded = await loadFile(new Blob([text]), options);
  expectClose(evaluate(loaded.columns, { logits: true }).metrics, metrics);

  const { message } = await outcome(`${text}\n{"truth":1,"logits":[0,null,0]}`, options);
  expect(message).toMatch(/line 30001: column "logits"\[1\] is missing/);
});

test('an id in quotes stays text, even if it spells a number', async () => {
  const [truth, predicted] = [
    new Blob(['{"id":"1e3","truth":1}\n{"id":"1000","truth":0}\n']),
    new Blob(['{"id":"1000","predicted":0}\n{"id":"1e3","predicted":1}\n']),
  ];
  expect((await evaluateFile({ truth, predicted }, { id: 'id' })).metrics.accuracy).toBe(1);
});

test('files read at once or in turn share no labels', async () => {
  const files = ['ab', 'ba', 'cd'].map(([x, y]) => new Blob([`truth,predicted\n${x},${x}\n${y},${x}\n`]));
  const confusions = async (file) => (await evaluateFile(file)).confusions.map((c) => c.truth + c.predicted);
  expect(await Promise.all(files.map(confusions))).toEqual([['ba'], ['ab'], ['dc']]);
  for (const [index, expected] of ['ba', 'ab', 'dc'].entries())
    expect(await confusions(files[index])).toEqual([expected]);
});

test("a path to a list's length is not taken for a value", async () => {
  const text = '{"truth":1,"hits":[0]}\n{"truth":1,"hits":[0]}\n{"truth":0,"hits":[]}\n';
  expect((await expectAlike(text, { predicted: 'hits.length' })).metrics.accuracy).toBe(1);
});

test('a list that holds text, or changes its length, is refused by its line', async () => {
  const good = '{"truth":1,"p":[0.2,0.3,0.5]}\n'.repeat(10);
  expect((await expectAlike(`${good}{"truth":1,"p":["low",0.3,0.5]}\n`, { scores: 'p' })).message).toMatch(/line 11/);
  expect((await outcome(`${good}{"truth":1,"p":[0.2,0.3,0.4,0.1]}\n`, { scores: 'p' })).message).toMatch(/line 11/);
});

test.each(['wasm', 'js'])('long runs of lines without their list of scores are skipped, by %s', async (engine) => {
  const [good, blank] = ['{"y":1,"l":[1,2,0]}\n{"y":2,"l":[2,1,0]}\n', '{"y":2,"l":null}\n'];
  const options = { engine, truth: 'y', scores: 'l', logits: true, missing: 'skip' };
  for (const parts of [
    [good, blank],
    [blank.repeat(9000), good],
    [good, blank.repeat(9000), good],
  ]) {
    const skipped = parts.join('').split('null').length - 1;
    expect(await evaluateFile(new Blob(parts), options)).toMatchObject({ skipped, metrics: { accuracy: 0.5 } });
    const { columns } = await loadFile(new Blob(parts), options);
    expect(evaluate(columns, { logits: true, missing: 'skip' })).toMatchObject({ skipped, metrics: { accuracy: 0.5 } });
  }
});
