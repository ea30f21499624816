import { Bool, vectorFromArray } from 'apache-arrow';
import { describe, expect, test } from 'vitest';
import { dataset, evaluate } from '../../src/index.js';
import { column, ENGINES, expectClose, random, refusal } from './helpers.js';

const PETS = ['cat', 'dog', 'fox'];

/** For each task, plain columns and their options. */
function tasks(rows: number) {
  const next = random(rows);
  const make = (valueAt) => column(Array, rows, valueAt);
  const [bits, classes] = [make(() => +(next() < 0.3)), make(() => Math.floor(3 * next()))];
  const scoreOf = (bit) => Math.round(40 * next() + 24 * bit) / 64;
  const scores = bits.map(scoreOf);
  const guesses = classes.map((own) => (next() < 0.7 ? own : Math.floor(3 * next())));
  const matrix = classes.map((own) => PETS.map((_, at) => next() + 0.5 * +(at === own)));
  const sets = make(() => PETS.map(() => +(next() < 0.4)));
  const lists = () => make(() => PETS.filter(() => next() < 0.4));
  const [truth, predicted] = [classes, guesses].map((ids) => ids.map((id) => PETS[id]));
  return {
    'two labels': [{ truth: bits, predicted: scores.map((score) => +(score > 0.4)) }, { costs: { fp: 1, fn: 3 } }],
    labels: [{ truth, predicted }, { positive: 'dog' }],
    'many labels': [{ truth: make((row) => row % 140), predicted: make((row) => (row + guesses[row]) % 140) }, {}],
    confidence: [{ truth, predicted, confidence: scores }, {}],
    'binary scores': [{ truth: bits, scores }, {}],
    'a first class that is positive': [
      { truth: bits, scores },
      { positive: 0, threshold: 0.25 },
    ],
    'one class against the rest': [{ truth, scores }, { positive: 'dog' }],
    'scores beside labels': [{ truth: bits, scores, predicted: guesses.map((id) => id & 1) }, {}],
    'two columns': [{ truth: bits, scores: scores.map((score) => [1 - score, score]) }, {}],
    logits: [
      { truth: classes, scores: matrix },
      { logits: true, topK: 2 },
    ],
    'multilabel scores': [{ truth: sets, scores: sets.map((set) => set.map(scoreOf)) }, { multilabel: true }],
    'label lists': [{ truth: lists(), predicted: lists() }, { multilabel: true }],
  };
}

const filtered = (columns, where) =>
  Object.fromEntries(
    Object.entries<unknown[]>(columns).map(([name, values]) => [
      name,
      name === 'groups' ? filtered(values, where) : values.filter((_, row) => where[row]),
    ]),
  );

