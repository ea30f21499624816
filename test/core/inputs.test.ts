import * as flechette from '@uwdata/flechette';
import * as arrow from 'apache-arrow';
import { describe, expect, test } from 'vitest';
import { accuracy, confusionMatrix, Evaluator, evaluate } from '../../src/index.js';
import { ENGINES, refusal } from './helpers.js';

const numbers = [1, 0, 1, 1, 0, 0, 1];
const texts = numbers.map((label) => (label ? 'yes' : 'no'));
const scores = [0.75, 0.25, 0.5, 0.125, 0.5, 0, 1];
const pairs = scores.map((score) => [1 - score, score]);
const lists = [['a'], [], ['b', 'a'], ['c'], ['a'], ['b'], []];
const item = (type) => new arrow.Field('item', type);

/** Each gives a column in two chunks, and Apache Arrow's are slices that start inside their buffers. */
const LIBRARIES = {
  'apache-arrow': (values, [type]) => {
    const [first, second] = [values.slice(0, 3), values.slice(3)].map((part) =>
      arrow.vectorFromArray([part[0], ...part], type).slice(1),
    );
    return first.concat(second);
  },
  flechette: (values, [, type]) => flechette.columnFromArray(values, type, { maxBatchRows: 4 }),
};
const TYPES = {
  int8: [new arrow.Int8(), flechette.int8()],
  int64: [new arrow.Int64(), flechette.int64()],
  float16: [new arrow.Float16(), flechette.float16()],
  float32: [new arrow.Float32(), flechette.float32()],
  bool: [new arrow.Bool(), flechette.bool()],
  text: [new arrow.Utf8(), flechette.utf8()],
  dictionary: [new arrow.Dictionary(new arrow.Utf8(), new arrow.Int32()), flechette.dictionary(flechette.utf8())],
  large: [new arrow.LargeUtf8(), flechette.largeUtf8()],
  codedScores: [new arrow.Dictionary(new arrow.Float32(), new arrow.Int8()), flechette.dictionary(flechette.float32())],
  pair: [new arrow.FixedSizeList(2, item(new arrow.Float32())), flechette.fixedSizeList(flechette.float32(), 2)],
  texts: [new arrow.List(item(new arrow.Utf8())), flechette.list(flechette.utf8())],
};

