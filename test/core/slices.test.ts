import { describe, expect, test } from 'vitest';
import { readColumn } from '../../src/dataset/inputs/read.js';
import { canServe } from '../../src/diagnosis/slices/features.js';
import { selectEngine } from '../../src/engine/engine.js';
import { dataset } from '../../src/index.js';
import { sliceSection } from '../../src/render/diagnosis-sections.js';
import { column, ENGINES, expectClose, random, refusal } from './helpers.js';

/** Scores that are wrong as often as `risk` says of a row's features. */
function orders(rows: number, next, risk) {
  const pick = (...values) => column(Array, rows, () => values[Math.floor(next() * values.length)]);
  const features = {
    region: pick('north', 'south', 'east', 'west', null),
    device: pick('phone', 'tablet', 'desktop'),
    plan: pick(1, 2, 3, 4),
    amount: column(Float32Array, rows, () => (next() < 0.02 ? Number.NaN : 1000 * next())),
  };
  const truth = pick(0, 1);
  const scores = truth.map((label, row) => {
    const own = Object.fromEntries(Object.entries(features).map(([name, values]) => [name, values[row]]));
    const sureness = 0.5 * next() ** 2;
    return label ^ +(next() < risk(own, row)) ? 0.501 + sureness * 0.99 : 0.499 - sureness * 0.99;
  });
  return { columns: { truth, scores }, features };
}

const meets = (features, row) => (condition) => {
  const value = features[condition.feature][row];
  if (!('value' in condition)) return value >= condition.from && value < condition.to;
  return condition.value === (Number.isNaN(value) ? null : value);
};

const named = (slices) =>
  slices.map(({ conditions }) => conditions.map((own) => ('value' in own ? `${own.value}` : own.feature)).join(' '));

const planted = ({ region, device, amount }) =>
  region === 'west' && device === 'tablet' ? 0.6 : amount >= 700 ? 0.2 : 0.1;

describe.each(ENGINES)('on the %s engine', (engine) => {
  const { columns, features } = orders(40_001, random(1), planted);
  const next = random(2);
  const weights = columns.truth.map(() => 0.5 + next());

  test.each(['accuracy', 'recall', 'precision', 'fpr', 'logLoss', 'cost'])('slices by %s are their rows', (metric) => {
    for (const given of [columns, { ...columns, weights }]) {
      const data = dataset(given, { engine, costs: { fp: 1, fn: 2 } });
      const slices = data.slices({ features, metric });
      expect(named(slices).slice(0, 2)).toEqual(['west tablet', 'amount']);
      for (const { conditions, samples, value, rest, interval, adjustedPValue } of slices) {
        const where = columns.truth.map((_, row) => conditions.every(meets(features, row)));
        const on = (mask) => data.metrics([metric], { where: mask })[metric];
        const expected = [where.filter(Boolean).length, on(where), on(where.map((own) => !own))];
        expectClose([samples, value, rest], expected, metric, 1e-9);
        expect([interval[0] < value, value < interval[1], adjustedPValue <= 0.05]).toEqual([true, true, true]);
      }
    }
  });

  test('each cause is listed once, with the interval of a report', () => {
    const data = dataset(columns, { engine, intervals: true });
    const slices = data.slices({ features });
    expect(named(slices)).toEqual(['west tablet', 'amount']);
    expectClose(slices[1].conditions[0], { from: 700, to: Infinity }, 'range', 0.02);
    const where = features.region.map((region, row) => region === 'west' && features.device[row] === 'tablet');
    expectClose(slices[0].interval, data.report({ where }).intervals?.accuracy, 'interval', 1e-9);
    const [, , list] = sliceSection(slices, { metric: 'accuracy', features: [], samples: 40_001 });
    expect(list.items[0]).toMatch(
      /^region = west and device = tablet: accuracy 0\.\d\d on 2,\d+ rows, against 0\.87 on the rest$/,
    );
  });

  test('depth, minRows, top and where narrow the search', () => {
    const data = dataset(columns, { engine });
    expect(named(data.slices({ features, depth: 1, top: 1 }))).toEqual(['west']);
    expect(data.slices({ features, minRows: 5000 }).every(({ samples }) => samples >= 5000)).toBe(true);
    const where = features.region.map((region) => region === 'west');
    expect(named(data.slices({ features, where, top: 1 }))).toEqual(['tablet']);
  });

  test('missing values, codes past the categories and a common 0 are slices too', () => {
    const { truth } = columns;
    const data = dataset(
      { truth, predicted: truth.map((label, row) => label ^ +(row % 4 === 0 && row % 3 > 0)) },
      { engine },
    );
    const first = (feature) => data.slices({ features: { feature } }).map(({ conditions }) => conditions[0]);
    const [codes, categories] = [
      column(Uint8Array, truth.length, (row) => (row % 4 ? row % 199 : 222)),
      [...Array(200).keys()],
    ];
    for (const feature of [
      { codes, categories },
      truth.map((_, row) => (row % 4 ? row : null)),
      truth.map((_, row) => (row % 4 ? `${row % 151}` : null)),
    ])
      expect(first(feature)).toEqual([{ feature: 'feature', value: null }]);
    expectClose(first(truth.map((_, row) => (row % 4 ? 5 + (row % 97) : 0))), [{ from: -Infinity, to: 5 }]);
  });
});

