// Paths that only long or unusual inputs take, each against the JS engine or a plain loop.

import { describe, expect, test } from 'vitest';
import { valueAt } from '../../src/dataset/column.js';
import { readColumn } from '../../src/dataset/inputs/read.js';
import { take } from '../../src/dataset/take.js';
import { selectEngine } from '../../src/engine/engine.js';
import { binKeys, calibrate } from '../../src/engine/rank.js';
import { allocate, confusionMatrix, Evaluator, evaluate, f1, ranking } from '../../src/index.js';
import { column, ENGINES, expectClose, random, refusal } from './helpers.js';

const next = random(7);
const below = (count: number) => () => Math.floor(next() * count);

function expectEnginesAgree(call: (options) => unknown): void {
  expectClose(call({ engine: 'wasm' }), call({ engine: 'js' }));
}

describe('long columns of small codes', () => {
  const ROWS = 150_001;
  /** A wider value first shows in the middle of a long window. */
  const widening = (Type, early: number, late: number) =>
    column(Type, ROWS, (row) => below(row < 100_003 ? early : late)());

  test.each([
    [Uint8Array, 2, 3],
    [Uint8Array, 16, 256],
    [Uint8Array, 17, 3],
    [Int32Array, 5, 256],
    [Int32Array, 5, 257],
  ])('count by group (case %#)', (Type, classes, groups) => {
    const columns = {
      truth: widening(Type, 2, classes),
      predicted: widening(Type, 2, classes),
      groups: { site: widening(Type, 2, groups) },
    };
    expectEnginesAgree((options) => evaluate(columns, options));
  });

  test.each([2, 3, 16, 200])('count %i classes, with and without weights, copied and in place', (classes) => {
    const copied = {
      truth: widening(Uint8Array, 2, classes),
      predicted: widening(Uint8Array, 2, classes),
      weights: column(Float64Array, ROWS, (row) => [0, -0, next(), next()][row % 4]),
    };
    const inPlace = allocate(ROWS, { truth: Uint8Array, predicted: Uint8Array, weights: Float64Array });
    for (const name of Object.keys(copied)) inPlace[name].set(copied[name]);
    for (const { truth, predicted, weights: doubles } of [copied, inPlace]) {
      for (const weights of [undefined, doubles, new Float32Array(doubles)]) {
        expectEnginesAgree((options) => confusionMatrix(truth, predicted, { ...options, weights }).toArray());
        expectEnginesAgree((options) => f1(truth, predicted, { ...options, weights, average: 'none' }));
      }
    }
  });

  test.each([3, 200])('of %i classes refuse a bad weight by its place, and leave no sums behind', (classes) => {
    const [truth, predicted] = [widening(Uint8Array, 2, classes), widening(Uint8Array, 2, classes)];
    const weights = column(Float64Array, ROWS, next);
    for (const [row, bad] of [
      [70_001, Number.NaN],
      [ROWS - 1, -1e-300],
      [9000, Infinity],
    ]) {
      const spoilt = weights.slice().fill(bad, row, row + 1);
      const { place } = refusal(() => f1(truth, predicted, { weights: spoilt, average: 'macro' }));
      expect(place).toEqual({ argument: 'weights', row });
      expectEnginesAgree((options) => f1(truth, predicted, { ...options, weights, average: 'none' }));
    }
  });
});

describe.each(ENGINES)('calibration bins in %s', (engine) => {
  test.each([1, 3, 10, 49, 10_000])('are closed on the right, with %i of them', (bins) => {
    const edges = Array.from({ length: bins + 1 }, (_, edge) => edge / bins);
    const values = [-0, -1e-5, 1 + 1e-5, ...edges.flatMap((edge) => [edge, edge * (1 + 2 ** -52)])];
    const cameTrue = column(Uint8Array, values.length, below(2));
    for (const confidences of [new Float32Array(values), new Float64Array(values)]) {
      for (const weights of [undefined, column(Float32Array, values.length, next)]) {
        const [sums, expected] = [new Float64Array(3 * bins), new Float64Array(3 * bins)];
        for (const [row, value] of confidences.entries()) {
          const [confidence, weight] = [Math.min(1, Math.max(0, value)), weights?.[row] ?? 1];
          let bin = Math.max(0, Math.floor(confidence * bins) - 2);
          while (confidence > edges[bin + 1]) bin++;
          expected[3 * bin] += weight;
          expected[3 * bin + 1] += weight * confidence;
          expected[3 * bin + 2] += weight * cameTrue[row];
        }
        calibrate(selectEngine(engine), confidences, cameTrue, weights, sums);
        expectClose(sums, expected);
      }
    }
  });
});

test('infinite logits are calibrated alike by both engines', () => {
  const scores = [
    [Infinity, Infinity, 0],
    [-Infinity, -Infinity, -Infinity],
    [0, -Infinity, Infinity],
  ];
  expectEnginesAgree((options) => evaluate({ truth: [0, 1, 2], scores }, { ...options, logits: true }).metrics);
});

