import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { confusionMatrix, Evaluator, evaluate, listMetrics, ranking } from '../../src/index.js';
import { column, ENGINES, expectClose, RUNS, random, refusal } from './helpers.js';

const anyScore = fc.oneof(fc.integer({ min: -2, max: 2 }), fc.double({ noNaN: true, max: 1e38 }));
const scoredRows = fc
  .tuple(
    fc.array(fc.tuple(fc.nat(1), anyScore, fc.integer({ min: 1, max: 5 })), {
      minLength: 1,
      maxLength: 20,
      size: 'max',
    }),
    fc.constantFrom(Float32Array, Float64Array),
  )
  .map(([rows, Type]) => ({
    truth: rows.map((row) => row[0]),
    scores: Type.from(rows, (row) => row[1]),
    weights: rows.map((row) => row[2]),
  }));
const flaggedAt = (scores, threshold) => Array.from(scores, (score) => +(score >= threshold));
const extras = { beta: 2, costs: { fp: 2, fn: 7 } };
const tunable = listMetrics().filter(
  ({ name, needs, better }) =>
    ['labels', 'a positive class'].includes(needs) && better !== 'neither' && !/Kappa$|^answer/.test(name),
);

describe.each(ENGINES)('%s', (engine) => {
  test('each threshold reproduces its counts', () =>
    fc.assert(
      fc.property(scoredRows, fc.nat(1), ({ truth, scores, weights }, positive) => {
        const ranked = ranking(truth, scores, { engine, weights, positive });
        const { threshold: thresholds, tp, fp, fn, tn } = ranked.table();
        expect(thresholds.length).toBe(new Set(scores).size);
        for (const [at, threshold] of thresholds.entries()) {
          const predicted = flaggedAt(scores, threshold).map((flagged) => (flagged ? positive : 1 - positive));
          const expected = confusionMatrix(truth, predicted, { weights, positive });
          expect({ tp: tp[at], fp: fp[at], fn: fn[at], tn: tn[at] }).toEqual(expected.outcomes());
          expect(ranked.at(threshold).toArray()).toEqual(expected.toArray());
          expect(evaluate({ truth, scores, weights }, { engine, positive, threshold }).matrix).toEqual(
            expected.toArray(),
          );
        }
      }),
      RUNS,
    ));

  test('passing over hopeless blocks of a long table changes no choice', () => {
    const next = random(9);
    const truth = Uint8Array.from({ length: 30_000 }, () => next() < 0.2);
    for (const skill of [0, 0.3, -0.3]) {
      const scores = Float32Array.from(truth, (label) => next() + skill * label);
      const ranked = ranking(truth, scores, { engine, ...extras });
      // A constraint with no direction, which every threshold meets, has every block looked at.
      for (const { name } of tunable)
        for (const subjectTo of [{}, { recall: 0.4 }, { fpr: 0.5 }]) {
          const [quick, full] = [subjectTo, { ...subjectTo, prevalence: 0 }].map((bounds) =>
            ranked.bestThreshold({ maximize: name, subjectTo: bounds }),
          );
          expect(quick.threshold, `${name} at skill ${skill}`).toBe(full.threshold);
        }
    }
  });

  test('bestThreshold agrees with trying every threshold, for every metric', () =>
    fc.assert(
      fc.property(
        scoredRows,
        fc.constantFrom({}, { precision: 0.6 }, { fpr: 0.25, recall: 0.5 }),
        ({ truth, scores, weights }, subjectTo) => {
          const ranked = ranking(truth, scores, { engine, weights, ...extras });
          const allowed = [Infinity, ...ranked.table().threshold]
            .map((threshold) => ({
              ...evaluate({ truth, predicted: flaggedAt(scores, threshold), weights }, extras),
              threshold,
            }))
            .filter(({ metrics, undefinedMetrics }) =>
              Object.entries(subjectTo).every(
                ([name, bound]) =>
                  !undefinedMetrics?.includes(name) &&
                  (name === 'fpr' ? metrics[name] <= bound : metrics[name] >= bound),
              ),
            );
          for (const { name, better } of tunable) {
            const choose = () => ranked.bestThreshold({ maximize: name, subjectTo });
            const values = allowed.map(({ metrics }) => metrics[name]).filter((value) => !Number.isNaN(value));
            if (values.length === 0) {
              expect(refusal(choose).code).toBe('unmet-constraint');
              continue;
            }
            const value = better === 'lower' ? Math.min(...values) : Math.max(...values);
            const { threshold, matrix } = allowed.find(({ metrics }) => Math.abs(metrics[name] - value) < 1e-12);
            const best = choose();
            expectClose({ ...best, matrix: best.matrix.toArray() }, { threshold, value, matrix }, name);
          }
        },
      ),
      RUNS,
    ));

  test('a Float32 threshold is rounded as the scores were, and Infinity flags nothing', () => {
    const flagged = (scores, threshold) => ranking([1, 0], scores, { engine }).at(threshold).count(1, 1);
    expect([flagged(Float32Array.of(0.7, 0), 0.7), flagged([Math.fround(0.7), 0], 0.7)]).toEqual([1, 0]);
    expect([flagged([Infinity, 0], Infinity), flagged([Infinity, 0], Number.MAX_VALUE)]).toEqual([0, 1]);
  });

  test('gain, lift and net benefit', () => {
    const ranked = ranking([1, 0, 1, 0], [0.8, 0.5, 0.5, 0.2], { engine });
    expectClose(ranked.gain(), {
      threshold: [Infinity, 0.8, 0.5, 0.2],
      selectionRate: [0, 0.25, 0.75, 1],
      recall: [0, 0.5, 1, 1],
    });
    expectClose(ranked.lift(), { selectionRate: [0.25, 0.75, 1], lift: [2, 4 / 3, 1] });
    const benefits = { netBenefit: [0.25, 0.25, 0.375], flagAll: [-1.5, 0, 0.375] };
    expectClose(ranked.netBenefit(), benefits);
    expectClose(
      ranking([1, 0, 1, 0], [Math.log(4), 0, 0, -Math.log(4)], { engine, logits: true }).netBenefit(),
      benefits,
    );
  });

  test('a ranking keeps its own copy of the rows', () => {
    const [scores, weights] = [Float64Array.of(0.9, 0.1, 0.5), Float64Array.of(1, 2, 3)];
    const ranked = ranking(Uint8Array.of(1, 1, 0), scores, { engine, weights });
    ranking([0, 1, 1], scores.fill(0), { engine, weights: weights.fill(9) });
    expectClose(ranked.table(), { threshold: [0.9, 0.5, 0.1], tp: [1, 1, 3], fp: [0, 3, 3] });
  });

  test.each([3, 4, 21, 200])('thinning to %i points keeps rows of the table, its ends and its shape', (maxPoints) => {
    const next = random(maxPoints);
    const scores = column(Float64Array, 9000, (row) => (row % 4 ? next() : 0.5));
    const ranked = ranking(
      column(Uint8Array, 9000, (row) => next() < scores[row] ** 2),
      scores,
      { engine },
    );
    for (const name of ['table', 'roc', 'precisionRecall', 'det', 'gain', 'lift', 'netBenefit']) {
      const [full, thin] = [ranked[name](), ranked[name]({ maxPoints })];
      const places = Array.from(thin.threshold, (threshold) => full.threshold.indexOf(threshold));
      expect(places.length).toBeLessThanOrEqual(maxPoints);
      expect([places[0], places.at(-1)]).toEqual([0, full.threshold.length - 1]);
      for (const axis of Object.keys(full)) expect([...thin[axis]]).toEqual(places.map((at) => full[axis][at]));
    }
    const { fpr, tpr } = ranked.roc({ maxPoints });
    const area = fpr.reduce((sum, x, at) => (at ? sum + ((x - fpr[at - 1]) * (tpr[at] + tpr[at - 1])) / 2 : 0), 0);
    expect(Math.abs(area - ranked.rocAuc())).toBeLessThan(2 / maxPoints);
  });

  test('binned ranking bounds the exact areas, and counts exactly at the threshold', () => {
    const near = fc
      .tuple(fc.constantFrom(-3, 0, 0.3, 0.5, 1), fc.integer({ min: -9, max: 9 }))
      .map(([centre, step]) => centre + step * 1e-4);
    const rows = fc.array(fc.tuple(fc.nat(1), near), { minLength: 1, maxLength: 60, size: 'max' });
    fc.assert(
      fc.property(rows, fc.constantFrom(Float32Array, Float64Array), near, (drawn, Type, threshold) => {
        const all = [[0, 0.3], [1, 0.3001], ...drawn];
        const columns = { truth: all.map((row) => row[0]), scores: Type.from(all, (row) => row[1]) };
        const [exact, binned] = [false, true].map((isBinned) =>
          evaluate(columns, { engine, threshold, binned: isBinned }),
        );
        expect(binned.matrix).toEqual(exact.matrix);
        for (const name of ['rocAuc', 'averagePrecision']) {
          for (const value of [exact.metrics[name], binned.metrics[name]]) {
            expect(value).toBeGreaterThanOrEqual(binned.bounds[name][0] - 1e-12);
            expect(value).toBeLessThanOrEqual(binned.bounds[name][1] + 1e-12);
          }
        }
      }),
      RUNS,
    );
  });
});

test('a Float32 score on the threshold passes it beside Float64 batches, in either order', () => {
  const batches = [Float32Array.of(0.7, 0.1), Float64Array.of(0.7, 0.1)].map((scores) => ({ truth: [1, 0], scores }));
  for (const options of [{ threshold: 0.7 }, { threshold: 0.7, prevalence: 0.1 }, { threshold: 0.7, binned: true }])
    for (const [first, second] of [batches, batches.toReversed()])
      expect(new Evaluator(options).update(first).update(second).report().metrics.accuracy).toBe(1);
});
