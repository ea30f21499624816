// Both engines against a count in a Map, on columns shaped to reach each of the WASM engine's methods.

import { describe, expect, test } from 'vitest';
import { accuracy, allocate, confusionMatrix, evaluate, f1, precision, recall } from '../../src/index.js';
import { column, ENGINES, expectClose, random, refusal } from './helpers.js';

/** Past the rows at which pairs are packed, with a last window that is no whole vector. */
const LONG = 2 ** 16 + 8192 + 37;

function countByHand(truth, predicted, weights, ignore) {
  const classes = new Map();
  const outcomesOf = (label) => classes.get(label) ?? classes.set(label, { tp: 0, fp: 0, fn: 0 }).get(label);
  let rows = 0;
  for (let row = 0; row < truth.length; row++) {
    const weight = weights ? weights[row] : 1;
    if (weight === 0 || Number(truth[row]) === ignore) continue;
    rows++;
    const [actual, given] = [outcomesOf(truth[row]), outcomesOf(predicted[row])];
    if (actual === given) actual.tp += weight;
    else [actual.fn, given.fp] = [actual.fn + weight, given.fp + weight];
  }
  const labels = [...classes.keys()].sort((a, b) => (a < b ? -1 : 1));
  return { rows, labels, outcomes: labels.map((label) => classes.get(label)) };
}

/** The one-line functions count margins alone, and `confusionMatrix` counts cells. */
function check(truth, predicted, { weights, ignore } = {}) {
  const { labels, outcomes } = countByHand(truth, predicted, weights, ignore);
  const rates = outcomes.map(({ tp, fp, fn }) => (2 * tp) / (2 * tp + fp + fn));
  for (const engine of ENGINES) {
    const options = { engine, weights, ignore, average: 'none' };
    expectClose(f1(truth, predicted, options), rates, `${engine} margins`);
    const matrix = confusionMatrix(truth, predicted, options);
    expectClose(matrix.labels.map(BigInt), labels.map(BigInt), `${engine} labels`);
    expectClose(
      matrix.labels.map((label) => matrix.outcomes(label)),
      outcomes,
      `${engine} cells`,
    );
  }
}

/** Truth from `labelAt(row, draw)`, and predictions that agree with it about half the time. */
function columns(Type, rows, labelAt, PredictedType = Type) {
  const next = random(rows);
  const truth = column(Type, rows, (row) => labelAt(row, next()));
  return [truth, column(PredictedType, rows, (row) => (next() < 0.5 ? truth[row] : labelAt(row, next())))];
}

const among =
  (count, least = 0, step = 1) =>
  (_row, draw) =>
    least + Math.floor(draw * count) * step;
const oneOf =
  (...labels) =>
  (_row, draw) =>
    labels[Math.floor(draw * labels.length)];
/** Each shape takes over at a row that is inside a window. */
const inTurn =
  (rows, ...shapes) =>
  (row, draw) =>
    shapes[Math.floor(row / rows)](row, draw);
const someWeights = (Type, rows) => column(Type, rows, (row) => (row % 7 === 3 ? 0 : 0.25 + (row % 11) / 3));

