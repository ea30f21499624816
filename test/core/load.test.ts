import { expect, test } from 'vitest';
import { loadFile } from '../../src/files/index.js';
import { compare, evaluate } from '../../src/index.js';

const file = (text: string) => new File([text], 'run.csv');
const HEAD = 'truth,old,new,amount\n';
const models = { before: { scores: 'old' }, after: { scores: 'new' } };

test('parts are one table, whose models and kept columns skip the same bad rows', async () => {
  const parts = ['1,0.2,0.9,5\n0,0.1,high,6\n', '0,0.7,0.3,7.5\n'].map((rows) => file(HEAD + rows));
  const loaded = await loadFile(parts, { models, keep: ['amount'], skipBadRows: true });
  expect(loaded.roles).toEqual({ truth: ['truth'] });
  expect(loaded.kept.amount).toEqual(Float64Array.of(5, 7.5));
  expect(compare({ truth: loaded.columns.truth, models: loaded.models }).changes).toMatchObject([
    { onlyA: 0, onlyB: 2 },
  ]);
});

test('each model may have a file', async () => {
  const { columns, models } = await loadFile({
    truth: file('truth\n1\n0\n'),
    models: { a: { predicted: file('predicted\n1\n1\n') }, b: { scores: file('score\n0.9\n0.1\n') } },
  });
  const accuracies = Object.values(models).map(
    (model) => evaluate({ truth: columns.truth, ...model }).metrics.accuracy,
  );
  expect(accuracies).toEqual([0.5, 1]);
});

test('a model needs one role', async () => {
  await expect(loadFile(file(`${HEAD}1,0,0,0\n`), { models: { a: {} } })).rejects.toThrow('either predicted or scores');
});
