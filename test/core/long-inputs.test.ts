// Lanes, tables of pairs, carried weights and dropped rows, each against a plain loop or against the clean rows.

import { describe, expect, test } from 'vitest';
import { confusionMatrix, evaluate, f1, ranking, recall, rocAuc } from '../../src/index.js';
import { column, ENGINES, expectClose, random, refusal } from './helpers.js';

const next = random(11);

describe.each([2, 7, 16, 100, 1000])('skewed rows of %i classes', (classes) => {
  const ROWS = 2 ** 20 + 70_003;
  const pick = () => (next() < 0.8 ? 0 : Math.floor(next() * classes));
  const truth = column(classes > 256 ? Int32Array : Uint8Array, ROWS, (row) => (row < classes ? row : pick()));
  const predicted = truth.map((label) => (next() < 0.7 ? label : pick()));
  const eighths = column(Float64Array, ROWS, (row) => (row < classes ? 1 : Math.floor(next() * 8) / 8));

  test.each([undefined, eighths])('are summed exactly (case %#)', (weights) => {
    const matrix = Array.from({ length: classes }, () => Array(classes).fill(0));
    for (let row = 0; row < ROWS; row++) matrix[truth[row]][predicted[row]] += weights?.[row] ?? 1;
    const recalls = matrix.map((cells, label) => cells[label] / cells.reduce((sum, cell) => sum + cell));
    // Twice, since a first call must leave every lane at zero.
    for (const _ of [1, 2]) {
      expectClose(confusionMatrix(truth, predicted, { weights }).toArray(), matrix, 'matrix', 0);
      expectClose(recall(truth, predicted, { weights, average: 'none' }), recalls);
    }
    expect(evaluate({ truth, predicted, weights }).samples).toBe(weights?.filter(Boolean).length ?? ROWS);
  });
});

test.each([
  [Int16Array, -32768],
  [Uint16Array, 65535],
  [Int32Array, 65536],
  [Int32Array, -65536],
  [BigInt64Array, 2 ** 32],
  [BigInt64Array, 2 ** 32 - 3],
  [BigInt64Array, -(2 ** 32)],
])('a %o value of %i is not taken for a small one when it is narrowed', (Type, odd) => {
  const least = Type === Uint16Array ? 0 : -3;
  const truth = column(Type, 100_000, (row) => (row === 90_000 ? odd : least + (row % 7)));
  const matrix = confusionMatrix(truth, truth);
  expect([matrix.labels.length, matrix.count(odd, odd)]).toEqual([8, 1]);
});

test.each([Float32Array, Float64Array])('weights in a %o stay with their rows through the sort', (Weights) => {
  const ROWS = 70_001;
  const truth = column(Uint8Array, ROWS, () => +(next() < 0.3));
  const weights = column(Weights, ROWS, () => 1 + Math.floor(3 * next()));
  const repeated = (values) => Array.from(values).flatMap((value, row) => Array(weights[row]).fill(value));
  for (const Scores of [Float32Array, Float64Array]) {
    const scores = column(Scores, ROWS, (row) => (next() < 0.3 ? 0.5 + next() * 1e-9 : next() + truth[row] - 1));
    const kept = ranking(truth, scores, { weights });
    rocAuc(truth, scores, { weights: weights.toReversed() });
    expectClose(kept.table(), ranking(repeated(truth), repeated(scores)).table(), 'table', 0);
  }
});

describe.each(ENGINES)('rows left out by %s', (engine) => {
  test.each([1, 3, 5, 40])('leave the report of the clean rows, with %i scores in each', (width) => {
    const ROWS = 30_001;
    const classes = Math.max(2, width);
    const truth = column(Int8Array, ROWS, () => (next() < 0.1 ? -100 : Math.floor(next() * classes)));
    const data = column(Float32Array, ROWS * width, () => (next() < 0.05 / width ? Number.NaN : next()));
    const weights = column(Float64Array, ROWS, () => [0, Number.NaN, 1, 2, 3, 4][Math.floor(6 * next())]);
    const site = column(Array, ROWS, (row) => `site ${row % 3}`);
    const cellsOf = (row) => data.subarray(row * width, (row + 1) * width);
    const rows = [...truth.keys()].filter(
      (row) => truth[row] >= 0 && weights[row] > 0 && !cellsOf(row).includes(Number.NaN),
    );
    const clean = (values) => rows.map((row) => values[row]);

    const options = { engine, logits: true };
    const report = evaluate(
      { truth, scores: { data, shape: [ROWS, width] }, weights, groups: { site } },
      { ...options, ignore: -100, missing: 'skip' },
    );
    const expected = evaluate(
      { truth: clean(truth), scores: rows.map(cellsOf), weights: clean(weights), groups: { site: clean(site) } },
      options,
    );
    expectClose(report.metrics, expected.metrics);
    expectClose(report.groups[2].metrics, expected.groups[2].metrics);
    expect(report.skipped).toBe(weights.filter((weight) => weight !== 0).length - rows.length);
  });

  test('do not hide a later fault, nor show their own', () => {
    const truth = column(Float64Array, 20_000, (row) => (row === 9000 ? -100 : row % 2));
    const predicted = truth.map((label, row) => (row === 9000 || row === 19_000 ? 0.5 : label));
    expect(refusal(() => f1(truth, predicted, { engine, ignore: -100 })).place.row).toBe(19_000);
  });
});

test.each([[['', 'a', 'ab', 'é', '日本']], [['cat_1_a', 'cat_2_a', 'cat_3_a', 'dog']]])(
  'texts are told apart, whether or not they start and end alike: %j',
  (names) => {
    const codes = column(Uint8Array, 20_000, (row) => Math.floor(next() * (row < 10_000 ? 1 : names.length)));
    const texts = Array.from(codes, (code) => names[code]);
    const matrix = confusionMatrix(texts, texts);
    expect(names.map((name) => matrix.count(name, name))).toEqual(
      names.map((_, code) => codes.filter((other) => other === code).length),
    );
  },
);