const SHAPES = [
  ['binary', Uint8Array, LONG, among(2)],
  ['binary, over several long windows', Uint8Array, 300_001, among(2)],
  ['a run of ones that would overflow a byte lane', Uint8Array, LONG, (row) => +(row > 0)],
  ['pairs', Uint8ClampedArray, LONG, among(10)],
  ['sixteen classes', Uint8Array, LONG, among(16)],
  ['every byte', Uint8Array, LONG, among(256)],
  ['-1 and 1', Int8Array, LONG, oneOf(-1, 1)],
  ['every signed byte', Int8Array, 9001, among(256, -128)],
  ['the ends of 16 bits', Int16Array, 9001, oneOf(-32768, -1, 0, 32767)],
  ['the ends of 16 unsigned bits', Uint16Array, 9001, oneOf(0, 256, 65535)],
  ['a thousand classes', Int32Array, LONG, among(1000)],
  ['a thousand classes around zero', Float32Array, LONG, among(1000, -300)],
  ['the ends of 32 bits', Int32Array, LONG, oneOf(-(2 ** 31), -1, 0, 2 ** 31 - 1)],
  ['unsigned values that wrap to -1', Uint32Array, 9001, oneOf(0, 1, 2 ** 32 - 1)],
  ['unsigned 64-bit values that wrap to -1', BigUint64Array, 9001, oneOf(0n, 1n, 2n ** 64n - 1n)],
  ['floats past the rounding trick', Float32Array, 9001, oneOf(0, 2 ** 22 + 1, -(2 ** 23), 2 ** 24, 2 ** 100)],
  ['doubles, with both zeros', Float64Array, LONG, oneOf(-0, 0, 1, 2 ** 32, 2 ** 51 + 1, -(2 ** 60))],
  ['small 64-bit labels', BigInt64Array, LONG, among(10, -3)],
  [
    '64-bit labels that differ in the high half',
    BigInt64Array,
    9001,
    oneOf(0n, 1n, 2n ** 32n, 2n ** 32n + 1n, -(2n ** 63n)),
  ],
  ['unsigned 64-bit labels', BigUint64Array, 9001, oneOf(0n, 2n ** 53n, 2n ** 53n + 1n, 2n ** 64n - 1n)],
  ['a plain array', Array, LONG, among(300, -5, 401)],
  [
    'bytes that widen inside long windows',
    Uint8Array,
    280_000,
    inTurn(70_000, among(2), among(3), among(16), among(200)),
  ],
  [
    'binary, then pairs, dense, negative, margins and interned',
    Int32Array,
    120_000,
    inTurn(20_000, among(2), among(9), among(40), among(40, -9), among(3000, -700), among(50, 0, 1e7)),
  ],
  [
    '64-bit labels that are interned only late',
    BigInt64Array,
    30_000,
    inTurn(15_000, among(5), oneOf(1n, 3n, 2n ** 40n)),
  ],
];

describe.each(SHAPES)('%s', (_name, Type, rows, labelAt) => {
  const [truth, predicted] = columns(Type, rows, labelAt);
  test('plain', () => check(truth, predicted));
  test('with weights, some of them 0', () =>
    check(truth, predicted, { weights: someWeights(rows % 2 ? Float64Array : Float32Array, rows) }));
});

test('more distinct values and cells than an interner holds', () => {
  const rows = 140_000;
  const truth = column(Float64Array, rows, (row) => row * 5000);
  const predicted = truth.map((label, row) => (row % 4 ? label : truth[(row * 7) % rows]));
  check(truth, predicted);
  const { ece, accuracy: right } = evaluate({ truth, predicted, confidence: new Float32Array(rows).fill(1) }).metrics;
  expectClose(ece, 1 - right);
});

test('every length around a vector and a window', () => {
  for (const rows of [...Array(70).keys()].slice(8).concat(8191, 8192, 8193)) {
    for (const [Type, count] of [
      [Uint8Array, 2],
      [Int32Array, 5],
      [Int16Array, 300],
    ]) {
      const [truth, predicted] = columns(Type, rows + 1, among(count)).map((values) => values.subarray(1));
      check(truth, predicted);
      check(truth, predicted, { weights: someWeights(Float64Array, rows) });
    }
  }
});

test.each([
  [3, Int8Array],
  [1000, Int32Array],
  [1000, Float64Array],
  [1000, Array],
])('`ignore` among %i classes', (count, Type) => {
  const [truth, predicted] = columns(Type, LONG, among(count));
  for (let row = 0; row < LONG; row += 3) truth[row] = -100;
  check(truth, predicted, { ignore: -100 });
  check(truth, predicted, { ignore: 2 });
  for (const engine of ENGINES) {
    expect(evaluate({ truth, predicted }, { engine, ignore: -100 }).skipped).toBe(Math.ceil(LONG / 3));
  }
});

