// Clusters, folds, a prevalence, the verdict, and calibration of rare events.

import { describe, expect, test } from 'vitest';
import { compare, Evaluator, evaluate, ranking } from '../../src/index.js';
import { Random } from '../../src/inference/random.js';
import { verdictInWords } from '../../src/render/verdict.js';
import { weakestGroups } from '../../src/report/weakness.js';
import { ENGINES, expectClose, refusal } from './helpers.js';

const random = new Random(7);
const sigmoid = (logit) => 1 / (1 + Math.exp(-logit));
const times = (length, make) => Array.from({ length }, (_, at) => make(at));
const codes = ({ notes }) => notes.map(({ code }) => code);
const width = ([low, high]) => high - low;
const runs = (...all) =>
  times(all[0].length - 1, (at) => all.flatMap(([count, ...values]) => times(count, () => values[at])));

const truth = times(600, () => +(random.uniform() < 0.3));
const [scores, others] = times(2, () => truth.map((label) => sigmoid(1.5 * label - 1 + random.normal())));
const ids = times(600, (row) => row);
const copies = (column) => column.flatMap((value) => times(6, () => value));
const copied = (columns) => Object.fromEntries(Object.entries(columns).map(([name, column]) => [name, copies(column)]));
const matrix = truth.map((label, row) => [scores[row], others[row], label - 0.2].map((logit) => 3 * logit));
const classes = truth.map((label, row) => (label ? 2 : row % 2));
const indicators = truth.map((label, row) => [label, row % 2, +(scores[row] > 0.4)]);

describe.each(ENGINES)('%s', (engine) => {
  test.each([
    ['binary scores', { truth, scores }, { beta: 2, costs: { fp: 1, fn: 4 } }],
    ['weights', { truth, scores, weights: others }, {}],
    [
      'ordered labels',
      { truth: classes, predicted: classes.map((label, row) => (row % 5 ? label : row % 3)) },
      { ordinal: true },
    ],
    ['a matrix', { truth: classes, scores: matrix }, { logits: true, topK: 2 }],
    ['multilabel scores', { truth: indicators, scores: matrix }, { multilabel: true, logits: true }],
  ])('copies of a row in one cluster add no certainty: %s', (_, columns, own) => {
    const options = { ...own, engine, intervals: true };
    const once = evaluate(columns, options);
    const often = evaluate(copied({ ...columns, clusters: ids.map((id) => `patient ${id}`) }), options);
    expect(often.clusters).toBe(600);
    expect(Object.keys(often.intervals)).toEqual(Object.keys(once.intervals));
    for (const [name, interval] of Object.entries(once.intervals)) {
      const ratio = width(often.intervals[name]) / width(interval) / (name === 'cost' ? 6 : 1);
      expect(ratio, name).toBeGreaterThan(0.8);
      // A metric with few misses has few degrees of freedom, which widens its interval.
      expect(ratio, name).toBeLessThan(1.4);
    }
  });

  test('a paired test on copies in clusters is that on the rows', () => {
    const once = compare({ truth, models: { a: { scores }, b: { scores: others } } }, { engine });
    const models = { a: copied({ scores }), b: copied({ scores: others }) };
    const often = compare({ ...copied({ truth, clusters: ids }), models }, { engine });
    expect(new Set(often.differences.map(({ test }) => test))).toEqual(new Set(['influence']));
    for (const [at, { metric, interval }] of once.differences.entries())
      expect(width(often.differences[at].interval) / width(interval), metric).toBeCloseTo(1, 0.8);
  });

  test('each group sums its own clusters', () => {
    const columns = copied({ truth, scores, clusters: ids, site: ids.map((id) => id % 2) });
    const { site, ...rest } = columns;
    const odd = Object.fromEntries(
      Object.entries(rest).map(([name, column]) => [name, column.filter((_, row) => site[row])]),
    );
    const options = { engine, intervals: true };
    const { clusters, intervals } = evaluate(odd, options);
    expectClose(evaluate({ ...rest, groups: { site } }, options).groups[1], { clusters, intervals }, 'group', 1e-6);
  });

  test('a threshold is judged on folds that had no say in it', () => {
    const folds = ids.map((id) => 'cab'[id % 3]);
    const rest = (column, fold) => column.filter((_, row) => folds[row] !== fold);
    const goal = { costs: { fp: 1, fn: 3 } };
    const thresholds = [...'abc'].map(
      (fold) => ranking(rest(truth, fold), rest(scores, fold)).bestThreshold(goal).threshold,
    );
    const predicted = scores.map((score, row) => +(score >= thresholds['abc'.indexOf(folds[row])]));
    const byFold = evaluate({ truth, predicted, scores, groups: { folds } });
    const report = evaluate({ truth, scores, folds }, { engine, threshold: goal });
    const values = byFold.groups.map(({ metrics }) => metrics.f1);
    const mean = (values[0] + values[1] + values[2]) / 3;
    const sd = Math.hypot(...values.map((value) => value - mean)) / Math.SQRT2;
    expectClose(report, {
      matrix: byFold.matrix,
      threshold: ranking(truth, scores).bestThreshold(goal).threshold,
      goal,
      folds: { count: 3, names: ['a', 'b', 'c'], thresholds, metrics: { f1: { mean, sd, values } } },
    });
    expect(codes(report)).not.toContain('tuned-on-same-rows');
  });

  test.each([
    [{ clusters: ids.map((id) => `c${id >> 2}`), groups: { half: ids.map((id) => id < 300) } }, { intervals: true }],
    [{ folds: ids.map((id) => id % 4) }, { threshold: { maximize: 'f1' } }],
    [{}, { prevalence: 0.1, calibration: true, bins: { count: 5, by: 'quantile' } }],
  ])('batches and saved states give what one call does: %#', (more, own) => {
    const [columns, options] = [
      { truth, scores: scores.with(9, null), ...more },
      { ...own, engine, missing: 'skip' },
    ];
    const part = (column, start, end) =>
      column.slice
        ? column.slice(start, end)
        : Object.fromEntries(Object.entries(column).map(([name, values]) => [name, part(values, start, end)]));
    const saved = new Evaluator(options)
      .update(part(columns, 0, 101))
      .update(part(columns, 101, 350))
      .serialize();
    const merged = Evaluator.deserialize(saved, { engine }).merge(new Evaluator(options).update(part(columns, 350)));
    expectClose(merged.report(), evaluate(columns, options), 'report', 1e-6);
    expect(merged.report().skipped).toBe(1);
  });
});