describe.each(ENGINES)('on the %s engine', (engine) => {
  const rows = 900;
  const next = random(5);
  const where = column(Array, rows, () => next() < 0.6);
  const weights = column(Array, rows, () => (next() < 0.1 ? 0 : 0.5 + next()));
  const groups = { side: column(Array, rows, (row) => row % 2) };

  test.each(Object.entries(tasks(rows)))('a selection of %s gives what its rows alone give', (_, [plain, given]) => {
    const gaps = plain.truth.map((label, row) => (row % 37 ? label : null));
    for (const [columns, more] of [
      [plain, {}],
      [{ ...plain, weights, groups }, { intervals: true }],
      [{ ...plain, truth: gaps, groups }, { missing: 'skip' }],
    ]) {
      const options = { ...given, ...more, engine };
      const data = dataset(columns, options);
      expectClose(data.report(), evaluate(columns, options));
      const { notes: _notes, ...expected } = evaluate(filtered(columns, where), options);
      expectClose(data.report({ where }), expected, 'report', 1e-10);
      expectClose(data.metrics(Object.keys(expected.metrics), { where }), expected.metrics, 'metrics', 1e-10);
      if (more.intervals) continue;
      for (const [name, value] of Object.entries(expected.metrics))
        expectClose(data.metrics([name], { where })[name], value, name, 1e-10);
    }
  });

  test.each([1, 63, 20_000, 70_001])('ties hold across the windows of %i rows', (length) => {
    const draw = random(length);
    const truth = column(Uint8Array, length, () => +(draw() < 0.3));
    for (const levels of [3, 5000]) {
      const scores = column(Float32Array, length, (row) => Math.round(levels * (draw() + truth[row] / 2)) / levels / 2);
      const data = dataset({ truth, scores }, { engine });
      for (const share of [0.002, 0.5, 1]) {
        const mask = truth.map((_, row) => +(row === 0 || draw() < share));
        const { metrics } = evaluate(filtered({ truth, scores }, mask), { threshold: 0.3 });
        const { f1, rocAuc, averagePrecision } = metrics;
        const question = { where: mask, threshold: 0.3 };
        expectClose(data.metrics(['f1', 'rocAuc', 'averagePrecision'], question), { f1, rocAuc, averagePrecision });
        expectClose(data.report(question).metrics, metrics);
      }
    }
  });

  test('a selection keeps the classes, the threshold and the scale of all the rows', () => {
    const [columns] = tasks(rows)['binary scores'];
    const goal = { maximize: 'f1' };
    const { threshold } = evaluate(columns, { threshold: goal });
    const { metrics } = evaluate(filtered(columns, where), { threshold });
    expectClose(dataset(columns, { engine, threshold: goal }).report({ where }), { threshold, metrics });
    expectClose(dataset(columns, { engine }).metrics(['f1'], { where, threshold: goal }), { f1: metrics.f1 });

    const pets = dataset({ truth: PETS, predicted: PETS }, { engine });
    expectClose(pets.report({ where: [0, 1, 0] }), { task: 'multiclass', labels: PETS, samples: 1 });
    const margins = dataset({ truth: [0, 1, 1], scores: [0.2, 0.7, 9] }, { engine });
    expect(margins.report({ where: [1, 1, 0] }).metrics).not.toHaveProperty('logLoss');
    expect(refusal(() => margins.errors()).code).toBe('not-probabilities');
    expect(refusal(() => margins.metrics(['f1'])).message).toContain('rocAuc');
  });

  test('clusters, folds and a prevalence come along', () => {
    const [plain] = tasks(rows)['binary scores'];
    const columns = { ...plain, clusters: where.map((_, row) => row % 60), folds: where.map((_, row) => row % 3) };
    const options = { engine, intervals: true, calibration: true };
    const [data, expected] = [dataset(columns, options), evaluate(filtered(columns, where), options)];
    expectClose(data.report({ where }), expected, 'report', 1e-10);
    expectClose(data.metrics(Object.keys(expected.metrics), { where }), expected.metrics, 'metrics', 1e-10);
    expectClose(data.report({ where: columns.folds.map((fold) => fold === 1) }), { samples: 300, folds: undefined });
    const threshold = { maximize: 'f1' };
    expectClose(data.metrics(['f1'], { threshold }).f1, evaluate(columns, { threshold }).metrics.f1);

    const rare = { engine, prevalence: 0.05, threshold };
    const [, selected] = evaluate({ ...plain, groups: { where } }, rare).groups ?? [];
    expectClose(dataset(plain, rare).report(), evaluate(plain, rare));
    expectClose(dataset(plain, rare).report({ where }), { prevalence: 0.05, metrics: selected.metrics });
  });

  test.each(Object.entries(tasks(300)))('an empty selection of %s has no values', (_, [columns, options]) => {
    const data = dataset(columns, { ...options, engine });
    const { labels, metrics } = data.report();
    const blank = Object.fromEntries(Object.keys(metrics).map((name) => [name, Number.NaN]));
    const none = { where: new Uint8Array(300) };
    expectClose(data.report(none), { samples: 0, labels, metrics: blank });
    expect(data.metrics(Object.keys(metrics), none)).toEqual(blank);
    expect([data.errors(none), data.slices({ ...none, features: { one: none.where } })]).toEqual([[], []]);
  });

  test('masks come in any form, and bad ones are refused', () => {
    const data = dataset({ truth: [1, 0, 1], predicted: [1, 1, 0] }, { engine });
    const accuracy = (mask) => data.metrics(['accuracy'], { where: mask }).accuracy;
    const flags = [true, false, true];
    const masks = [flags, [1, 0, 1], Float64Array.of(1, 0, 1), BigInt64Array.of(1n, 0n, 1n), vectorFromArray(flags)];
    expect(masks.map(accuracy)).toEqual(masks.map(() => 0.5));
    expect(refusal(() => accuracy([1, 0])).message).toContain('has 3 rows but where has 2');
    for (const mask of [
      Uint8Array.of(1, 2, 0),
      [1, 0.5, 0],
      [1, 'yes', 0],
      vectorFromArray([true, null, true], new Bool()),
    ])
      expect(refusal(() => accuracy(mask)).message).toContain('where[1]');
  });

  test("the caller's arrays may be reused", () => {
    const [truth, scores] = [
      { codes: Uint8Array.of(0, 1, 1, 0), categories: ['no', 'yes'] },
      Float32Array.of(0, 1, 0, 0),
    ];
    const data = dataset({ truth, scores }, { engine });
    const answers = () => [data.report(), data.report({ where: [1, 1, 1, 0] }), data.errors()];
    const before = answers();
    for (const array of [truth.codes, truth.categories, scores]) array.reverse().fill(0, 1);
    expect(answers()).toEqual(before);
  });

  const softmax = (logits) => 1 / logits.reduce((sum, logit) => sum + Math.exp(logit - Math.max(...logits)), 0);
  const flagged =
    (yes, no, cut = 0.5) =>
    ({ scores }, row) => [scores[row] >= cut ? yes : no, Math.abs(scores[row] - cut)];
  /** Each row's prediction, and how sure it is. */
  const BY_HAND = {
    labels: ({ predicted }, row) => [predicted[row], 0],
    'many labels': ({ predicted }, row) => [predicted[row], 0],
    confidence: ({ predicted, confidence }, row) => [predicted[row], confidence[row]],
    'binary scores': flagged(1, 0),
    'a first class that is positive': flagged(0, 1, 0.25),
    logits: ({ scores }, row) => [scores[row].indexOf(Math.max(...scores[row])), softmax(scores[row])],
  };

  test.each(Object.keys(BY_HAND))('the mistakes of %s are those that a sort of all rows finds', (task) => {
    const [columns, options] = tasks(rows)[task];
    const data = dataset({ ...columns, weights }, { ...options, engine });
    const all = columns.truth
      .map((truth, row) => ({ row, truth, answer: BY_HAND[task](columns, row) }))
      .filter(({ row, truth, answer }) => weights[row] > 0 && truth !== answer[0])
      .sort((a, b) => b.answer[1] - a.answer[1])
      .map(({ row, truth, answer }) => ({ row, truth, predicted: answer[0] }));
    expectClose(data.errors(), all.slice(0, 20));
    expectClose(
      data.errors({ where, top: rows }),
      all.filter(({ row }) => where[row]),
    );
    for (const side of ['truth', 'predicted'])
      for (const label of data.report().labels.slice(0, 2))
        expectClose(data.errors({ [side]: label, top: 3 }), all.filter((own) => own[side] === label).slice(0, 3));
    expect(refusal(() => data.errors({ truth: 'owl' })).code).toBe('unknown-label');
  });

  test('mistakes of other kinds', () => {
    const tiny = dataset({ truth: [1, 1, 0, 1], scores: [1e-20, 1e-30, 0.1, 1e-20] }, { engine });
    expect(tiny.errors().map(({ row }) => row)).toEqual([1, 0, 3]);
    const rest = dataset({ truth: PETS, scores: [0.75, 0, 0.25] }, { engine, positive: 'dog' });
    expect(rest.errors({ predicted: 'not dog' })).toEqual([{ row: 1, truth: 'dog', predicted: 'not dog', score: 0 }]);
    const tags = dataset(
      {
        truth: [['cat'], ['dog', 'fox'], []],
        scores: [
          [0.9, 0.6, 0.3],
          [0.7, 0.9, 0.1],
          [0, 0, 0],
        ],
      },
      { engine, multilabel: true, labels: PETS },
    );
    expect(tags.errors()).toEqual([
      { row: 1, truth: ['dog', 'fox'], predicted: ['cat', 'dog'], score: 0.1 },
      { row: 0, truth: ['cat'], predicted: ['cat', 'dog'], score: 0.6 },
    ]);
    expectClose([tags.errors({ truth: 'fox' }), tags.errors({ predicted: 'dog' })], [[{ row: 1 }], [{ row: 0 }]]);
  });
});
