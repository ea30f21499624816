import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { dataset } from '../../src/index.js';
import { file, inProject, json, refusal, run, scratch } from '../support/command.js';

const range = (length) => Array.from({ length }, (_, row) => row);

test.each(['log.parquet', 'log.arrow'])('the mistakes in %s are those of its columns, with their cells', (name) => {
  const rows = range(3000);
  const expected = dataset({ truth: rows.map((row) => row % 2), scores: rows.map((row) => ((row * 37) % 101) / 100) })
    .errors({ top: 40, where: rows.map((row) => row >= 500) })
    .map(({ row, score }) => ({
      row: row + 1,
      score,
      kept: { text: row % 5 ? `note ${row}` : null, tags: range(row % 3).fill(row) },
    }));
  const path = inProject(`test/fixtures/diagnosis/${name}`);
  expect(json('errors', path, '--top', '40', '--keep', 'text,tags', '--where', 'amount>=50').errors).toMatchObject(
    expected,
  );
});

test('lines and cells are true in a file that threads share', () => {
  const filler = 'x'.repeat(1000);
  const lines = range(70_000).map(
    (row) => `"${row}\n${filler}",${row % 2},${row % 20_000 === 19_999 ? 1 / row : row % 2}\n`,
  );
  const path = file('long.csv', `text,truth,score\n${lines.join('')}`);
  const expected = [59_999, 39_999, 19_999].map((row) => ({ line: 2 + 2 * row, kept: { text: `${row}\n${filler}` } }));
  expect(json('errors', path, '--keep', 'text', '--threads', '2').errors).toMatchObject(expected);
});

const pets = file('pets.csv', 'y,old,new,note\ncat,cat,dog,<i>a|b</i>\n,cat,cat,\ndog,cat,cat,007\ndog,dog,eel,c\n');
const lines = (...words) =>
  json('errors', pets, '--truth', 'y', '--skip-missing', ...words).errors.map(({ line }) => line);

test('mistakes are narrowed by class, or to those that a second model brought', () => {
  expect(lines('--predicted', 'new', '--true-class', 'dog')).toEqual([4, 5]);
  expect(lines('--predicted', 'new', '--predicted-class', 'eel')).toEqual([5]);
  expect(lines('--predicted', 'old', '--predicted', 'new')).toEqual([2, 5]);
  expect(
    refusal('errors', pets, '--truth', 'y', '--skip-missing', '--predicted', 'new', '--true-class', 'cow'),
  ).toContain('--true-class');
});

test('no answer and no entity are null, and tokens are not listed beside entities', () => {
  const answers = file('answers.csv', 'truth,pred\na,a\na,?\nb,b\n');
  expect(json('errors', answers, '--abstain', '--labels', 'a,b').errors).toMatchObject([{ line: 3, predicted: null }]);
  const tags = file('tags.jsonl', '{"truth":["B-P","O"],"pred":["B-P","B-L"]}\n');
  expect(json('errors', tags, '--spans', 'bio').errors).toMatchObject([{ element: 1, truth: null, predicted: 'L' }]);
});

test('cells stay text on a page', () => {
  run([
    'errors',
    pets,
    '--truth',
    'y',
    '--skip-missing',
    '--predicted',
    'new',
    '--keep',
    'note',
    '--html',
    `${scratch}/e.html`,
  ]);
  const page = readFileSync(`${scratch}/e.html`, 'utf8');
  expect([page.includes('a|b'), page.includes('007'), page.includes('<i>a')]).toEqual([true, true, false]);
});

test('scores that are no probabilities need a threshold', () => {
  const path = file('margins.csv', 'truth,score\n1,-3\n0,2\n');
  expect(refusal('errors', path)).toContain('--threshold');
  expect(json('errors', path, '--threshold', '0').errors).toMatchObject([{ line: 2 }, { line: 3 }]);
});

test('slices are searched in the columns that can serve', () => {
  const rows = range(2000).map((row) => {
    const [region, day] = [['eu', 'NA', 'us'][row % 3], new Date(864e5 * Math.floor(row / 100)).toISOString()];
    return `${row},note ${row},same,${region},${day},1,${+!(region === 'NA' && row >= 1600)}\n`;
  });
  const found = json('slices', file('orders.csv', `id,note,kind,region,day,truth,pred\n${rows.join('')}`));
  expect(found.features).toEqual(['region', 'day']);
  expect(found.passedOver.map(({ column }) => column)).toEqual(['id', 'note', 'kind']);
  expect(found.slices[0].conditions).toMatchObject([{ value: 'NA' }, { feature: 'day', from: '1970-01-17' }]);
});

test('a folder that cannot match is not opened, and the first line states the filter', () => {
  file('lake/region=eu/part.csv', 'truth,pred\n1,1\n0,1\n');
  file('lake/region=us/part.csv', 'no,such\ncolumns,here\n');
  expect(run([`${scratch}/lake`, '--where', 'region=eu']).stdout).toMatch(/^.*where region=eu\n2 rows/);
});

test('ranges keep their order through a merge', () => {
  const states = [['100,1,0', '9,1,1'], ['20,0,0']].map((rows, at) => {
    const path = file(`part${at}.csv`, `amount,truth,pred\n${rows.join('\n')}\n`);
    run([path, '--by', 'cut(amount,9,20,100)', '--save-state', `${path}.state`]);
    return `${path}.state`;
  });
  expect(run(['merge', ...states]).stdout).toMatch(/in order.*\[9, 20\).*\[20, 100\).*\[100, inf\)/s);
});

test('a column of dates is listed in date order, in a report and in a comparison', () => {
  for (const [month, wrong] of Object.entries({ '2026-11': 1, '2026-12': 5, '2027-01': 9 }))
    file(`months/month=${month}/part.csv`, `truth,pred,old\n${'1,1,1\n0,0,1\n'.repeat(20)}${'1,0,0\n'.repeat(wrong)}`);
  for (const command of [[], ['compare', '--predicted', 'pred', '--predicted', 'old']])
    expect(run([...command, `${scratch}/months`, '--by', 'month']).stdout).toMatch(/2026-11.*\n +2026-12.*\n +2027-01/);
});
