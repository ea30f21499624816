// The kernel takes runs of alike cells by separate ways, so each kind of decimal comes in runs here, and mixed.

import { expect, test } from 'vitest';
import { Scanner } from '../../src/engine/wasm/scan/scanner.js';
import { evaluateFile } from '../../src/files/index.js';
import { FUZZ_TIMEOUT, fuzzRuns, random } from './helpers.js';

function parse(texts, mark = '.', ending = '\n') {
  const scanner = Scanner.borrow('wasm');
  const { written } = new TextEncoder().encodeInto(texts.map((text) => `x;${text}${ending}`).join(''), scanner.text);
  const { words, at } = scanner;
  let cell = at.ends / 4;
  words[cell++] = at.text - 1;
  for (let byte = 0; byte < written; byte++)
    if (scanner.text[byte] === 59 || scanner.text[byte] === 10) words[cell++] = at.text + byte;
  scanner.width = 2;
  const values = new Float64Array(texts.length);
  const hard = scanner.parseDecimals(1, mark, values);
  scanner.release();
  return { values, hard };
}

const next = random(7);
const below = (limit) => Math.floor(next() * limit);
const digits = (count) => Array.from({ length: count }, () => below(10)).join('');
const double = () => next() + next() / 2 ** 32;

const KINDS = {
  short: () => `${digits(1)}.${digits(below(15))}`,
  digit: () => digits(1),
  long: () => `${digits(1)}.${digits(15 + below(4))}`,
  small: () => `0.0${digits(17 + below(3))}`,
  double: () => String(double() * 10 ** (below(12) - 8)),
  exponent: () => (double() * 10 ** (below(500) - 250)).toExponential(below(19)),
};

test.each(Object.keys(KINDS))('%s decimals all parse to what Number() gives', { timeout: FUZZ_TIMEOUT }, (kind) => {
  for (let run = 0; run < fuzzRuns(4).numRuns; run++) {
    const makers = [...Object.values(KINDS), ...Array(run % 2 ? 100 : 0).fill(KINDS[kind])];
    const make = run % 4 === 0 ? KINDS[kind] : () => makers[below(makers.length)]();
    const texts = Array.from({ length: 3001 }, () => (next() < 0.3 ? '-' : '') + make());
    const [mark, ending] = run % 2 ? [',', '\r\n'] : ['.', '\n'];
    const { values, hard } = parse(
      texts.map((text) => text.replace('.', mark)),
      mark,
      ending,
    );
    expect(texts.filter((text, row) => !hard.includes(row) && !Object.is(values[row], Number(text)))).toEqual([]);
    // Only an exact tie is left, and only a large whole number can be one.
    expect(hard.map((row) => texts[row]).filter((text) => Math.abs(Number(text)) < 2 ** 50)).toEqual([]);
  }
});

test.each(['0.25', '0.12345678901234567'])('among cells like %s, what is no decimal is left', (usual) => {
  const odd = [
    '',
    '-',
    '.',
    '0.2x',
    '0.2:',
    '0./',
    '0,25',
    '--0.5',
    '0..5',
    'x.5',
    '0.x2345678901234567890',
    '9007199254740993',
  ];
  const texts = odd.flatMap((text, at) => [...Array(80 + at).fill(usual), text]);
  const { values, hard } = parse(texts);
  expect(hard.map((row) => texts[row])).toEqual(odd);
  expect(new Set(values)).toEqual(new Set([Number(usual), Number.NaN]));
});

test('a cell of 50,000 digits is read', async () => {
  const long = `0.${'0'.repeat(25_000)}${'7'.repeat(25_000)}e25000`;
  for (const text of [`truth,score\n1,${long}\n0,0.1`, `{"truth":1,"score":${long}}\n{"truth":0,"score":0.1}`])
    expect((await evaluateFile(new Blob([text]))).metrics.brierScore).toBeCloseTo(((2 / 9) ** 2 + 0.01) / 2, 12);
});