test.each([2, 2047, 2048, 2049, 9001])('the threshold sweep agrees over %i rows, however they tie', (rows) => {
  const truth = column(Uint8Array, rows, (row) => (row < 2 ? row : below(2)()));
  for (const levels of [1, 2, 700, 2 ** 24]) {
    const scores = column(Float32Array, rows, () => below(levels)() / levels);
    expectEnginesAgree((options) => evaluate({ truth, scores }, { ...options, threshold: { maximize: 'mcc' } }));
    const { metrics } = evaluate({ truth, scores });
    const copy = ranking(truth, scores);
    expectClose(metrics, { rocAuc: copy.rocAuc(), averagePrecision: copy.averagePrecision(), ks: copy.ks() });
  }
});

describe('kept rows that are sorted from their pieces', () => {
  const ENDS = [1, 4097, 4100, 700_001, 2 ** 20 + 77];
  const truth = column(Uint8Array, ENDS[4], below(2));
  const scores = column(Float32Array, ENDS[4], (row) => (next() + truth[row] / 4) / 1.25);
  const pairs = column(Float32Array, 2 * ENDS[4], (at) => (at % 2 ? scores[at >> 1] : 1 - scores[at >> 1]));
  const rowsFrom = (start: number, end: number, width: number) => ({
    truth: truth.subarray(start, end),
    scores:
      width === 1 ? scores.subarray(start, end) : { data: pairs.subarray(2 * start, 2 * end), shape: [end - start, 2] },
  });

  test.each([
    [1, {}],
    [1, { engine: 'js' }],
    [1, { intervals: { resamples: 100 }, threshold: { maximize: 'f1' } }],
    [2, {}],
  ])('report as one batch does: %i columns, %j', (width, options) => {
    const evaluator = new Evaluator(options);
    for (const [index, end] of ENDS.entries()) evaluator.update(rowsFrom(ENDS[index - 1] ?? 0, end, width));
    expectClose(evaluator.report(), evaluate(rowsFrom(0, ENDS[4], width), options), 'report', 1e-11);
  });
});

test.each([{}, { binned: true }])('later rows change neither a report nor a merged evaluator: %j', (options) => {
  const batch = () => ({ truth: [0, 0, 1, 1], predicted: [0, 1, 0, 1], scores: column(Array, 4, next) });
  const source = new Evaluator(options).update(batch());
  const report = source.report();
  const frozen = structuredClone(report);
  const target = new Evaluator(options).merge(source);
  for (let count = 0; count < 1100; count++) target.update(batch());
  expect(target.report().samples).toBe(4404);
  expect(source.report()).toEqual(frozen);
  expect(source.update(batch()).merge(source).report().samples).toBe(16);
  expect(report).toEqual(frozen);
});

test('a matrix is not changed by a merge', () => {
  const matrix = confusionMatrix([0, 0, 1], [0, 1, 1]);
  expect(matrix.merge(matrix).count(0, 1)).toBe(2);
  expect(matrix.count(0, 1)).toBe(1);
});

test('a plain array of mixed kinds is read as its values are', () => {
  const kinds = [0, -0, 1, 15, 16, 65_535, 65_536, -1, 0.5, 2 ** 32, Number.NaN, true, false, '1', 1n, null, undefined];
  const data = column(Array, 3000, () => kinds[below(kinds.length)()]);
  const read = readColumn(data, 'truth', 'label');
  // A dictionary has one entry for 0 and -0.
  const unsigned = (value) => (value === 0 ? 0 : value);
  expect(data.map((_, row) => unsigned(valueAt(read, row)))).toEqual(data.map(unsigned));
});

test.each([Uint8Array, Int16Array, Float32Array, Float64Array, BigInt64Array])(
  'take reads a subarray at an odd offset (case %#)',
  (Type) => {
    const data = column(Type, 40, (at) => at).subarray(3);
    const order = [5, 0, 5, 8];
    for (const width of [1, 2, 3, 4]) {
      const expected = order.flatMap((row) => [...data.subarray(row * width, (row + 1) * width)]);
      expect([...take(data, new Uint32Array(order), width)]).toEqual(expected);
    }
  },
);

test.each([Float32Array, Float64Array])('both engines give the same keys of bins for a %o', (Type) => {
  const edges = [0, 5e-324, 1e-30, 0.25, 0.5, 0.75, 1, 2, 1e300, Infinity].flatMap((value) => [value, -value]);
  const near = edges.flatMap((edge) => [1 + 2 ** -52, 1 - 2 ** -53, 1 + 2 ** -10, 1 - 2 ** -20].map((by) => edge * by));
  const scores = Type.from([...edges, ...near, ...column(Array, 301, () => 4 * next() - 2)]);
  const truth = column(Uint8Array, scores.length, below(2));
  for (const cutoff of [0.5, 0, Number.NaN]) {
    const [wasm, js] = ENGINES.map((engine) => {
      const keys = new Int32Array(scores.length);
      binKeys(selectEngine(engine), scores, truth, cutoff, keys);
      return keys;
    });
    expect(wasm).toEqual(js);
  }
});
