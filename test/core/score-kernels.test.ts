// The kernels on scores against plain arithmetic, on inputs shaped to reach each of their paths.

import { describe, expect, test } from 'vitest';
import { allocate, argmax, brierScore, evaluate, f1, logLoss, ranking, rocAuc } from '../../src/index.js';
import { column, ENGINES, expectClose, random, refusal } from './helpers.js';

const FLOATS = [Float32Array, Float64Array];

/** The threshold table, from the built-in sort. */
function tableByHand(truth, scores, weights) {
  const threshold = [...new Set(scores.toSorted().reverse())];
  const places = new Map(threshold.map((score, at) => [score, at]));
  const [fp, tp] = [0, 1].map(() => new Float64Array(threshold.length));
  for (let row = 0; row < truth.length; row++) (truth[row] ? tp : fp)[places.get(scores[row])] += weights?.[row] ?? 1;
  for (let at = 1; at < threshold.length; at++) [tp[at], fp[at]] = [tp[at] + tp[at - 1], fp[at] + fp[at - 1]];
  return { threshold, tp, fp };
}

function areaOf({ tp, fp }) {
  const doubled = tp.reduce((sum, found, at) => sum + (fp[at] - (fp[at - 1] ?? 0)) * (found + (tp[at - 1] ?? 0)), 0);
  return doubled / (2 * tp.at(-1) * fp.at(-1));
}

const DISTRIBUTIONS = {
  uniform: (draw) => draw,
  'heavy ties': (draw) => Math.round(draw * 20),
  'all equal': () => 0.25,
  ascending: (_, row) => row,
  descending: (_, row) => -row,
  'piled near 0': (draw) => draw ** 60,
  'piled near 1': (draw) => 1 - draw ** 8 * 1e-4,
  'both signs and every size': (draw, row) => (row % 2 ? 1 : -1) * 2 ** (draw * 260 - 140),
  'zeros, subnormals and infinities': (draw) =>
    [-Infinity, -1e-44, -0, 0, 5e-324, 1e-44, Infinity][Math.floor(draw * 7)],
  'tight clusters and an outlier': (draw, row) =>
    row === 5 ? -1e30 : 1 + (row % 3) + Math.floor(draw * 500) * 2 ** (row % 2 ? -50 : -22),
};

describe.each(Object.entries(DISTRIBUTIONS))('ranking scores that are %s', (_name, scoreAt) => {
  test.each(FLOATS)('%o', (Type) => {
    for (const rows of [1, 2, 15, 16, 17, 25, 63, 65, 4097, 33_003]) {
      const next = random(rows);
      const scores = column(Type, rows, (row) => scoreAt(next(), row));
      const truth = column(Uint8Array, rows, () => next() < 0.4);
      const weights = column(Float32Array, rows, () => 1 + Math.floor(next() * 8) / 4);
      for (const given of [undefined, weights]) {
        const expected = tableByHand(truth, scores, given);
        for (const engine of ENGINES) {
          const options = { engine, weights: given };
          expectClose(ranking(truth, scores, options).table(), expected, `${engine}, ${rows} rows`, 0);
          expectClose(rocAuc(truth, scores, options), areaOf(expected), `${engine} AUC, ${rows} rows`);
        }
      }
    }
  });
});

// From 2^20 rows, buckets are planned from the first 128 rows of each 4,096. The JS engine has no such path.
test.each([
  ['a fair sample', Float32Array, (draw) => draw - 0.3],
  ['a sample that misleads', Float64Array, (draw, row) => (row % 4096 < 128 ? draw : 0.5 + draw / 64)],
])('a sampled partition, with %s', (_name, Type, scoreAt) => {
  const [rows, next] = [2 ** 20 + 77, random(3)];
  const scores = column(Type, rows, (row) => scoreAt(Math.floor(next() * 30_000) / 30_000, row));
  const truth = column(Uint8Array, rows, (row) => next() < scores[row]);
  for (const weights of [undefined, column(Float32Array, rows, (row) => 1 + (row % 3))]) {
    const expected = tableByHand(truth, scores, weights);
    expectClose(ranking(truth, scores, { weights }).table(), expected, 'table', 0);
    expectClose(rocAuc(truth, scores, { weights }), areaOf(expected));
  }
});

const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
const surprise = (likelihood) => -Math.log(Math.min(Math.max(likelihood, 2 ** -52), 1 - 2 ** -52));
const WIDTHS = [...Array(34).keys()].slice(2).concat(63, 64, 65, 1000, 17_001);

