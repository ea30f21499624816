// What must not change a result. Reports are compared whole, so every metric in the catalogue takes part.

import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { confusionMatrix, Evaluator, evaluate, listMetrics } from '../../src/index.js';
import { column, ENGINES, expectClose, RUNS } from './helpers.js';

const label = (classes) => fc.integer({ min: 0, max: classes - 1 });
const list = (item, length) => fc.array(item, { minLength: length, maxLength: length });
/** Sixteenths tie often, and are the same number in every float type. */
const probability = fc.integer({ min: 0, max: 16 }).map((sixteenths) => sixteenths / 16);
const shares = list(label(4), 8).map((votes) =>
  [0, 1, 2, 3].map((at) => votes.filter((vote) => vote === at).length / 8),
);
const costs = { fp: 1, fn: 5 };

const TASKS = [
  ['binary labels', { truth: label(2), predicted: label(2) }, { costs }],
  ['multiclass labels', { truth: label(5), predicted: label(5) }, { ordinal: true }],
  ['confidences', { truth: label(3), predicted: label(3), confidence: probability }, {}],
  ['binary scores', { truth: label(2), scores: probability }, { costs }],
  ['a tuned threshold', { truth: label(2), scores: probability }, { threshold: { costs } }],
  ['binned scores', { truth: label(2), scores: probability }, { binned: true }],
  ['two score columns', { truth: label(2), scores: probability.map((p) => [1 - p, p]) }, {}],
  ['a score matrix', { truth: label(4), scores: shares }, { topK: 2 }],
  ['multilabel indicators', { truth: list(label(2), 3), predicted: list(label(2), 3) }, { multilabel: true }],
  [
    'multilabel lists',
    { truth: fc.subarray(['a', 'b', 'c']), predicted: fc.subarray(['c', 'd', 'a']) },
    { multilabel: true },
  ],
  ['multilabel scores', { truth: list(label(2), 3), scores: list(probability, 3) }, { multilabel: true }],
];

const rowsOf = (fields) =>
  fc.array(fc.record({ ...fields, weights: fc.integer({ min: 1, max: 4 }) }), {
    minLength: 1,
    maxLength: 30,
    size: 'max',
  });
const toColumns = (rows, names = Object.keys(rows[0])) =>
  Object.fromEntries(names.map((name) => [name, rows.map((row) => row[name])]));
const holds = (...parts) => fc.assert(fc.property(...parts), { ...RUNS, numRuns: 25 });

function expectSame(actual, expected) {
  expectClose(actual, expected);
  expect(Object.keys(actual.metrics)).toEqual(Object.keys(expected.metrics));
}

