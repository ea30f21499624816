import { describe, expect, test } from 'vitest';
import { type Comparison, compare, type Difference, evaluate } from '../../src/index.js';
import { signTest } from '../../src/inference/distributions.js';
import { holm } from '../../src/inference/paired/tests.js';
import { Random } from '../../src/inference/random.js';
import { comparisonBlocks } from '../../src/render/comparison-sections.js';
import { toText } from '../../src/render/text.js';
import { verdictInWords as verdict } from '../../src/render/verdict.js';
import { rankedModels } from '../../src/report/verdict.js';
import frozen from '../reference/inference.json';
import { SCENARIOS } from '../support/simulation.js';
import { ENGINES, expectClose, refusal } from './helpers.js';

const { truth, a, b } = frozen.scored;
const models = { a: { scores: a }, b: { scores: b } };
const byMetric = ({ differences }: Comparison): Record<string, Difference> =>
  Object.fromEntries(differences.map((row) => [row.metric, row]));

describe('against SciPy and statsmodels', () => {
  test.each(frozen.mcnemar)('exact McNemar for %d against %d', (wins, losses, pValue) => {
    expectClose(signTest(wins, losses) / pValue, 1, 'p', 1e-10);
    const counted = {
      truth: [1, 1, 0],
      weights: [wins, losses, 9],
      models: { a: { predicted: [1, 0, 0] }, b: { predicted: [0, 1, 0] } },
    };
    expectClose(byMetric(compare(counted, { frequencyWeights: true })).accuracy, { test: 'mcnemar', pValue });
  });

  test("Holm's adjustment, which passes over a NaN", () => {
    const [pValues, adjusted] = frozen.holm;
    expectClose(holm([Number.NaN, ...pValues]), [Number.NaN, ...adjusted]);
  });

  test.each(ENGINES)('paired DeLong and losses (%s)', (engine) => {
    expectClose(byMetric(compare({ truth, models }, { engine })), frozen.scored.differences);
  });

  test('the paired bootstrap of F1', () => {
    const [low, high] = byMetric(compare({ truth, models }, { intervals: { resamples: 10_000 } })).f1.interval;
    expectClose((high - low) / 2 / 1.96 / frozen.scored.f1DifferenceError, 1, 'standard error', 0.04);
  });
});

test('each model has the report that evaluate gives, and the result is plain data', () => {
  const comparison = compare({ truth, models }, { intervals: true });
  expectClose(comparison.models.b, evaluate({ truth, scores: b }, { intervals: true }));
  expect(structuredClone(comparison)).toEqual(comparison);
  expect(comparison.differences.map(({ metric, test }) => `${metric} ${test}`).join(', ')).toBe(
    'accuracy mcnemar, f1 bootstrap, precision bootstrap, recall bootstrap, mcc bootstrap, rocAuc delong, averagePrecision influence, logLoss influence, brierScore influence',
  );
});

test('long columns, which are read in blocks, agree with their counts', () => {
  const repeat = (values: number[]) => Float64Array.from({ length: 150 * 300 }, (_, row) => values[row % 300]);
  const long = compare({ truth: repeat(truth), models: { a: { scores: repeat(a) }, b: { scores: repeat(b) } } });
  const counted = compare({ truth, models, weights: truth.map(() => 150) }, { frequencyWeights: true });
  expectClose(long.differences, counted.differences);
});

test.each(SCENARIOS.filter(({ options }) => !options?.binned))('identical models give p = 1: $name', (scenario) => {
  const { models, ...shared } = scenario.draw(new Random(1), scenario.rows);
  const { differences } = compare({ ...shared, models: { a: models.a, b: models.a } }, scenario.options);
  expect(differences.length).toBeGreaterThan(2);
  for (const row of differences) expectClose(row, { difference: 0, interval: [0, 0], pValue: 1 }, row.metric);
});

test('sampling weights take tests that respect them, whatever their scale and the order of rows', () => {
  const weights = truth.map((label, row) => 1 + 4 * label + (row % 3));
  const { differences } = compare({ truth, weights, models });
  expect(new Set(differences.map(({ test }) => test))).toEqual(new Set(['bootstrap', 'influence']));
  const turned = {
    truth: truth.toReversed(),
    weights: weights.map((weight) => weight / 700).reverse(),
    models: { a: { scores: a.toReversed() }, b: { scores: b.toReversed() } },
  };
  expectClose(compare(turned, { engine: 'js' }).differences, differences, 'differences', 1e-10);
});

test('a row left out for one model is left out for all', () => {
  const holed = { a: { scores: a.with(0, Number.NaN) }, b: { scores: b.with(1, Number.NaN) } };
  const weights = truth.map((_, row) => +(row !== 3));
  const comparison = compare({ truth: truth.with(2, -100), weights, models: holed }, { missing: 'skip', ignore: -100 });
  const kept = { a: { scores: a.slice(4) }, b: { scores: b.slice(4) } };
  expectClose(
    comparison.differences,
    compare({ truth: truth.slice(4), weights: weights.slice(4), models: kept }).differences,
  );
  for (const report of Object.values(comparison.models)) expectClose(report, { samples: 296, skipped: 3 });
  expect(comparison.notes.map(({ code }) => code)).toEqual(['skipped-rows']);
});