describe.each(ENGINES)('%s', (engine) => {
  test.each(FLOATS)('binary losses from probabilities and logits in a %o', (Type) => {
    for (const rows of [1, 2, 31, 33, 1025, 8193, 20_001]) {
      const next = random(rows);
      const truth = column(Array, rows, () => +(next() < 0.5));
      const scores = column(Type, rows, (row) => [0, 1, 1e-30][row % 50] ?? next());
      const logits = column(Type, rows, (row) => [Infinity, -Infinity, 800, 0][row % 50] ?? (next() - 0.5) * 60);
      const cases = [
        [scores, false, truth.map((label, row) => (label ? scores[row] : 1 - scores[row]))],
        [logits, true, truth.map((label, row) => 1 / (1 + Math.exp(label ? -logits[row] : logits[row])))],
      ];
      for (const [given, areLogits, likelihoods] of cases) {
        const options = { engine, logits: areLogits };
        const expected = {
          logLoss: mean(likelihoods.map(surprise)),
          brierScore: mean(likelihoods.map((p) => (1 - p) ** 2)),
        };
        expectClose(
          { logLoss: logLoss(truth, given, options), brierScore: brierScore(truth, given, options) },
          expected,
        );
        expectClose(evaluate({ truth, scores: given }, options).metrics, expected);
      }
    }
  });

  test('the sigmoid and the logarithm hold 14 digits in each row', () => {
    for (let logit = -30; logit < 0; logit += 0.0371) {
      const options = { engine, logits: true };
      expectClose(Math.sqrt(brierScore([0], [-logit], options)), 1 / (1 + Math.exp(logit)), 'sigmoid', 1e-14);
      expectClose(logLoss([1], [logit], options), Math.log1p(Math.exp(-logit)), 'log loss', 1e-14);
    }
  });

  test('a positive class that first shows up in a late window', () => {
    const truth = new Int32Array(30_000).fill(1, 20_000, 20_010);
    expect(rocAuc(truth, Float32Array.from(truth), { engine })).toBe(1);
  });

  test.each(FLOATS)('argmax takes the first highest column of a %o at every width', (Type) => {
    for (const width of WIDTHS) {
      const [rows, next] = [Math.ceil(20_000 / width), random(width)];
      const data = column(
        Type,
        rows * width,
        () => [Infinity, -Infinity][Math.floor(next() * 9 * width)] ?? -Math.floor(next() * width),
      );
      const expected = column(Array, rows, (row) => {
        const cells = data.subarray(row * width, (row + 1) * width);
        return cells.indexOf(Math.max(...cells));
      });
      expectClose(argmax({ data, shape: [rows, width] }, { engine }), expected, `width ${width}`);
      const place = { argument: 'scores', row: rows - 1, column: Math.floor(next() * width) };
      data[place.row * width + place.column] = Number.NaN;
      expect(refusal(() => argmax({ data, dims: [rows, width] }, { engine })).place).toEqual(place);
    }
  });

  test.each([3, 4, 5, 17, 101])('losses and top-k of %i tied logits a row', (width) => {
    const [rows, next] = [Math.ceil(9000 / width), random(width)];
    const truth = column(Array, rows, () => Math.floor(next() * width));
    const scores = truth.map(() => column(Float32Array, width, () => Math.floor(next() * 9) - 4));
    const probabilities = scores.map((row) => {
      const powers = Array.from(row, Math.exp);
      const sum = mean(powers) * width;
      return powers.map((power) => power / sum);
    });
    const order = (row) => [...row.keys()].sort((a, b) => row[b] - row[a]);
    const expected = {
      logLoss: mean(truth.map((label, row) => surprise(probabilities[row][label]))),
      brierScore:
        width * mean(truth.map((label, row) => mean(probabilities[row].map((p, at) => (p - +(at === label)) ** 2)))),
      topKAccuracy: mean(truth.map((label, row) => +(order(scores[row]).indexOf(label) < 2))),
    };
    expectClose(evaluate({ truth, scores }, { engine, logits: true, topK: 2 }).metrics, expected);
    expectClose(evaluate({ truth, scores: probabilities }, { engine, topK: 2 }).metrics, expected);
  });

  test.each([1, 2, 15, 16, 17, 40, 9001])('indicator matrices %i wide', (width) => {
    const [rows, next] = [Math.ceil(30_000 / width), random(width)];
    // The first column is all ones, which would overflow a byte lane.
    const [truth, predicted] = [0, 1].map(() => ({
      data: column(Uint8Array, rows * width, (at) => at % width === 0 || next() < 0.4),
      shape: [rows, width],
    }));
    const [byLabel, byRow] = [width, rows].map((length) =>
      column(Array, length, () => ({ tp: 0, fp: 0, fn: 0, tn: 0 })),
    );
    for (let at = 0; at < rows * width; at++) {
      const outcome = ['tn', 'fp', 'fn', 'tp'][2 * truth.data[at] + predicted.data[at]];
      byLabel[at % width][outcome]++;
      byRow[Math.floor(at / width)][outcome]++;
    }
    const rate = ({ tp, fp, fn }) => tp && (2 * tp) / (2 * tp + fp + fn);
    const options = { engine, multilabel: true };
    const metrics = {
      samplesF1: mean(byRow.map(rate)),
      samplesRecall: mean(byRow.map(({ tp, fn }) => tp / (tp + fn))),
    };
    expectClose(evaluate({ truth, predicted }, options), { classes: byLabel, metrics });
    expectClose(f1(truth, predicted, { ...options, average: 'none' }), byLabel.map(rate));
    predicted.data[rows * width - 1] = 2;
    const { place } = refusal(() => f1(truth, predicted, { ...options, average: 'macro' }));
    expect(place).toEqual({ argument: 'predicted', row: rows - 1, column: width - 1 });
  });
});

test('allocated scores give the report that ordinary ones do, and do not change', () => {
  const [rows, next] = [70_001, random(5)];
  const ordinary = { truth: column(Uint8Array, rows, () => next() < 0.3), scores: column(Float32Array, rows, next) };
  const allocated = allocate(rows, { truth: Uint8Array, scores: Float32Array });
  allocated.truth.set(ordinary.truth);
  allocated.scores.set(ordinary.scores);
  expect(evaluate(allocated)).toEqual(evaluate(ordinary));
  const start = ({ truth, scores }) => logLoss(truth.subarray(0, 20_001), scores.subarray(0, 20_001));
  expect(start(allocated)).toBe(start(ordinary));
  expectClose(allocated, ordinary, 'the columns', 0);
});