test('columns of two types, whose ranges differ', () => {
  check(...columns(Uint8Array, LONG, among(12), Float64Array));
  const [truth, predicted] = columns(Int16Array, LONG, among(900), Int32Array);
  check(truth, predicted.fill(-40, 50_000, 50_010));
  check(predicted, truth);
});

describe.each(ENGINES)('%s', (engine) => {
  test.each([
    [2, 3],
    [40, 100],
    [3000, 40],
  ])('%i classes in %i groups', (count, groupCount) => {
    const [truth, predicted] = columns(Int32Array, 20_011, among(count));
    const group = column(Int32Array, truth.length, (row) => ((row * 31) % groupCount) * 1e6 - 1);
    const { groups } = evaluate({ truth, predicted, groups: { group } }, { engine });
    expect(groups).toHaveLength(groupCount);
    for (const own of [groups[0], groups.at(-1)]) {
      const weights = group.map((value) => +(value === own.group.group));
      const { rows, outcomes } = countByHand(truth, predicted, weights);
      expect(own.samples).toBe(rows);
      expectClose(
        own.classes.filter(({ tp, fp, fn }) => tp + fp + fn > 0),
        outcomes,
      );
    }
  });

  test.each([2, 10, 200, 3000])('a refusal among %i classes leaves the next call right', (count) => {
    const [truth, predicted] = columns(count > 256 ? Int32Array : Uint8Array, LONG, among(count));
    const weights = someWeights(Float64Array, LONG);
    const labels = [...Array(count).keys()];
    const calls = [undefined, weights].map((given) => () => [
      accuracy(truth, predicted, { engine, weights: given }),
      confusionMatrix(truth, predicted, { engine, weights: given }).mcc(),
    ]);
    const expected = calls.map((call) => call());
    const row = LONG - 41;
    const faults = [
      [Float32Array.from(predicted).fill(0.5, row), {}],
      [predicted.slice().fill(count, row), { labels }],
      [predicted.slice().fill(count, row), { labels, weights }],
      ...[-1, Number.NaN, Infinity].map((bad) => [predicted, { weights: weights.slice().fill(bad, row, row + 1) }]),
    ];
    for (const [given, options] of faults) {
      for (const refused of [accuracy, confusionMatrix]) {
        expect(refusal(() => refused(truth, given, { engine, ...options })).place.row).toBe(row);
        expect(calls.map((call) => call())).toEqual(expected);
      }
    }
  });

  test('a label in a row of weight 0 is not there, even a bad one', () => {
    const options = { engine, weights: [1, 0, 0, 2, 0], average: 'none' };
    expect(recall([0, 7, 0.5, 1, null], [0, 7, 9, 1, 1], options)).toEqual([1, 1]);
    expect(precision(Float32Array.of(0, 7, 0.5, 1, Number.NaN), [1, 7, 9, 1, 1], options)).toEqual([0, 2 / 3]);
  });
});

test.each([
  [Uint8Array, 2],
  [Uint8Array, 10],
  [Int32Array, 1000],
])('allocated columns are read in place: %#', (Type, count) => {
  const rows = 150_001;
  const { truth, predicted, weights } = allocate(rows, { truth: Type, predicted: Type, weights: Float64Array });
  expect(truth.buffer).toBe(weights.buffer);
  const given = [...columns(Type, rows, among(count)), someWeights(Float64Array, rows)];
  for (const [at, values] of [truth, predicted, weights].entries()) values.set(given[at]);
  check(truth, predicted);
  check(truth.subarray(3, 99_998), predicted.subarray(3, 99_998), { weights: weights.subarray(3, 99_998) });
  check(truth, given[1]);
  expectClose([truth, predicted, weights], given, 'the columns', 0);
});
