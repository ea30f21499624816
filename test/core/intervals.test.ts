import { describe, expect, test } from 'vitest';
import { type Columns, Evaluator, evaluate, type Options, type Report } from '../../src/index.js';
import { meanOf, middleRange, varianceOf } from '../../src/inference/bootstrap.js';
import { normalReach, normalTails, studentFromNormal } from '../../src/inference/distributions.js';
import { Random } from '../../src/inference/random.js';
import { settingsOf } from '../../src/inference/settings.js';
import frozen from '../reference/inference.json';
import { ENGINES, expectClose, random, rowsWith } from './helpers.js';

const intervalsOf = (columns: Columns, options: Options = {}) =>
  evaluate(columns, { intervals: true, ...options }).intervals as Record<string, [number, number]>;
const whyNone = ({ notes }: Report) => notes.find(({ code }) => code === 'no-interval')?.message;
const width = ([low, high]: [number, number]) => high - low;

describe('against SciPy and statsmodels', () => {
  test('normal and t distributions', () => {
    for (const [z, tails] of frozen.normalTails) expectClose(normalTails(z) / tails, 1, `tails at ${z}`);
    for (const [level, z] of frozen.normalReach) expectClose(normalReach(level), z);
    for (const [freedom, t] of frozen.studentReach)
      expectClose(studentFromNormal(normalReach(0.95), freedom), t, `t on ${freedom}`, 0.02);
  });

  test.each(frozen.wilson)('Wilson for %d of %d', (hits, rows, level, expected) => {
    const columns = rowsWith({ tp: hits, fn: rows - hits, fp: 3, tn: 4 });
    expectClose(intervalsOf(columns, { intervals: { level } }).recall, expected);
  });

  test.each(ENGINES)('DeLong with ties, and mean losses (%s)', (engine) => {
    const { truth, a: scores, intervals } = frozen.scored;
    expectClose(intervalsOf({ truth, scores }, { engine }), intervals);
  });

  test('resampling the table agrees with resampling the rows', () => {
    const { truth, a: scores, f1Interval } = frozen.scored;
    expectClose(intervalsOf({ truth, scores }, { intervals: { resamples: 20_000 } }).f1, f1Interval, 'f1', 0.004);
  });
});

test.each([0.05, 0.5, 1, 7, 1e9])('gamma draws of shape %d have that mean and variance', (shape) => {
  const source = new Random(3);
  const draws = new Float64Array(200_000).map(() => source.gamma(shape));
  expectClose([meanOf(draws) / shape, varianceOf(draws) / shape], [1, 1], 'moments', 0.05);
});

test('percentiles are the values that sorting finds', () => {
  const next = random(1);
  const values = new Float64Array(999).map(() => Math.floor(next() * 300));
  const sorted = values.toSorted();
  expect(middleRange(values, settingsOf({}))).toEqual([sorted[24], sorted[974]]);
});

/** Rows as arrays, so that they can be reordered, split and repeated. */
const TASKS: Record<string, [(next: () => number) => Record<string, unknown>, Options]> = {
  labels: [
    (next) => {
      const truth = Math.floor(next() * 4);
      return { truth, predicted: next() < 0.6 ? truth : Math.floor(next() * 4) };
    },
    { ordinal: true, positive: 2, beta: 2 },
  ],
  binary: [binaryRow, {}],
  binned: [binaryRow, { binned: true }],
  matrix: [
    (next) => {
      const truth = Math.floor(next() * 3);
      return { truth, scores: [0, 1, 2].map((column) => 3 * next() + +(column === truth)) };
    },
    { logits: true, topK: 2 },
  ],
  multilabel: [
    (next) => {
      const rows = [0, 1, 2].map(() => binaryRow(next));
      return { truth: rows.map((row) => row.truth), scores: rows.map((row) => row.scores) };
    },
    { multilabel: true, positive: 1 },
  ],
};

function binaryRow(next: () => number) {
  const truth = +(next() < 0.4);
  return { truth, scores: Math.round(1 + 68 * next() + 30 * truth) / 100 };
}

const columnsOf = (rows: Record<string, unknown>[]) =>
  Object.fromEntries(Object.keys(rows[0]).map((name) => [name, rows.map((row) => row[name])])) as unknown as Columns;

describe.each(Object.entries(TASKS))('%s', (_, [makeRow, options]) => {
  const next = random(8);
  const rows = Array.from({ length: 400 }, () => ({ ...makeRow(next), weights: 1 + Math.floor(3 * next()) }));
  const report = evaluate(columnsOf(rows), { ...options, intervals: true });
  const expected = report.intervals as Record<string, [number, number]>;

  test('every metric lies within its interval, but for those that never have one', () => {
    const never = /^(majorityAccuracy|observedToExpected|ks|equalErrorRate|ece|maxCalibrationError|d2.*)$/;
    expect(Object.keys(expected)).toEqual(Object.keys(report.metrics).filter((name) => !never.test(name)));
    for (const [name, [low, high]] of Object.entries(expected))
      expect(low < report.metrics[name] && report.metrics[name] < high, name).toBe(true);
  });

  test.each(ENGINES)('order, batches and merging change nothing (%s)', (engine) => {
    const [first, second] = [rows.slice(0, 130), rows.slice(130)].map((part) =>
      new Evaluator({ ...options, engine }).update(columnsOf(part.toReversed())),
    );
    const merged = Evaluator.deserialize(second.merge(first).serialize(), { engine, intervals: true });
    expectClose(merged.report().intervals, expected);
  });

  test.each([1e-9, 0.3, 1e12])('nor does scaling sampling weights by %d', (scale) => {
    const scaled = rows.map((row) => ({ ...row, weights: row.weights * scale }));
    expectClose(intervalsOf(columnsOf(scaled), options), expected);
  });

  test('a frequency weight is that many rows', () => {
    const repeated = rows.flatMap(({ weights, ...row }) => Array(weights).fill(row));
    const counted = intervalsOf(columnsOf(rows), { ...options, frequencyWeights: true });
    expectClose(counted, intervalsOf(columnsOf(repeated), options));
  });
});