describe.each(ENGINES)('%s', (engine) => {
  describe.each(Object.entries(LIBRARIES))('vectors of %s', (_library, vector) => {
    test.each([
      ['int8', 'truth', numbers],
      ['int64', 'truth', numbers.map(BigInt)],
      ['bool', 'truth', numbers.map(Boolean)],
      ['text', 'truth', texts],
      ['dictionary', 'truth', texts],
      ['large', 'truth', texts],
      ['codedScores', 'scores', scores],
      ['float16', 'scores', scores],
      ['float32', 'scores', scores],
      ['pair', 'scores', pairs],
      ['int64', 'weights', numbers.map((label) => BigInt(label + 1))],
    ])('%s as %s, with and without a null', (type, role, values) => {
      const report = (given, missing) => evaluate({ truth: numbers, scores, [role]: given }, { engine, missing });
      expect(report(vector(values, TYPES[type]))).toEqual(report(values));
      const holed = values.with(5, null);
      expect(report(vector(holed, TYPES[type]), 'skip')).toEqual(report(holed, 'skip'));
      expect(refusal(() => report(vector(holed, TYPES[type]))).place).toMatchObject({ argument: role, row: 5 });
    });

    test('times are groups by their ISO text', () => {
      const types = [new arrow.TimestampMillisecond(), flechette.timestamp(flechette.TimeUnit.MILLISECOND)];
      const report = (when) => evaluate({ truth: numbers, scores, groups: { when } }, { engine });
      expect(report(vector(numbers, types))).toEqual(
        report(numbers.map((label) => (label ? '1970-01-01T00:00:00.001Z' : '1970-01-01'))),
      );
    });

    test('many texts of many lengths stay distinct', () => {
      const many = Array.from({ length: 900 }, (_, row) => `${'ñ'.repeat(row % 9)}${row % 300}${'\0'.repeat(row % 2)}`);
      const report = (truth) => confusionMatrix(truth, many, { engine });
      expect(report(vector(many, TYPES.text)).labels).toEqual(report(many).labels);
      expect(accuracy(vector(many, TYPES.text), many, { engine })).toBe(1);
    });

    test('lists of text', () => {
      const report = (truth) => evaluate({ truth, predicted: lists.toReversed() }, { engine, multilabel: true });
      expect(report(vector(lists, TYPES.texts))).toEqual(report(lists));
    });
  });

  test('decimals are the nearest float as scores, and exact as labels', () => {
    const decimals = (scale, ...unscaled) => {
      const data = new Uint32Array(BigInt64Array.from(unscaled.flatMap((each) => [each, each >> 64n])).buffer);
      return arrow.makeVector(
        arrow.makeData({ type: new arrow.Decimal(scale, 38, 128), length: unscaled.length, data }),
      );
    };
    const truth = [0, 0, 1];
    for (const scale of [1, 30]) {
      const unit = 10n ** BigInt(scale - 1);
      const report = (given) => evaluate({ truth, scores: given }, { engine, threshold: 0.7 });
      expect(report(decimals(scale, -3n * unit, 6n * unit, 7n * unit))).toEqual(report([-0.3, 0.6, 0.7]));
    }
    const wide = decimals(1, -20n, 10n ** 30n, 10n ** 30n + 1n);
    expect(confusionMatrix(wide, wide, { engine }).labels).toEqual([-2, 10n ** 29n, `${10n ** 29n}.1`]);
  });

  test('tensors, typed rows, one-hot truth and codes are read as plain arrays are', () => {
    const expected = evaluate({ truth: numbers, scores: pairs }, { engine });
    const data = Float32Array.from(pairs.flat());
    for (const columns of [
      { scores: { data, shape: [7, 2] } },
      { scores: { data: pairs.flat(), dims: [7, 2] } },
      { scores: pairs.map((pair) => Float32Array.from(pair)) },
      { truth: numbers.map((label) => [1 - label, label]) },
      { truth: { data: BigInt64Array.from(numbers, BigInt), dims: [7, 1] } },
      { truth: { codes: Uint8Array.from(numbers, (label) => 2 - label), categories: ['unused', 1, 0] } },
    ]) {
      expect(evaluate({ truth: numbers, scores: pairs, ...columns }, { engine })).toEqual(expected);
    }
  });

  test('a list of text may start with a missing value', () => {
    const columns = { truth: [[null, 'a'], ['b']], predicted: [['a'], ['b']] };
    expect(evaluate(columns, { engine, multilabel: true, missing: 'skip' })).toMatchObject({ samples: 1, skipped: 1 });
  });

  test('labels sort as numbers, then text by code point, and keep their kind', () => {
    const labelsOf = (values) => confusionMatrix(values, values, { engine }).labels;
    expect(labelsOf(['😀', '\uffff', 'a', 10, 'B', 9, 2n ** 53n + 1n, 3n])).toEqual([
      3,
      9,
      10,
      2n ** 53n + 1n,
      'B',
      'a',
      '\uffff',
      '😀',
    ]);
    expect(labelsOf([true, true])).toEqual([false, true]);
    expect(confusionMatrix([0, 1], [false, true], { engine }).labels).toEqual([0, 1]);
  });

  test("an evaluator is free of its caller's arrays and options", () => {
    const columns = {
      truth: Uint8Array.from(numbers),
      scores: Float32Array.from(scores),
      weights: new Float64Array(7).fill(2),
    };
    const options = { engine, labels: [1, 0], costs: { fp: 1, fn: 3 } };
    const expected = evaluate(columns, options);
    const evaluator = new Evaluator(options).update(columns);
    for (const values of Object.values(columns)) values.fill(1);
    options.labels.reverse();
    options.costs.fn = 9;
    expect(evaluator.report()).toEqual(expected);
  });
});

test('a shard whose scores are all missing merges with a matrix, either way round', () => {
  const shard = (truth, scores) => new Evaluator({ missing: 'skip' }).update({ truth, scores });
  const [blank, full] = [
    () => shard([2], [null]),
    () =>
      shard(
        [0, 1],
        [
          [0.5, 0.3, 0.2],
          [0.5, 0.3, 0.2],
        ],
      ),
  ];
  for (const merged of [blank().merge(full()), full().merge(blank())])
    expect(merged.report()).toMatchObject({ labels: [0, 1, 2], samples: 2, skipped: 1, metrics: { accuracy: 0.5 } });
  expect(() => shard([1], [0.5]).merge(full())).toThrow(/same columns/);
});
