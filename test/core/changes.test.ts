import { describe, expect, test } from 'vitest';
import { Codebook } from '../../src/dataset/codebook.js';
import { Dataset } from '../../src/dataset/dataset.js';
import { readColumns } from '../../src/dataset/inputs/read.js';
import { rightRows } from '../../src/diagnosis/decisions.js';
import { MistakeCollector } from '../../src/diagnosis/mistakes.js';
import { compare, dataset } from '../../src/index.js';
import { changeSection, mistakeSection } from '../../src/render/diagnosis-sections.js';
import { contextOf } from '../../src/report/context.js';
import { OrderedTally } from '../../src/tally/ordered-tally.js';
import { Tally } from '../../src/tally/tally.js';
import { column, ENGINES, expectClose, random } from './helpers.js';

const ROWS = 600;

describe.each(ENGINES)('on the %s engine', (engine) => {
  const next = random(1);
  const make = (valueAt) => column(Array, ROWS, valueAt);
  const weights = make(() => 0.5 + next());
  const weightOf = (holds) => weights.reduce((sum, weight, row) => sum + weight * +holds(row), 0);
  const changeIn = (isRightA, isRightB) => ({
    onlyA: weightOf((row) => isRightA(row) && !isRightB(row)),
    onlyB: weightOf((row) => isRightB(row) && !isRightA(row)),
  });
  const truth = make(() => (next() < 0.4 ? 'yes' : 'no'));
  const predicted = make((row) => (next() < 0.6 ? truth[row] : 'no'));
  const scores = make(() => Math.round(32 * next()) / 32);

  test('changes are the weights of the rows that one model alone gets right', () => {
    const { changes } = compare({ truth, weights, models: { a: { predicted }, b: { scores } } }, { engine });
    const among = (label?: string) =>
      changeIn(
        (row) => truth[row] === (label ?? truth[row]) && predicted[row] === truth[row],
        (row) => truth[row] === (label ?? truth[row]) && scores[row] >= 0.5 === (truth[row] === 'yes'),
      );
    const classes = ['no', 'yes'].map((label) => ({ label, ...among(label) }));
    expectClose(changes, [{ a: 'a', b: 'b', ...among(), classes }]);
  });

  test('multilabel changes count whole rows, and each label on its own', () => {
    const labels = ['x', 'y', 'z'];
    const [sets, a, b] = [2, 2, 3].map((count) => make(() => labels.slice(0, count).filter(() => next() < 0.4)));
    const models = { a: { predicted: a }, b: { predicted: b } };
    const { changes } = compare({ truth: sets, weights, models }, { engine, multilabel: true });
    const isRight = (model, some) => (row) => some.every((own) => model[row].includes(own) === sets[row].includes(own));
    const within = (some) => changeIn(isRight(a, some), isRight(b, some));
    expectClose(changes, [{ ...within(labels), classes: labels.map((label) => ({ label, ...within([label]) })) }]);
  });

  test('batches, and collectors that merge, find the rows that a second model broke', () => {
    const [first, second] = [0, 1].map(() => new Tally(new Codebook({ engine })));
    const collectors = [0, 1].map(() => new MistakeCollector({ top: 7 }));
    const attached: number[] = [];
    for (let start = 0; start < ROWS; start += 100) {
      const cut = (values) => values.slice(start, start + 100);
      const count = (tally, columns) => ({
        dataset: tally.add(Dataset.of(readColumns({ truth: cut(truth), ...columns }), tally.codebook)),
        threshold: 0.5,
      });
      const attach = (row) => attached[attached.push(start + row) - 1];
      const wasRight = rightRows(count(first, { predicted: cut(predicted) }));
      collectors[+(start >= 300)].add(count(second, { scores: cut(scores) }), attach, wasRight);
    }
    collectors[0].absorb(structuredClone(collectors[1].state()));
    const where = truth.map((label, row) => label === predicted[row]);
    const expected = dataset({ truth, scores }).errors({ top: 7, where });
    expect(collectors[0].list(contextOf(new OrderedTally(second)))).toEqual(
      expected.map(({ row, ...mistake }) => ({ ...mistake, attached: row })),
    );
    expect(attached.length).toBeLessThan(6 * 7);
  });
});

test('mistakes and changes are laid out as tables', () => {
  const mistake = { place: { line: 4 }, truth: 0, predicted: 1, score: 0.99, kept: { text: 'a\nb' } };
  expectClose(mistakeSection([mistake])[1], {
    header: ['line', 'truth', 'predicted', 'score', 'text'],
    rows: [['4', '0', '1', '0.9900', 'a\\u000ab']],
  });
  const classes = [
    { label: 'x', onlyA: 0, onlyB: 3 },
    { label: 'y', onlyA: 7, onlyB: 0 },
    { label: 'z', onlyA: 0, onlyB: 0 },
  ];
  const [, sentence, table] = changeSection({ a: 'old', b: 'new', onlyA: 7, onlyB: 3, classes });
  expect(sentence.text).toBe('new fixes 3 rows and breaks 7.');
  expect(table.rows.map(String)).toEqual(['y,0,7,-7', 'x,3,0,3']);
});