describe.each(ENGINES)('%s', (engine) => {
  describe.each(TASKS)('%s', (_name, fields, given) => {
    const options = { ...given, beta: 2, engine };
    const unweighted = Object.keys(fields);
    const report = (rows, names) => evaluate(toColumns(rows, names), options);

    test('row order and engine', () =>
      holds(
        rowsOf(fields).chain((rows) =>
          fc.tuple(fc.constant(rows), fc.shuffledSubarray(rows, { minLength: rows.length })),
        ),
        ([rows, shuffled]) => {
          for (const names of [unweighted, undefined]) {
            expectSame(report(shuffled, names), evaluate(toColumns(rows, names), { ...options, engine: 'js' }));
          }
        },
      ));

    test('batches, merges and saved states', () =>
      holds(fc.array(rowsOf(fields), { minLength: 1, maxLength: 4 }), (batches) => {
        const expected = report(batches.flat());
        const [updated, merged] = [new Evaluator(options), new Evaluator(options)];
        for (const batch of batches) updated.update(toColumns(batch)).report();
        for (const batch of batches.toReversed()) {
          merged.merge(Evaluator.deserialize(new Evaluator(options).update(toColumns(batch)).serialize()));
        }
        expectSame(updated.report(), expected);
        expectSame(merged.report(), expected);
      }));

    test('integer weights are repeated rows, and weight 0 is no row', () =>
      holds(rowsOf(fields), rowsOf(fields), (rows, absent) => {
        const { metrics, classes, matrix, labels } = report(
          rows.flatMap((row) => Array(row.weights).fill(row)),
          unweighted,
        );
        const weighted = report([...absent.map((row) => ({ ...row, weights: 0 })), ...rows]);
        expectSame(weighted, { metrics, classes, matrix, labels, samples: rows.length, skipped: 0 });
      }));

    test('the scale of the weights', () =>
      holds(rowsOf(fields), fc.constantFrom(2 ** -400, 0.1, 2 ** 400), (rows, scale) => {
        const { cost: _total, ...metrics } = report(rows).metrics;
        expectClose(report(rows.map((row) => ({ ...row, weights: row.weights * scale }))).metrics, metrics);
      }));

    test('metrics lie in their ranges, reports are plain data, and inputs do not change', () =>
      holds(rowsOf(fields), (rows) => {
        const columns = toColumns(rows);
        const before = structuredClone(columns);
        const whole = evaluate(columns, options);
        const outside = ({ name, range }) =>
          whole.metrics[name] < range[0] - 1e-12 || whole.metrics[name] > range[1] + 1e-12;
        expect(listMetrics().filter(outside)).toEqual([]);
        expect(structuredClone(whole)).toEqual(whole);
        expect(columns).toEqual(before);
      }));
  });

  test('the names of the labels', () =>
    holds(
      rowsOf({ truth: label(4), predicted: label(4), scores: shares }),
      fc.constantFrom(['é', 'B', '', '__proto__'], [9, -7, 2n ** 70n, 0]),
      (rows, labels) => {
        const renamed = rows.map((row) => ({ ...row, truth: labels[row.truth], predicted: labels[row.predicted] }));
        const { metrics, matrix } = evaluate(toColumns(rows), { engine, positive: 3 });
        expectSame(evaluate(toColumns(renamed), { engine, labels, positive: labels[3] }), { metrics, matrix });
      },
    ));

  test('the type of each array', () => {
    const type = fc.constantFrom(
      Int8Array,
      Uint8Array,
      Uint8ClampedArray,
      Int16Array,
      Uint16Array,
      Int32Array,
      Uint32Array,
      BigInt64Array,
      BigUint64Array,
      Float32Array,
      Float64Array,
    );
    holds(rowsOf({ truth: label(2), predicted: label(2), scores: label(100) }), list(type, 4), (rows, types) => {
      const plain = toColumns(rows);
      const typed = () =>
        Object.fromEntries(
          Object.entries(plain).map(([name, values], at) => [
            name,
            column(types[at], rows.length, (row) => values[row]),
          ]),
        );
      const columns = typed();
      expectSame(evaluate(columns, { engine }), evaluate(plain, { engine }));
      expect(columns).toEqual(typed());
    });
  });

  test('an increasing map of the scores changes no ranking metric', () => {
    const names = listMetrics()
      .filter(({ needs }) => needs === 'binary scores')
      .map(({ name }) => name);
    const map = fc.constantFrom(
      Math.log,
      (p) => 1e300 * (p - 0.5),
      (p) => 1 + p * 2 ** -48,
      (p) => p / (1 - p),
    );
    holds(rowsOf({ truth: label(2), scores: probability }), map, (rows, increasing) => {
      const columns = toColumns(rows);
      const [before, after] = [columns.scores, columns.scores.map(increasing)].map(
        (scores) => evaluate({ ...columns, scores }, { engine }).metrics,
      );
      expectClose(
        names.map((name) => after[name]),
        names.map((name) => before[name]),
      );
    });
  });

  test('merged confusion matrices are the matrix of all their rows', () => {
    const matrixOf = (rows) => {
      const { truth, predicted, weights } = toColumns(rows);
      return confusionMatrix(truth, predicted, { engine, weights });
    };
    holds(
      rowsOf({ truth: label(3), predicted: label(3) }),
      rowsOf({ truth: label(6), predicted: label(2) }),
      (left, right) => {
        const [merged, whole] = [matrixOf(left).merge(matrixOf(right)), matrixOf([...left, ...right])];
        expect([merged.labels, merged.toArray()]).toEqual([whole.labels, whole.toArray()]);
      },
    );
  });
});