test.each([
  ['common mistakes', 0.2, {}, undefined],
  ['rare mistakes', 0.005, {}, undefined],
  ['skewed weights', 0.05, {}, (next) => next() ** -0.7],
  ['log loss', 0.1, { metric: 'logLoss' }, undefined],
  ['costs', 0.03, { metric: 'cost' }, undefined],
])('chance seldom makes a slice of %s', (_, risk, question, weightOf) => {
  const next = random(3);
  const { features } = orders(1500, next, () => 0);
  const alarms = column(Array, 100, () => {
    const truth = column(Uint8Array, 1500, () => +(next() < 0.5));
    const scores = Float64Array.from(truth, (label) => Math.abs((label ^ +(next() < risk)) - next() ** 3 / 2));
    const weights = weightOf && scores.map(() => weightOf(next));
    return dataset({ truth, scores, weights }, { costs: { fp: 1, fn: 20 } }).slices({ features, ...question }).length;
  });
  expect(alarms.filter(Boolean).length).toBeLessThanOrEqual(5);
});

test('clusters that differ by chance make no slice, and a weakness across them does', () => {
  const next = random(6);
  const trial = (extra: number) => {
    const users = column(Array, 200, () => ({ risk: 0.5 * next() ** 3, team: Math.floor(6 * next()), age: next() }));
    const clusters = column(Array, 6000, (row) => row % 200);
    const [team, age] = ['team', 'age'].map((name) => clusters.map((user) => users[user][name]));
    const predicted = clusters.map((user) => +(next() < users[user].risk + extra * +(users[user].team === 2)));
    const [columns, features] = [
      { truth: clusters.map(() => 0), predicted },
      { team, age, hour: clusters.map(next) },
    ];
    return [dataset(columns).slices({ features }), dataset({ ...columns, clusters }).slices({ features })];
  };
  const trials = column(Array, 20, () => trial(0));
  const alarms = (side: number) => trials.filter((found) => found[side].length > 0).length;
  expect([alarms(0) > 15, alarms(1) <= 1]).toEqual([true, true]);
  const [[naive], clustered] = trial(0.4);
  expect(named(clustered)).toEqual(['2']);
  expect(clustered[0].interval[0]).toBeLessThan(naive.interval[0]);
});

test('too many features or values, and bad ones, are refused', () => {
  const ids = column(Array, 600, (row) => row);
  const data = dataset({ truth: ids.map((id) => id % 2), predicted: ids.map(() => 1) });
  const codeOf = (question) => refusal(() => data.slices(question)).code;
  const copies = (count, values) => ({ features: { ...Array(count).fill(values) } });
  const wide = ids.map((id) => `${id % 250}`);
  for (const question of [copies(1, ids.map(String)), copies(51, ids), copies(8, wide)])
    expect(codeOf(question)).toBe('limit-exceeded');
  expect(data.slices({ ...copies(8, wide), depth: 1 })).toEqual([]);
  expect(codeOf(copies(1, [1, 2]))).toBe('length-mismatch');
  expect(
    codeOf(
      copies(
        1,
        ids.map(() => ({})),
      ),
    ),
  ).toBe('invalid-column');
  for (const question of [
    {},
    { features: {} },
    ...['f1', 'cost', 'logLoss'].map((metric) => ({ ...copies(1, ids), metric })),
  ])
    expect(codeOf(question)).toBe('invalid-option');
});

test('ids, free text and constants do not serve as features', () => {
  const next = random(4);
  const makers = {
    region: () => (next() < 0.5 ? 'east' : 'west'),
    age: () => Math.floor(80 * next()),
    amount: () => next(),
    cents: () => Math.floor(1e7 * next()),
    line: (row) => (row * 7) % 1000,
    sequence: (row) => 100 * row,
    user_id: () => Math.floor(300 * next()),
    text: (row) => `message ${row}`,
    constant: () => 'same',
    tags: () => ['a'],
  };
  const serves = (name) => canServe(selectEngine(), name, readColumn(column(Array, 1000, makers[name]), name, 'label'));
  expect(Object.keys(makers).filter(serves)).toEqual(['region', 'age', 'amount', 'cents']);
});
