import { describe, expect, test } from 'vitest';
import {
  accuracy,
  allocate,
  argmax,
  brierScore,
  ConfusionMatrix,
  confusionMatrix,
  Evaluator,
  evaluate,
  f1,
  fBeta,
  logLoss,
  ranking,
  rocAuc,
} from '../../src/index.js';
import { column, ENGINES, refusal } from './helpers.js';

const two = [0, 1];
const three = [0, 1, 2];
const matrix = [
  [0.5, 0.25, 0.25],
  [0.25, 0.5, 0.25],
  [0.25, 0.25, 0.5],
];
/** A module that imports a function and exports nothing. */
const FOREIGN = Uint8Array.of(0, 97, 115, 109, 1, 0, 0, 0, 1, 4, 1, 96, 0, 0, 2, 7, 1, 1, 97, 1, 98, 0, 0);

describe.each(ENGINES)('%s', (engine) => {
  const on = (metric, truth, given, options) => () => metric(truth, given, { engine, ...options });
  const report = (columns, options) => () => evaluate(columns, { engine, ...options });
  const ranked = () => ranking(two, [0.9, -2], { engine });
  const counted = (options) => confusionMatrix(three, three, { engine, ...options });
  const ids = (count) => column(Int32Array, count, (row) => row);

  const REFUSALS = {
    'invalid-option': [
      [on(f1, two, two, { avarage: 'macro' }), /"avarage".*Did you mean "average"/],
      [on(f1, two, two, { average: 'mean' }), /`average` is "mean".*"macro"/],
      [on(f1, two, two, { labels: [0, 1, true] }), /distinct labels/],
      [on(f1, two, two, { zeroDivision: 2 }), /`zeroDivision` is 2/],
      [on(f1, two, two, { average: 'samples' }), /`multilabel`/],
      [on(f1, three, three, { averageOver: [1] }), /needs an average/],
      [on(fBeta, two, two), /needs `beta`/],
      [on(fBeta, two, two, { beta: -1 }), /`beta` is -1/],
      [() => f1(two, two, 'macro'), /go in an object/],
      [() => f1(two, two, { engine: new WebAssembly.Module(FOREIGN) }), /another WebAssembly module/],
      [on(confusionMatrix, [two], [two], { multilabel: true }), /one label a row/],
      [on(logLoss, [two], [two], { multilabel: true }), /one label a row/],
      [on(rocAuc, two, two, { average: 'none' }), /Leave out `average`/],
      [on(rocAuc, three, matrix, { average: 'samples' }), /no average over rows/],
      [on(rocAuc, three, matrix, { average: 'micro', averageOver: two }), /pools all/],
      [report({ truth: two, scores: two }, { weights: two }), /a column and not an option/],
      [report({ truth: two, scores: two }, { threshold: [0.5, 0.5] }), /`threshold` has 2 values/],
      [report({ truth: two, scores: two }, { costs: { fp: 1 } }), /each kind of mistake/],
      [() => ranked().at(Number.NaN), /must be a number/],
      [() => ranked().rocAuc({ maxFpr: 0 }), /above 0/],
      [() => ranked().roc({ maxPoints: 2 }), /`maxPoints` is 2/],
      [() => ranked().bestThreshold({}), /either/],
      [() => ranked().bestThreshold({ maximize: 'recal' }), /Did you mean "recall"/],
      [() => ranked().bestThreshold({ maximize: 'rocAuc' }), /does not depend/],
      [() => ranked().bestThreshold({ maximize: 'fBeta' }), /needs `beta`/],
      [() => ranked().bestThreshold({ maximize: 'f1', subjectTo: { recall: Infinity } }), /finite bounds/],
      [() => counted().cost({ positive: 1 }), /needs `costs`/],
      [() => ConfusionMatrix.fromCounts({ tp: 1, fp: 2, fn: 3 }), /all four/],
      [() => allocate(-1, {}), /-1 rows/],
      [() => allocate(1, { truth: Array }), /typed array class/],
    ],
    'invalid-column': [
      [on(f1, 'ab', 'ab'), /truth is "ab"/],
      [on(f1, two, undefined), /predicted is missing/],
      [on(f1, three, matrix), /predicted has a list.*`scores`/],
      [on(f1, two, two, { multilabel: true, average: 'macro' }), /one value a row/],
      [on(f1, [two], [[0, 1, 1]], { multilabel: true, average: 'macro' }), /\[1, 2\].*\[1, 3\]/],
      [on(f1, two, two, { weights: [two, two] }), /weights has shape \[2, 2\]/],
      [on(rocAuc, two, [two, three]), /scores\[1\] has 3 values/],
      [on(rocAuc, two, { data: three, shape: [2, 2] }), /\[2, 2\] and 3 values/],
      [on(rocAuc, three, matrix, { labels: two }), /\[3, 3\].*\[3, 2\]/],
      [on(rocAuc, [['a'], ['b']], [two, two]), /truth has a list.*`multilabel`/],
      [report({ truth: two }), /nothing to evaluate/],
      [report({ truth: two, prediction: two }), /Did you mean "predicted"/],
      [report({ truth: two, scores: two, confidence: two }), /`confidence` goes with/],
      [report({ truth: two, predicted: two, groups: two }), /groups names its columns/],
      [report({ truth: two, predicted: two, groups: { site: [1, Symbol()] } }), /"site" holds Symbol/],
      [() => argmax(two, { engine }), /two or more columns/],
    ],
    'length-mismatch': [
      [on(f1, three, two), /truth has 3 rows but predicted has 2/],
      [on(f1, two, two, { weights: three }), /weights has 3/],
      [on(rocAuc, two, matrix), /\[2\] and \[3, 3\]/],
    ],
    'no-rows': [
      [on(f1, [], []), /no rows/],
      [on(rocAuc, two, two, { weights: [0, 0] }), /weight above 0/],
      [on(accuracy, [1], [1], { ignore: 1 }), /left out/],
      [() => new Evaluator({ engine }).report(), /no rows/],
    ],
    'missing-value': [
      [on(f1, [0, 1, null], [0, undefined, 1]), /^predicted\[1\] is missing.*skip/],
      [on(f1, Float64Array.of(0, Number.NaN), two), /^truth\[1\] is NaN/],
      [on(f1, two, two, { weights: [1, null] }), /^weights\[1\]/],
      [on(rocAuc, three, matrix.with(2, [0, Number.NaN, 1])), /^scores\[2\]\[1\]/],
    ],
    'invalid-label': [
      [on(f1, two, [0, 0.73]), /^predicted\[1\] is 0.73.*`scores`/],
      [on(f1, two, Float32Array.of(0, Infinity), { missing: 'skip' }), /^predicted\[1\] is Infinity/],
      [on(f1, [0, {}], two), /^truth\[1\] is an object/],
      [on(accuracy, two, ['0', '1']), /predicted holds text/],
      [on(rocAuc, [two, [1, 1]], [two, two]), /^truth\[1\] is not one-hot/],
      [on(accuracy, [[0, 2]], [two], { multilabel: true }), /^truth\[0\]\[1\] is 2.*`labelLists`/],
      [on(accuracy, [['a'], 'b'], [[], []], { multilabel: true }), /^truth\[1\].*list of labels/],
    ],
    'unknown-label': [
      [on(accuracy, three, three, { labels: two }), /^truth\[2\] is 2/],
      [on(f1, ['cat'], ['dog'], { positive: 'Cat' }), /"Cat".*"cat", "dog"/],
      [on(accuracy, [two], [two], { multilabel: true, positive: 7 }), /`positive` names 7/],
      [on(logLoss, three, matrix, { positive: 7 }), /`positive` names 7/],
      [on(f1, three, three, { average: 'macro', averageOver: [5] }), /`averageOver` names 5/],
      [on(rocAuc, [0, 1, 3], matrix), /^truth\[2\].*column number/],
      [() => counted().count(0, 9), /predicted names 9/],
    ],
    'invalid-weight': [
      [on(f1, two, two, { weights: [1, -1] }), /^weights\[1\] is -1/],
      [on(rocAuc, two, two, { weights: [1, Infinity] }), /^weights\[1\] is Infinity/],
      [on(f1, two, two, { weights: [1, '2'] }), /^weights\[1\] is "2"/],
      [on(f1, [1, 1], [1, 1], { weights: [1e308, 1e308] }), /Scale them down/],
    ],
    'invalid-score': [
      [on(rocAuc, two, [0, '0.5']), /^scores\[1\] is "0.5"/],
      [on(rocAuc, two, BigInt64Array.of(0n, 2n ** 53n + 1n)), /^scores\[1\].*exactly/],
      [on(rocAuc, two, [0, 10n ** 400n]), /^scores\[1\].*exactly/],
      [report({ truth: two, predicted: two, confidence: [1, 87] }), /^confidence\[1\] is 87/],
    ],
    'positive-needed': [
      [on(f1, [1, 2], [1, 2]), /`positive`.*`average/],
      [on(f1, [two], [two], { multilabel: true }), /`average`/],
      [on(rocAuc, ['a', 'b'], two), /single column/],
      [on(ranking, three, matrix), /`positive`/],
      [report({ truth: three, predicted: three }, { costs: { fp: 1, fn: 1 } }), /`costs`/],
    ],
    'not-probabilities': [
      [on(logLoss, two, [0, 1.001]), /from 0 to 1.001.*`logits`/],
      [on(brierScore, three, matrix.with(1, [0.5, 0.5, 0.03])), /do not sum to 1/],
      [() => ranked().netBenefit(), /`logits`/],
    ],
    'unmet-constraint': [
      [() => ranked().bestThreshold({ maximize: 'recall', subjectTo: { precision: 0.9 } }), /precision >= 0.9/],
    ],
    incompatible: [
      [() => counted().merge(counted({ ignore: 0 })), /`ignore`/],
      [
        () => new Evaluator({ engine }).update({ truth: two, scores: two }).update({ truth: two, predicted: two }),
        /same columns/,
      ],
    ],
    'limit-exceeded': [
      [() => accuracy(ids(1_000_001), new Uint8Array(1_000_001), { engine }), /1,000,000 classes/],
      [
        () =>
          evaluate(
            { truth: new Uint8Array(100_001), predicted: new Uint8Array(100_001), groups: { id: ids(100_001) } },
            { engine },
          ),
        /100,000 groups/,
      ],
      [() => confusionMatrix(ids(4097), ids(4097), { engine }).toArray(), /4,096 classes/],
    ],
    'out-of-memory': [[() => allocate(2 ** 52, { truth: Float64Array }), /Could not allocate/]],
  };

  describe.each(Object.entries(REFUSALS))('%s', (code, cases) => {
    test.each(cases.map(([call, message]) => [message, call]))('%s', (message, call) => {
      expect(refusal(call)).toMatchObject({ code, message: expect.stringMatching(message) });
    });
  });

  test.each([
    [{ predicted: ['a', 'b'] }, { predicted: ['new', 0.5] }],
    [{ scores: [0.2, 0.7] }, { scores: [-9, Number.NaN] }],
    [
      { scores: [0.2, 0.7], groups: { site: ['x', 'y'] } },
      { scores: [5, null], groups: { site: ['z', 'z'] } },
    ],
  ])('a refused update leaves the evaluator as it was: %#', (good, bad) => {
    const options = { engine, positive: 'b' };
    const evaluator = new Evaluator(options);
    const fail = () => refusal(() => evaluator.update({ truth: ['other', 'a'], ...bad }));
    fail();
    evaluator.update({ truth: ['a', 'b'], ...good });
    fail();
    expect(evaluator.report()).toEqual(evaluate({ truth: ['a', 'b'], ...good }, options));
  });
});

test('weights whose sum cannot be squared, and options that are no object', () => {
  const columns = { truth: [1, 0], scores: [0.8, 0.3] };
  for (const weight of [1e-200, 1e200])
    expect(refusal(() => evaluate({ ...columns, weights: [weight, weight] })).code).toBe('invalid-weight');
  expect(refusal(() => evaluate(columns, 'macro')).code).toBe('invalid-option');
});