test('a seed repeats, another differs a little, and a higher level is wider', () => {
  const columns = rowsWith({ tp: 60, fp: 15, fn: 25, tn: 100 });
  const f1At = (intervals: Options['intervals']) => intervalsOf(columns, { intervals }).f1;
  expect(f1At({ seed: 7 })).toEqual(f1At({ seed: 7 }));
  expect(f1At({ seed: 7 })).not.toEqual(f1At(true));
  for (const intervals of [{ seed: 7 }, { resamples: 100 }]) expectClose(f1At(intervals), f1At(true), 'f1', 0.02);
  expect(width(f1At({ level: 0.9999 }))).toBeGreaterThan(1.7 * width(f1At(true)));
});

test('a trillion counted rows are resampled as easily as a hundred', () => {
  const columns = { truth: [1, 1, 0, 0], predicted: [1, 0, 1, 0], weights: [4e11, 1e11, 1e11, 4e11] };
  const { accuracy, kappa } = intervalsOf(columns, { frequencyWeights: true });
  expectClose(width(kappa) / width(accuracy), 2, 'ratio of widths', 0.1);
});

test("weights that are alike for hits and misses give Wilson's interval on Kish's number of rows", () => {
  const columns = rowsWith({ tp: 80, fn: 20, tn: 10 });
  const weights = columns.truth.map((_, row) => (row % 2 ? 1 : 3));
  expectClose(intervalsOf({ ...columns, weights }).recall, intervalsOf(rowsWith({ tp: 64, fn: 16, tn: 1 })).recall);
});

test('precision is as uncertain as its few heavy false positives', () => {
  const columns = rowsWith({ tp: 400, fp: 5, fn: 50, tn: 400 });
  const [low, high] = intervalsOf({ ...columns, weights: columns.truth.map((label) => (label ? 1 : 20)) }).precision;
  // Five events allow a rate of about 2 to 11.5, each of weight 20.
  expectClose([low, high], [400 / (400 + 20 * 11.5), 400 / (400 + 20 * 2.1)], 'precision', 0.03);
});

test('no mistakes is not certainty', () => {
  const { f1, mcc } = intervalsOf(rowsWith({ tp: 20, tn: 20 }));
  expect([f1[1], mcc[1]]).toEqual([1, 1]);
  expect(f1[0]).toBeLessThan(0.95);
});

describe('left out, with a note', () => {
  test('biased metrics, and areas of a perfect ranking', () => {
    const { truth } = rowsWith({ tp: 20, tn: 20 });
    const report = evaluate({ truth, scores: truth.map((label) => 0.2 + 0.6 * label) }, { intervals: true });
    expect(whyNone(report)).toMatch(/rocAuc, averagePrecision, logLoss, brierScore: these rows show no variation/);
    expect(whyNone(report)).toMatch(/ks, equalErrorRate, ece, maxCalibrationError: chance/);
    expect(report.intervals).not.toHaveProperty('rocAuc');
  });

  test('areas with a handful of positives', () => {
    const truth = Array.from({ length: 100 }, (_, row) => +(row % 30 === 5));
    const report = evaluate({ truth, scores: truth.map((_, row) => row / 100) }, { intervals: true });
    expect(whyNone(report)).toMatch(/rocAuc, averagePrecision: there are too few rows/);
  });

  test('macro averages over a rare class, until `averageOver` leaves it out', () => {
    const truth = Array.from({ length: 102 }, (_, row) => (row < 100 ? row % 2 : 2));
    const columns = { truth, predicted: truth.map((label, row) => (row % 7 ? label : 0)) };
    const report = evaluate(columns, { intervals: true });
    expect(whyNone(report)).toMatch(/macroF1.*fewer than 5 rows/);
    expect(report.intervals).not.toHaveProperty('macroF1');
    expect(report.intervals).toHaveProperty('weightedF1');
    expect(intervalsOf(columns, { averageOver: [0, 1] })).toHaveProperty('macroF1');
  });

  test('averaged areas with `binned`', () => {
    const next = random(2);
    const columns = columnsOf(Array.from({ length: 200 }, () => TASKS.matrix[0](next)));
    const report = evaluate(columns, { logits: true, binned: true, intervals: true });
    expect(whyNone(report)).toMatch(/macroRocAuc.*`binned`/);
  });
});

test.each([
  [{ truth: [1], predicted: [1] }, {}],
  [{ truth: ['a', 'a'], predicted: ['a', 'a'] }, {}],
  [{ truth: [0, 0, 0], scores: [0.1, 0.7, 0.2] }, {}],
  [{ truth: [0, 1], scores: [-3, 8] }, {}],
  [{ truth: [0, 1], predicted: [1, 1], confidence: [0.6, 0.9] }, {}],
  [{ truth: [2], scores: [[0.1, 0.2, 0.7]] }, { topK: 3 }],
  [{ truth: [['a'], []], predicted: [[], []] }, { multilabel: true }],
  [{ truth: [[0, 0]], scores: [[0.1, 0.2]] }, { multilabel: true }],
])('degenerate rows give no empty or NaN interval: %j', (columns, options) => {
  const widths = Object.values(intervalsOf(columns, options)).map(width);
  expect(widths.filter((value) => !(value > 0))).toEqual([]);
});