test('labels, one column of scores and two are compared on what they share', () => {
  const named = (flags: number[]) => ({ codes: Uint8Array.from(flags), categories: ['no', 'yes'] });
  const mixed = { a: { predicted: named(a.map((score) => +(score >= 0.5))) }, b: { scores: b.map((p) => [1 - p, p]) } };
  const { differences } = compare({ truth: named(truth), models: mixed }, { labels: ['no', 'yes'], threshold: 0.5 });
  expectClose(differences, compare({ truth, models }).differences.slice(0, 5));
});

test('a class that only one model predicts counts as its mistake', () => {
  const labels = Array.from({ length: 90 }, (_, row) => 'bcd'[row % 3]);
  const stray = labels.map((label, row) => (row < 8 ? 'a' : label));
  const { accuracy, macroF1 } = byMetric(
    compare({ truth: labels, models: { a: { predicted: labels }, b: { predicted: stray } } }),
  );
  expectClose(accuracy, { difference: 8 / 90, pValue: 2 ** -7 });
  expect(macroF1.difference).toBeGreaterThan(0.25);
});

test('multilabel lists and indicators give the same tests', () => {
  const rows = (first: number[], second: number[]) =>
    first.map((value, row) => [+(value >= 0.5), +(second[row] >= 0.5)]);
  const sets = [rows(truth, truth.toReversed()), rows(a, a.toReversed()), rows(b, b.toReversed())];
  const lists = sets.map((set) => set.map((row) => ['x', 'y'].filter((_, column) => row[column])));
  const [fromSets, fromLists] = [sets, lists].map(([truth, a, b]) =>
    compare({ truth, models: { a: { predicted: a }, b: { predicted: b } } }, { multilabel: true }),
  );
  expect(Object.keys(byMetric(fromSets))).toEqual(['accuracy', 'macroF1']);
  expectClose(fromLists.differences, fromSets.differences);
});

test('macro F1 over rare classes has a difference but no test', () => {
  const comparison = compare({
    truth: [0, 1, 2, 2],
    models: { a: { predicted: [0, 1, 2, 1] }, b: { predicted: [0, 2, 2, 1] } },
  });
  expect(byMetric(comparison).macroF1.pValue).toBeNaN();
  expect(comparison.notes[0].message).toMatch(/No test for macroF1/);
});

describe('reading', () => {
  const noise = truth.map((_, row) => ((row * 37) % 99) / 100 + 0.005);
  const three = compare({ truth, models: { noise: { scores: noise }, a: models.a, twin: { scores: a.with(0, 0.5) } } });

  test("three models give three pairs, adjusted by Holm's method for each metric", () => {
    const rows = three.differences.filter(({ metric }) => metric === 'rocAuc');
    expect(rows.map((row) => `${row.a}-${row.b}`)).toEqual(['noise-a', 'noise-twin', 'a-twin']);
    expect(rows.map((row) => row.adjustedPValue)).toEqual(holm(rows.map((row) => row.pValue)));
  });

  test('a clear winner is named with its margin, whichever was given first', () => {
    const comparison = compare({ truth, models: { noise: { scores: noise }, good: models.a } });
    expect(rankedModels(comparison)).toEqual(['good', 'noise']);
    expect(verdict(comparison)).toMatch(
      /^good wins on rocAuc: it beats noise by 0\.\d+ \(95% interval 0\.\d+ to 0\.\d+, p < 0\.0001\)\.$/,
    );
  });

  test('a close call is not a win', () => {
    expect(verdict(three)).toMatch(/^The data cannot tell (a from twin|twin from a) on rocAuc.* It does beat noise\./);
    expect(toText(comparisonBlocks(three))).toMatch(/3 models on 300 rows.*best rocAuc first.*p \(Holm\).*Verdict/s);
  });

  test('a metric that points the other way is mentioned', () => {
    const timid = a.map((score) => score / 1000);
    const comparison = compare({ truth, models: { timid: { scores: timid }, b: models.b } });
    expect(verdict(comparison)).toMatch(/logLoss, brierScore, b is the better of the two/);
  });

  test('models with nothing in common are not ranked', () => {
    const comparison = compare({
      truth,
      models: { a: { predicted: truth }, b: { scores: b.map((score) => 9 * score) } },
    });
    expect(comparison.notes[0].code).toBe('nothing-shared');
    expect(toText(comparisonBlocks(comparison))).toMatch(/no metric in common/);
  });
});

test.each([
  [{ a: models.a }, {}, 'invalid-column', /two or more models/],
  [{ ...models, c: { scores: [0.5] } }, {}, 'length-mismatch', /300 rows but models\.c\.scores has 1\./],
  [{ ...models, c: {} }, {}, 'invalid-column', /models\.c has nothing/],
  [{ ...models, c: a }, {}, 'invalid-column', /models\.c takes columns in an object/],
  [{ ...models, c: { score: a } }, {}, 'invalid-column', /Did you mean "scores"/],
  [models, { binned: true }, 'invalid-option', /`binned`/],
])('refusal %#', (models, options, code, message) => {
  const error = refusal(() => compare({ truth, models }, options));
  expect(error.code).toBe(code);
  expect(error.message).toMatch(message);
});

test('a bad value is placed in its model and in the rows as given', () => {
  const faulty = { a: { scores: a.with(2, Number.NaN) }, b: { predicted: truth.with(7, 0.3) } };
  const error = refusal(() => compare({ truth, models: faulty }, { missing: 'skip' }));
  expect(error.place).toEqual({ argument: 'models.b.predicted', row: 7 });
  expect(error.message).toMatch(/^models\.b\.predicted\[7\] is 0\.3, which is not a class label/);
});