test('too few clusters give no interval and no test, and say so', () => {
  const clusters = ids.map((id) => id % 6);
  const report = evaluate({ truth, scores, clusters }, { intervals: true });
  expect(report.intervals).toEqual({});
  expect(report.notes.find(({ code }) => code === 'no-interval').message).toMatch(/under 10 clusters/);
  const { differences, verdict } = compare({ truth, clusters, models: { a: { scores }, b: { scores: others } } });
  expect(differences.every(({ pValue }) => Number.isNaN(pValue))).toBe(true);
  expect(verdict.winner).toBeNull();
});

test('another prevalence is a weight for each class', () => {
  const positives = truth.filter(Boolean).length;
  const weights = truth.map((label) => (label ? (0.02 * 600) / positives : (0.98 * 600) / (600 - positives)));
  const options = { threshold: { maximize: 'f1' } };
  const { metrics, threshold } = evaluate({ truth, scores, weights }, options);
  expectClose(evaluate({ truth, scores }, { ...options, prevalence: 0.02 }), {
    metrics,
    threshold,
    prevalence: 0.02,
    samples: 600,
  });
  expect(metrics.prevalence).toBeCloseTo(0.02, 12);
});

test.each([
  [{ truth: classes, predicted: classes }, { prevalence: 0.1 }, /`prevalence` is for two classes/],
  [{ truth: [1, 1], predicted: [1, 0] }, { prevalence: 0.1 }, /No row's truth is 0/],
  [{ truth, scores, folds: truth.map(() => 1) }, {}, /`folds` has 1 value/],
  [{ truth, scores, clusters: ids.with(4, null) }, {}, /^clusters\[4\] is missing/],
  [{ truth, scores, clusters: ids }, { binned: true }, /`clusters` takes the rows themselves/],
  [
    { truth: ['low', 'mid', 'high'], predicted: ['low', 'high', 'high'] },
    { ordinal: true },
    /lowest to highest in `labels`/,
  ],
])('is refused: %#', (columns, options, message) => {
  expect(refusal(() => evaluate(columns, options)).message).toMatch(message);
});

describe('the verdict', () => {
  const [actual, careful, eager] = runs([120, 1, 1, 1], [70, 1, 0, 1], [10, 1, 0, 0], [260, 0, 0, 1], [1400, 0, 0, 0]);
  const columns = { truth: actual, models: { careful: { predicted: careful }, eager: { predicted: eager } } };

  test.each([
    [{}, 'f1', 'careful'],
    [{ costs: { fp: 1, fn: 15 } }, 'cost', 'eager'],
    [{ beta: 4 }, 'fBeta', 'eager'],
    [{ costs: { fp: 1, fn: 15 }, metric: 'specificity' }, 'specificity', 'careful'],
  ])('follows the goal: %j', (options, metric, winner) => {
    const comparison = compare(columns, options);
    expect(comparison.verdict).toEqual({ metric, winner });
    expect(verdictInWords(comparison)).toMatch(new RegExp(`^${winner} wins on ${metric}: it beats \\w+ by \\d`));
  });

  test('is on a tuned goal, and each model may have a threshold of its own', () => {
    const models = { a: { scores, threshold: 0.3 }, b: { scores: others } };
    const comparison = compare({ truth, models }, { threshold: { costs: { fp: 1, fn: 5 } } });
    expect(comparison.verdict.metric).toBe('cost');
    expect(comparison.models.a.threshold).toBe(0.3);
    expect(others).toContain(comparison.models.b.threshold);
  });

  test.each([
    ['prevalence', /neither more nor less/],
    ['ece', /no paired test/],
    ['cost', /"careful" has no cost.*`costs`/],
  ])('cannot be on %s', (metric, message) =>
    expect(refusal(() => compare(columns, { metric })).message).toMatch(message),
  );
});

describe('calibration', () => {
  test('probabilities of a rare event that are far too high are noted', () => {
    const risks = Float64Array.from(times(100_000, () => 0.02 * random.uniform()));
    const report = evaluate({ truth: Uint8Array.from(risks, (risk) => random.uniform() < risk / 4), scores: risks });
    expect(report.metrics.ece).toBeLessThan(0.01);
    expect(report.metrics.observedToExpected).toBeCloseTo(0.25, 1);
    expect(report.notes.find(({ code }) => code === 'miscalibrated').message).toMatch(/too high/);
  });

  test('the slope and intercept undo a known distortion', () => {
    // At each of these logits the share of positives is exactly sigmoid(logit).
    const logits = [-2, -1, 0, 1, 3].flatMap((logit) => [logit, logit]);
    const columns = {
      truth: logits.map((_, row) => row % 2),
      weights: logits.map((logit, row) => sigmoid(row % 2 ? logit : -logit)),
    };
    const fit = (change) =>
      evaluate({ ...columns, scores: logits.map(change) }, { logits: true, calibration: true }).metrics;
    expect(fit((logit) => 2.5 * logit + 1).calibrationSlope).toBeCloseTo(0.4, 8);
    expect(fit((logit) => logit + 0.7).calibrationIntercept).toBeCloseTo(-0.7, 8);
    expect(evaluate({ truth: [0, 1], scores: [0.2, 0.8] }, { calibration: true }).metrics.calibrationSlope).toBeNaN();
  });

  test('bins of equal mass keep equal scores together', () => {
    const columns = { truth: [0, 0, 0, 1, 0, 1, 1, 1], scores: [0.1, 0.2, 0.2, 0.2, 0.5, 0.6, 0.7, 0.9] };
    expectClose(evaluate(columns, { bins: { count: 4, by: 'quantile' } }).curves.reliability, [
      { lower: 0.1, upper: 0.2, count: 4, observed: 0.25 },
      { lower: 0.5, upper: 0.6, count: 2, observed: 0.5 },
      { lower: 0.7, upper: 0.9, count: 2, observed: 1 },
    ]);
  });

  test("net benefit is the curve's at the threshold", () => {
    const curve = ranking(truth, scores).netBenefit();
    expect(evaluate({ truth, scores }, { threshold: curve.threshold[200] }).metrics.netBenefit).toBeCloseTo(
      curve.netBenefit[200],
      12,
    );
  });
});

describe('notes', () => {
  test('scores that rank backwards are called so, with no advice on the threshold', () => {
    const report = evaluate({ truth, scores: scores.map((score) => (1 - score) / 2) });
    expect(report.notes[0]).toMatchObject({
      code: 'inverted',
      message: expect.stringMatching(/read for 1.*those of 0/),
    });
    expect(codes(report).join()).not.toMatch(/leans|miscalibrated/);
  });

  test("no note argues with the caller's goal", () => {
    const low = { truth, scores: scores.map((score) => score / 2) };
    expect(codes(evaluate(low))).toContain('leans-negative');
    expect(codes(evaluate(low, { threshold: { costs: { fp: 1, fn: 50 } } })).join()).not.toMatch(/leans/);
  });

  test('classes that are pooled as negatives are listed with their rows', () => {
    const { notes } = evaluate({ truth: ['yes', 'no', 'no', '?'], scores: [0.9, 0.1, 0.2, 0.8] }, { positive: 'yes' });
    expect(notes.find(({ code }) => code === 'pooled-classes').message).toMatch(/"no" \(2 rows\), "\?" \(1 row\)/);
  });
});

describe('groups', () => {
  test('are not ranked by classes that they lack, nor by a handful of positives', () => {
    const [actual, predicted, site] = runs(
      [186, 0, 0, 'one class'],
      [7, 0, 1, 'one class'],
      [7, 0, 2, 'one class'],
      [50, 0, 0, 'weak'],
      [50, 1, 1, 'weak'],
      [50, 2, 2, 'weak'],
      [50, 2, 1, 'weak'],
    );
    expect(weakestGroups(evaluate({ truth: actual, predicted, groups: { site } }))[0].group.site).toBe('weak');
    const [fraud, flagged, shop] = runs(
      [4, 1, 0, 'tiny'],
      [400, 0, 0, 'tiny'],
      [30, 1, 1, 'weak'],
      [30, 1, 0, 'weak'],
      [400, 0, 0, 'weak'],
    );
    const ranked = weakestGroups(evaluate({ truth: fraud, predicted: flagged, groups: { shop } }));
    expect(ranked.map((group) => [group.group.shop, codes(group).includes('few-positives')])).toEqual([
      ['weak', false],
      ['tiny', true],
    ]);
  });

  test('a gap that chance made among many has an interval from 0, and a real one does not', () => {
    const groups = { id: ids.map((id) => id % 12) };
    const { gaps } = evaluate({ truth, scores, groups }, { intervals: true });
    expect(gaps.accuracy.difference).toBeGreaterThan(0.1);
    expect(gaps.accuracy.interval[0]).toBe(0);
    const broken = evaluate(
      { truth, predicted: truth.map((label, row) => (row % 12 === 0 || row % 7 === 0 ? 1 - label : label)), groups },
      { intervals: true },
    );
    expect(broken.gaps.accuracy.interval[0]).toBeGreaterThan(0.5);
    expect(broken.gaps.accuracy.ratio).toBe(0);
  });
});

test.each([{}, { binned: true }])('states merge whatever the order of their score columns: %j', (own) => {
  const names = classes.map((label) => 'abc'[label]);
  const shard = (labels, order) =>
    new Evaluator({ ...own, logits: true, labels }).update({
      truth: names,
      scores: matrix.map((row) => order.map((at) => row[at])),
    });
  const same = shard([...'abc'], [0, 1, 2]).merge(shard([...'abc'], [0, 1, 2]));
  expectClose(
    shard([...'abc'], [0, 1, 2])
      .merge(shard([...'cab'], [2, 0, 1]))
      .report(),
    same.report(),
  );
});
