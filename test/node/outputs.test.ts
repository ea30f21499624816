// What models put out, through files and the command.

import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { evaluateFile } from '../../src/files/index.js';
import { evaluate } from '../../src/index.js';
import { file, inProject, json, refusal, run } from '../support/command.js';

const fixture = (name) => inProject(`test/fixtures/outputs/${name}`);
const stored = (name) => new Blob([readFileSync(fixture(name))]);
const lines = (rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join('');
const read = (text, options = {}) => evaluateFile(new Blob([text]), options);
const matrix = JSON.parse(readFileSync(fixture('matrix.json'), 'utf8'));

describe.each(['wasm', 'js'] as const)('tensors, with %s', (engine) => {
  const options = { elementwise: true, logits: true, engine };

  test.each(['lists.jsonl', 'lists.parquet', 'lists.arrow', 'tensors.parquet', 'tensors.arrow'])('%s', async (name) => {
    expect((await evaluateFile(stored(name), options)).matrix).toEqual(matrix);
  });

  test.each(['logits.npy', 'logits-fortran.npy'])('%s', async (name) => {
    expect((await evaluateFile({ truth: stored('masks.npy'), scores: stored(name) }, options)).matrix).toEqual(matrix);
  });

  test('only the outermost lists may be uneven', async () => {
    const rows = [
      {
        truth: [0, 1],
        scores: [
          [0.9, 0.1],
          [0.6, 0.4],
        ],
      },
      { truth: [], scores: [] },
      { truth: [1], scores: [[0.2, 0.8]] },
    ];
    const cells = rows.map(({ truth, scores }) => `${truth.join(' ')};${JSON.stringify(scores)}\n`).join('');
    for (const source of [
      stored('uneven.parquet'),
      stored('uneven.arrow'),
      new Blob([lines(rows)]),
      new Blob([`truth;scores\n${cells}`]),
    ])
      expect((await evaluateFile(source, options)).matrix).toEqual([
        [1, 0],
        [1, 1],
      ]);
    for (const name of ['ragged.parquet', 'ragged.arrow'])
      await expect(evaluateFile(stored(name), options)).rejects.toThrow('has 1 items, where another has 2');
    const ragged = lines([...rows, { truth: [0], scores: [[0.5]] }]);
    await expect(read(ragged, options)).rejects.toThrow(/line 4: column "scores" has an item that lacks/);
    expect((await read(ragged, { ...options, skipBadRows: true })).samples).toBe(3);
  });
});

test("a refusal gives the file's shape", async () => {
  const files = { truth: stored('masks.npy'), scores: stored('matrix.npy') };
  await expect(evaluateFile(files, { elementwise: true })).rejects.toThrow(
    'truth has shape [3, 2, 4] and scores has shape [3, 3]',
  );
  await expect(read(lines([{ truth: 0, scores: [0.2, 0.8] }]), { labels: [0, 1, 2] })).rejects.toThrow('[rows, 2]');
});

describe('tags', () => {
  const truth = [['B-PER', 'I-PER'], ['I-PER', 'O', 'B-LOC'], ['I-LOC']];
  const predicted = [['B-PER', 'I-PER'], ['O', 'O', 'B-LOC'], ['I-LOC']];
  const { classes } = evaluate({ truth, predicted }, { spans: 'bio' });
  const sentences = truth.map((tags, row) => tags.map((tag, at) => `word ${tag} ${predicted[row][at]}\n`).join(''));
  const byLine = { spans: 'bio', header: false, truth: '2', predicted: '3' } as const;

  test.each(['\n', '-X- O O\n'])('%j ends a sequence', async (boundary) => {
    expect((await read(sentences.join(boundary), byLine)).classes).toEqual(classes);
  });

  test('lists in cells, and numbers with names', async () => {
    const cells = truth.map((tags, row) => `${tags.join(' ')},${predicted[row].join(' ')}\n`).join('');
    expect((await read(`truth,pred\n${cells}`, { spans: 'bio' })).classes).toEqual(classes);
    const names = ['O', 'B-PER', 'I-PER', 'B-LOC', 'I-LOC'];
    const numbers = (tags) => tags.map((tag) => names.indexOf(tag));
    const rows = truth.map((tags, row) => ({ truth: numbers(tags), pred: numbers(predicted[row]) }));
    expect((await read(lines(rows), { spans: 'bio', names })).classes).toEqual(classes);
  });

  test('a quote is a word, and a bad tag has its own line', async () => {
    expect((await read('-DOCSTART- O O\n\n" O O\nAl B-PER B-PER\n" O O\n', byLine)).metrics.microF1).toBe(1);
    await expect(read('a O O\n\nb O O\nc PER O\n', byLine)).rejects.toThrow('line 4: column "2" is "PER"');
  });

  test('an entity runs on across chunks and would-be pieces', () => {
    const path = file('long.txt', `truth pred\n${`B-X B-X\n${'I-X I-X\n'.repeat(998)}\n`.repeat(600)}`);
    expect(json(path, '--spans', 'bio', '--threads', '2').classes).toMatchObject([{ label: 'X', tp: 600, fp: 0 }]);
  }, 30_000);
});

test('a stray answer is a miss, unless it is all but a class', async () => {
  const text = 'truth,pred\nyes,yes\nno,0.5\nno,Hmm\nno,hmm\n';
  expect((await read(text, { abstain: true })).metrics.answerRate).toBe(0.25);
  for (const labels of [undefined, ['no', 'yes']]) {
    await expect(read(`${text}yes,Yes.\n`, { abstain: true, labels })).rejects.toThrow('differ only by');
    expect((await read(`${text}yes,Yes.\n`, { abstain: true, labels, similarLabels: 'merge' })).metrics.accuracy).toBe(
      0.4,
    );
  }
});

describe('scores that name their classes', () => {
  const row = { truth: 'b', labels: ['b', 'a'], scores: [0.7, 0.3] };

  test('are refused without scoreLabels, and read from cells', async () => {
    await expect(read(lines([row]))).rejects.toThrow('scoreLabels');
    const report = await read(`truth,labels,scores\nb,"['b', 'a']","[0.7, 0.3]"\na,b|a,0.6 0.4\n`, {
      scoreLabels: 'labels',
    });
    expect(report.matrix).toEqual([
      [0, 1],
      [0, 1],
    ]);
  });

  test('have the same classes whichever file comes first', () => {
    const paths = [row, { truth: 'c', labels: ['c', 'd'], scores: [0.6, 0.4] }].map((one) =>
      file(`${one.truth}.jsonl`, lines([one])),
    );
    for (const order of [paths, paths.toReversed()])
      expect(json(...order, '--score-labels', 'labels')).toMatchObject({
        labels: ['a', 'b', 'c', 'd'],
        metrics: { accuracy: 1 },
      });
  });

  test('a true class with no column is never predicted', () => {
    const paths = ['cat,.9,.1\ndog,.2,.8', 'ant,.6,.4'].map((rows, at) =>
      file(`some${at}.csv`, `truth,p_cat,p_dog\n${rows}\n`),
    );
    for (const order of [paths, paths.toReversed()])
      expect(json(...order, '--scores', 'p_*')).toMatchObject({
        labels: ['cat', 'dog', 'ant'],
        matrix: [
          [1, 0, 0],
          [0, 1, 0],
          [1, 0, 0],
        ],
      });
  });
});

test('ranked lists in cells', async () => {
  const { metrics } = await read('truth,top\n7,7|1\n3,"[9, 3]"\n5,1|3\n', { ranked: 'top', topK: 2 });
  expect(metrics).toMatchObject({ accuracy: 1 / 3, topKAccuracy: 2 / 3 });
});

describe('names', () => {
  const text = 'truth,pred\n0,0\n1,cat\n1,Tie\n';

  test('change no number, and serve in cells and options', async () => {
    const report = await read(text, { names: ['owl', 'cat', 'elk'], map: { Tie: 0 }, positive: 'owl' });
    expect(report).toMatchObject({ labels: ['owl', 'cat'], positive: 'owl' });
    expect(report.metrics).toEqual((await read('truth,pred\n0,0\n1,1\n1,0\n', { positive: 0 })).metrics);
    const scored = await read('truth,p_cat,p_owl\n0,.1,.9\n1,.8,.2\n', { names: ['owl', 'cat'], scores: 'p_*' });
    expect(scored.metrics.accuracy).toBe(1);
  });

  test('are distinct, and cover the truth', async () => {
    expect(refusal(file('n.csv', text), '--names', file('twice.txt', 'owl\ncat\nowl\n'))).toContain('"owl" names two');
    await expect(read('truth,pred\n1,1\n2,2\n', { names: ['owl', 'cat'] })).rejects.toThrow(
      'class 2, which has no name',
    );
  });

  test('last through a state, and reach a comparison', () => {
    const [path, state] = [file('two.csv', 'truth,a,b\n0,0,1\n1,1,1\n2,1,2\n'), file('named.state', '')];
    const names = ['--names', file('config.json', '{"id2label":{"0":"owl","1":"cat","2":"elk"}}')];
    json(path, '--predicted', 'a', ...names, '--save-state', state);
    expect(json('merge', state).labels).toEqual(['owl', 'cat', 'elk']);
    expect(JSON.stringify(json('compare', path, '--predicted', 'a', '--predicted', 'b', ...names))).toContain('"elk"');
  });

  test.each(['named.parquet', 'named.arrow'])('come from %s, where each column has its own order', async (name) => {
    expect(await evaluateFile(stored(name))).toMatchObject({
      labels: ['owl', 'cat', 'elk'],
      samples: 3,
      matrix: [
        [1, 0, 0],
        [0, 1, 0],
        [0, 1, 0],
      ],
    });
  });
});

describe('a saved matrix', () => {
  test.each([
    '8,2\n1,9\n',
    'a,b\n8,2\n1,9\n',
    'a,8,2\nb,1,9\n',
    ',b,a\na,2,8\nb,9,1\n',
    'truth,0,1,All\n0,8,2,10\n1,1,9,10\nAll,9,11,20\n',
    'predicted,a,b\na,8,1\nb,2,9\n',
    ',pred_a,pred_b\ntrue_a,8,2\ntrue_b,1,9\n',
    '[[8 2]\n [1 9]]',
    '{"labels":["a","b"],"matrix":[[8,2],[1,9]]}',
  ])('%j', (text) => {
    expect(json('--matrix', file('saved.txt', text)).matrix).toEqual([
      [8, 2],
      [1, 9],
    ]);
  });

  test('from .npy, with gates', () => {
    expect(json('--matrix', fixture('matrix.npy')).matrix).toEqual(matrix);
    expect(run(['--matrix', fixture('matrix.npy'), '--require', 'accuracy>=0.99']).status).toBe(1);
  });

  test('shares, bare totals and a missing flag are refused', () => {
    expect(refusal('--matrix', file('shares.csv', '.8,.2\n.1,.9\n'))).toContain('not a count');
    expect(refusal('--matrix', file('totals.csv', '8,2,10\n1,9,10\n9,11,20\n'))).toContain('Remove the totals');
    expect(refusal(fixture('matrix.npy'))).toContain('--matrix');
  });
});
