// The rules in docs/conventions.md that scikit-learn's answers do not cover, and the report's notes.

import { describe, expect, test } from 'vitest';
import {
  averagePrecision,
  brierScore,
  ConfusionMatrix,
  confusionMatrix,
  evaluate,
  f1,
  logLoss,
  precision,
  ranking,
  recall,
  rocAuc,
} from '../../src/index.js';
import { ENGINES, expectClose, rowsWith } from './helpers.js';

const { NaN: NONE } = Number;

describe.each(ENGINES)('%s', (engine) => {
  const report = (columns, options) => evaluate(columns, { engine, ...options });
  const codes = (columns, options) => report(columns, options).notes.map(({ code }) => code);

  test.each([
    [0, 1],
    [-1, 1],
    [false, true],
    ['No', 'YES'],
    ['negative', 'Positive'],
    ['FALSE', 'true'],
  ])('of %o and %o, the second is positive', (no, yes) => {
    expect(recall([yes, yes, no], [yes, no, no], { engine })).toBe(0.5);
  });

  test('a named positive class stands against the rest', () => {
    const truth = ['a', 'b', 'c', 'c'];
    expect(precision(truth, ['c', 'b', 'c', 'a'], { engine, positive: 'c' })).toBe(0.5);
    expectClose(report({ truth, scores: [0.6, 0.1, 0.9, 0.4] }, { positive: 'c' }), {
      labels: ['not c', 'c'],
      matrix: [
        [1, 1],
        [1, 1],
      ],
      metrics: { rocAuc: 0.75 },
    });
    expect(
      ranking(
        [0, 1, 2],
        [
          [1, 0, 0],
          [0, 0, 1],
          [0, 1, 0],
        ],
        { engine, positive: 2 },
      ).rocAuc(),
    ).toBe(0.25);
  });

  test('0/0 takes `zeroDivision`, but not in an error rate', () => {
    const columns = { truth: [0, 0], predicted: [0, 0] };
    for (const zeroDivision of [0, 1, NONE]) {
      const metrics = { precision: zeroDivision, f1: zeroDivision, fnr: NONE, mcc: 0, kappa: NONE, macroF1: 1 };
      expectClose(report(columns, { zeroDivision }), { labels: [0, 1], metrics });
    }
    const macro = (zeroDivision) => precision([0, 1, 2], [0, 1, 1], { engine, average: 'macro', zeroDivision });
    expectClose([0, 1, NONE].map(macro), [0.5, 2.5 / 3, 0.75]);
  });

  test('averages leave out classes that never occur, ignored ones, and areas that have no value', () => {
    expect(f1([0, 1], [0, 1], { engine, labels: [0, 1, 2], average: 'macro' })).toBe(1);
    const columns = { truth: [0, 1, 1, 2, 2], predicted: [1, 1, 0, 2, 2] };
    expectClose(report(columns, { ignore: 0 }), {
      samples: 4,
      skipped: 1,
      metrics: { macroPrecision: 1, microRecall: 0.75 },
    });
    expectClose(report(columns, { averageOver: [1, 2] }), { samples: 5, metrics: { macroPrecision: 0.75 } });
    expect(report({ truth: [0, 0, 1], predicted: [0, 2, 1] }).metrics.balancedAccuracy).toBe(0.75);
    const areas = { macroRocAuc: 1, pairwiseRocAuc: 1, macroAveragePrecision: 1 };
    expectClose(
      report({
        truth: [0, 1],
        scores: [
          [1, 0, 0],
          [0, 1, 0],
        ],
      }).metrics,
      areas,
    );
    expect([rocAuc([1, 1], [0, 1], { engine }), averagePrecision([0, 0], [0, 1], { engine })]).toEqual([NONE, NONE]);
  });

  test('weighted kappa uses the values of numeric labels, and the order of others', () => {
    const kappa = (truth, predicted, labels) =>
      confusionMatrix(truth, predicted, { engine, labels }).kappa({ weighting: 'quadratic' });
    expectClose(kappa([1, 2, 5, 5], [2, 1, 5, 2]), 13 / 24);
    expectClose(kappa(['low', 'mid', 'high', 'high'], ['mid', 'low', 'high', 'mid'], ['low', 'mid', 'high']), 0.4);
  });

  test('score columns follow `labels` as given, and two of them make a binary task', () => {
    const columns = {
      truth: ['b', 'a', 'a'],
      scores: [
        [0.8, 0.2],
        [0.5, 0.5],
        [0.3, 0.7],
      ],
    };
    const labels = ['b', 'a'];
    expectClose(report(columns, { labels }), {
      task: 'binary',
      matrix: [
        [1, 0],
        [1, 1],
      ],
      metrics: { rocAuc: 1, brierScore: 0.38 / 3 },
    });
    expect(report(columns, { labels, threshold: 0.5 }).matrix).toEqual([
      [1, 0],
      [0, 2],
    ]);
    expect(report({ ...columns, predicted: ['a', 'a', 'a'] }, { labels }).matrix).toEqual([
      [0, 1],
      [0, 2],
    ]);
    expect(
      rocAuc(
        [0, 1],
        [
          [9, 8],
          [0, 1],
        ],
        { engine, logits: true },
      ),
    ).toBe(1);
  });

  test('a reversed ranking is not flipped, and its KS is two-sided', () => {
    expectClose(report({ truth: [1, 0], scores: [0.2, 0.8] }).metrics, { rocAuc: 0, ks: 1, equalErrorRate: 1 });
  });

  test('probabilities are clipped and never rescaled', () => {
    expectClose(logLoss([1], Float32Array.of(0), { engine }), 52 * Math.LN2);
    expect(brierScore([1, 0], [1.00009, -0.00009], { engine })).toBe(0);
    expectClose(logLoss([0], [[0.5, 0.25, 0.26]], { engine }), Math.LN2);
  });

  test('a log loss near 0 keeps its digits', () => {
    const sure = 1 - 1e-9;
    expectClose(
      logLoss(new Uint8Array(1001).fill(1), new Float64Array(1001).fill(sure), { engine }) / -Math.log(sure),
      1,
    );
  });

  test('one-hot truth may be padded with rows of weight 0', () => {
    expectClose(
      logLoss(
        [
          [0, 1],
          [0, 0],
        ],
        [0.5, 0.1],
        { engine, weights: [1, 0] },
      ),
      Math.LN2,
    );
  });

  test('calibration bins are closed on the right', () => {
    const { reliability } = report({ truth: [0, 1, 1, 1], scores: [0, 0.3, 0.7, 1] }).curves;
    expectClose(
      reliability.map(({ upper }) => upper),
      [0.1, 0.3, 0.7, 1],
    );
    expectClose(report({ truth: [4, 5], predicted: [4, 4], confidence: [0.8, 0.8] }).metrics, {
      ece: 0.3,
      logLoss: undefined,
    });
  });

  test('multilabel thresholds may be one a label, and lists of numbers may be labels', () => {
    const columns = {
      truth: [
        [1, 0],
        [0, 1],
      ],
      scores: [
        [0.3, 0.6],
        [0.1, 0.9],
      ],
    };
    expect(report(columns, { multilabel: true, threshold: [0.2, 0.8] }).metrics.accuracy).toBe(1);
    expect(report(columns, { multilabel: true, threshold: { maximize: 'f1' } }).threshold).toEqual([0.3, 0.9]);
    expectClose(report({ truth: [[7, 7, 2]], predicted: [[2, 7]] }, { labelLists: true }), {
      labels: [2, 7],
      metrics: { accuracy: 1 },
    });
  });

  test('confusions are the commonest mistakes, and many classes have no dense matrix', () => {
    const truth = [...Array(300).keys(), 7, 7];
    const { matrix, confusions } = report({ truth, predicted: truth.map((label) => label + 1) });
    expect([matrix, confusions.length, confusions[0]]).toEqual([undefined, 20, { truth: 7, predicted: 8, count: 3 }]);
  });

  test.each([
    [{ tp: 90, fn: 10, fp: 10, tn: 90 }, []],
    [{ fn: 10, tn: 9990 }, ['undefined', 'imbalanced', 'no-better-than-majority', 'leans-negative']],
    [{ tp: 85, fn: 15, fp: 5, tn: 95 }, ['leans-negative']],
    [{ tp: 95, fn: 5, fp: 15, tn: 85 }, ['leans-positive']],
    [{ tp: 91, fn: 9, tn: 100 }, []],
    [{ tp: 71, fn: 29, fp: 10, tn: 90 }, []],
    [{ tp: 10, tn: 90 }, ['imbalanced']],
  ])('the notes on %o', (outcomes, expected) => expect(codes(rowsWith(outcomes))).toEqual(expected));

  test('the notes on scores and skipped rows', () => {
    const truth = [0, 1];
    expectClose(report({ truth, scores: [-1, 3] }), {
      metrics: { rocAuc: 1, f1: undefined, logLoss: undefined },
      notes: [{ code: 'not-probabilities' }],
    });
    expectClose(report({ truth, scores: [-1, 3] }, { threshold: 2 }).metrics, { f1: 1, logLoss: undefined });
    expect(codes({ truth, scores: [-1, 3] }, { logits: true })).toEqual([]);
    expect(codes({ truth, scores: [0.1, 0.2] }, { threshold: { maximize: 'f1' } })).toEqual(['tuned-on-same-rows']);
    expect(codes({ truth, predicted: truth }, { threshold: 0.3 })).toEqual(['threshold-unused']);
    expect(codes({ truth: [0, 1, null], predicted: [0, 1, 1] }, { missing: 'skip' })).toEqual(['skipped-rows']);
  });
});

test('the labels of a matrix cannot be reordered under it', () => {
  expect(() => confusionMatrix([0, 1], [0, 0]).labels.reverse()).toThrow(TypeError);
});

test('counts are exact to 2^53', () => {
  const matrix = ConfusionMatrix.fromCounts({ tp: 1, fp: 0, fn: 1, tn: 2 ** 53 - 3 });
  expect(matrix.total).toBe(2 ** 53 - 1);
  expectClose([matrix.mcc(), matrix.kappa(), matrix.cost({ costs: { fp: 1, fn: 20 } })], [Math.SQRT1_2, 2 / 3, 20]);
});
