// What is worked out about a file's columns and cells is right for every row, or refused with a way out that works.

import { describe, expect, test } from 'vitest';
import { BatchReader } from '../../src/files/batches.js';
import { evaluateFile } from '../../src/files/index.js';
import { toRequest } from '../../src/files/options.js';
import { adoptFindings, noFindings } from '../../src/files/schema/findings.js';
import { makePlan } from '../../src/files/schema/plan.js';
import { marksIn, openList, spellsList, splitList } from '../../src/files/values/list-spelling.js';
import { idOf, parseLabel, parseNumber, spellsFraction } from '../../src/files/values/spelling.js';
import { evaluate } from '../../src/index.js';

const read = (text, options = {}) => evaluateFile(new File([text], 'run.csv'), options);
const accuracy = async (text, options) => (await read(text, options)).metrics.accuracy;

describe('score columns and classes', () => {
  /** Row i has the truth `classes[i]`, and its highest score in column i. */
  const table = (names, classes) =>
    `truth,${names}\n${classes.map((label, row) => `${label},${names.split(',').map((_, at) => +(at === row))}\n`).join('')}`;

  test.each([
    ['prob_yes,prob_no', [1, 0]],
    ['p_pos,p_neg', ['TRUE', 'FALSE']],
    ['p_00,p_02,p_01', [0, 2, 1]],
    ['p1,p3,p2', [0, 2, 1]],
    ['p1,p3,p2', [1, 3, 2]],
    ['a,b,c', [0, 1, 2]],
    ['p_very_high,p_low,p_mid', ['Very High', 'Low', 'Mid']],
  ])('%s are matched to %j', async (names, classes) =>
    expect(await accuracy(table(names, classes), { scores: names })).toBe(1),
  );

  test.each([
    ['p_dog,p_cat', [1, 0]],
    ['neg,neu,pos', [0, 1, 2]],
    ['p_7,p_9', [0, 1]],
    ['p_0,p_1', [2, 1]],
  ])('%s need labels beside %j', async (names, classes) => {
    await expect(read(table(names, classes), { scores: names })).rejects.toThrow(/cannot be matched.*`labels`/);
    expect(await accuracy(table(names, classes), { scores: names, labels: classes })).toBe(1);
  });

  test.each([
    ['prob_yes,prob_no', [0, 1]],
    ['p_0,p_2,p_1', ['a', 'b', 'c']],
  ])('the order of labels does not overrule %s', (names, labels) =>
    expect(read(table(names, labels), { scores: names, labels })).rejects.toThrow(/another order/),
  );

  test('a later row that breaks the match has a file read again, and a pipe refused with advice that works', async () => {
    const text = `truth,p1,p2,p3\n${'1,0,1,0\n'.repeat(400_000)}0,1,0,0\n`;
    const piped = (options) => evaluateFile(new Blob([text]).stream(), { scores: 'p*', ...options });
    expect(await read(text, { scores: 'p*' })).toMatchObject({ labels: [0, 1, 2], metrics: { accuracy: 1 } });
    await expect(piped({})).rejects.toThrow(/line 400002.*matched to.*`labels`/);
    expect((await piped({ labels: [0, 1, 2] })).metrics.accuracy).toBe(1);
  });

  test('columns with no names serve truth that counts from 0 or from 1, if it shows which', async () => {
    const against = (truth) =>
      evaluateFile(
        { truth: new Blob([truth]), scores: new Blob(['.1,.8,.1\n.1,.1,.8\n.8,.1,.1\n']) },
        { header: false },
      );
    for (const truth of ['1\n2\n0\n', '2\n3\n1\n']) expect((await against(truth)).metrics.accuracy).toBe(1);
    await expect(against('1\n2\n2\n')).rejects.toThrow(/`labels`/);
  });

  test('the order of columns is not that of ordinal classes', async () => {
    const options = { scores: 'p_*', ordinal: true };
    expect((await read(table('p_2,p_0,p_1', [2, 0, 1]), options)).labels).toEqual([0, 1, 2]);
    await expect(read(table('p_high,p_low,p_mid', ['high', 'low', 'mid']), options)).rejects.toThrow(
      /lowest to highest/,
    );
  });

  test.each([3, 4, 9, 1000])('%i columns make the matrix that the library would be given', async (width) => {
    const scores = Array.from({ length: 300 }, (_, row) =>
      Array.from({ length: width }, (_, at) => (row * 31 + at * 17) % 101),
    );
    const truth = scores.map((_, row) => row % width);
    const text = `truth,${scores[0].map((_, at) => `p${at}`)}\n${scores.map((row, at) => `${truth[at]},${row}\n`).join('')}`;
    expect((await read(text, { scores: 'p*' })).metrics).toEqual(evaluate({ truth, scores }).metrics);
  });
});

test('an ordered categorical gives the labels, and every chunk must agree', async () => {
  const labelsOf = async (...dictionaries) => {
    async function* read() {
      for (const dictionary of dictionaries) {
        const column = { rows: 1, values: Uint8Array.of(0), dictionary, type: 'ordered' as const };
        yield { rows: 1, columns: [column, column], locate: () => ({ file: 'grades' }) };
      }
      return undefined;
    }
    const table = { name: 'grades', format: 'arrow' as const, columns: ['truth', 'predicted'], read };
    const reader = new BatchReader(makePlan(table, toRequest({ ordinal: true })));
    for await (const { rows } of reader.read(table)) expect(rows).toBe(1);
    return reader.plan.options.labels;
  };
  expect(await labelsOf(['low', 'mid', 'high'], ['low', 'high'])).toEqual(['low', 'mid', 'high']);
  await expect(labelsOf(['low', 'mid', 'high'], ['high', 'low'])).rejects.toThrow(/is ordered "high", "low"/);
});

describe('lists in cells', () => {
  const labelsOf = async (cells, options = {}) =>
    (
      await read(`truth\tpredicted\n${cells.map((cell) => `${cell}\t${cell}\n`).join('')}`, {
        multilabel: true,
        ...options,
      })
    ).labels;

  test.each([
    [
      ["'80s|rock", "'80s|rockin'"],
      ["'80s", 'rock', "rockin'"],
    ],
    [['[CLS]|[SEP]'], ['[CLS]', '[SEP]']],
    [
      ['{a,"b, c"}', '{a}'],
      ['a', 'b, c'],
    ],
    [
      ['a|b', "['c, d', 'e']"],
      ['a', 'b', 'c, d', 'e'],
    ],
    [
      ['1', 'a|1'],
      ['1', 'a'],
    ],
    [['3 17', '[3, 4]'], [3, 4, 17], { labelLists: true }],
    [['Food, Drink|Travel', 'Food, Drink'], ['Food, Drink', 'Travel'], { listSeparator: '|' }],
    [['haze road', 'road'], ['haze', 'road'], { listSeparator: 'space' }],
    [['a,b', 'a'], ['a', 'a,b'], { listSeparator: 'none' }],
  ])('%j hold %j', async (cells, labels, options = {}) => expect(await labelsOf(cells, options)).toEqual(labels));

  test.each([
    [['Food, Drink|Travel'], 2],
    [['Food, Drink', 'a', 'a|b'], 4],
    [['a b', '3 17'], 3],
  ])('%j have no one separator', (cells, line) =>
    expect(labelsOf(cells)).rejects.toThrow(new RegExp(`line ${line}.*\`listSeparator\``)),
  );

  test('words that recur between spaces may be labels of their own', async () => {
    await expect(labelsOf(['haze road', 'clear road'])).rejects.toThrow(
      /listSeparator: 'space'.*listSeparator: 'none'/,
    );
    expect(await labelsOf(['New York', 'Los Angeles'])).toEqual(['Los Angeles', 'New York']);
    expect(await labelsOf(['New York', 'New Delhi|York'])).toEqual(['New Delhi', 'New York', 'York']);
  });

  test("another column's text has no say", async () => {
    const report = await read('truth\tpredicted\tsite\na|b\ta\tParis, France\n', { multilabel: true, by: 'site' });
    expect(report.labels).toEqual(['a', 'b']);
  });

  test('threads must find the same separator', () => {
    const [found, split] = [noFindings(), (separator) => ({ guesses: [], listSeparators: [separator] })];
    expect([split('|'), noFindings(), split(',')].map((other) => adoptFindings(found, other))).toEqual([
      true,
      true,
      false,
    ]);
  });
});

describe('spellings', () => {
  test('of one number stay apart where labels lists them', async () => {
    const text = 'truth,predicted\n250.0,250.00\n1.0,1\n';
    expect(await accuracy(text, {})).toBe(1);
    expect(await read(text, { labels: ['250.0', '250.00', '1'], positive: '250.00' })).toMatchObject({
      labels: ['250.0', '250.00', 1],
      positive: '250.00',
      metrics: { accuracy: 0.5 },
    });
  });

  test("R's 1,5e+07 is a number", () => expect(parseLabel('1,5e+07')).toBe(15_000_000));

  test('of groups are refused, merged or kept as those of labels are', async () => {
    const sites = async (options) =>
      (await read('truth,pred,site\n1,1,North\n0,0,north\n', { by: 'site', ...options })).groups.map(
        ({ group }) => group.site,
      );
    await expect(sites({ labels: [0, 1] })).rejects.toThrow(/"site" groups "North" and "north"/);
    expect(await sites({ similarLabels: 'merge' })).toEqual(['north']);
    expect(await sites({ similarLabels: 'keep' })).toEqual(['North', 'north']);
  });

  // A quadratic pattern would take minutes on these, far past the limit of any test.
  test.each(['1', '\0', ' ', '1 ', '"', "'a", '[', 'np.a('])('a long run of %j is no number', (piece) => {
    const cell = `1${piece.repeat(300_000)}x`;
    expect([parseNumber(cell), spellsFraction(cell), spellsList(cell)]).toEqual([undefined, false, false]);
    expect([parseLabel(cell), idOf(cell), openList(cell)].map((value) => typeof value)).toEqual(
      Array(3).fill('string'),
    );
    expect(splitList(cell, marksIn(cell)[0])).toHaveLength(1);
  });
});

describe('a table of counts', () => {
  const counts = (name) => `truth,pred,${name}\n0,0,880\n0,1,20\n1,0,30\n1,1,70\n`;

  test.each(['count', 'Freq', 'n', 'count_star()', 'n_rows'])(
    'with %s is refused, with both ways out',
    async (name) => {
      await expect(read(counts(name))).rejects.toThrow(/table of counts.*`frequencyWeights`.*`weights: 'none'`/);
      expect(await accuracy(counts(name), { weights: name, frequencyWeights: true })).toBe(0.95);
      expect(await accuracy(counts(name), { weights: 'none' })).toBe(0.5);
    },
  );

  test('may have a share beside the count', () =>
    expect(read('truth,pred,n,pct\n0,0,88,88\n0,1,2,2\n1,1,10,10\n')).rejects.toThrow(/table of counts/));

  test.each(['size', 'len', 'frequency'])(
    'with scores has each for several classes, or else %s is a feature',
    async (name) => {
      expect(await accuracy(`truth,score,${name}\n0,.11,5\n1,.92,3\n0,.63,8\n1,.74,2\n`)).toBe(0.75);
      await expect(read(`truth,score,${name}\n0,.1,50\n1,.1,3\n0,.9,8\n1,.9,20\n`)).rejects.toThrow(/table of counts/);
    },
  );

  test('has no pair twice', async () => {
    const { samples, notes } = await read(`${counts('count')}1,1,3\n`);
    expect([samples, notes.at(-1).code]).toEqual([5, 'unused-counts']);
  });
});

describe('naming columns', () => {
  test('by number, as a name that is there twice must be', async () => {
    const text = 'label,score,score\n1,.9,.1\n0,.2,.8\n';
    await expect(read(text, { scores: 'score' })).rejects.toThrow(/by its number: "#2", "#3"/);
    expect(await accuracy(text, { truth: '#1', scores: '#2' })).toBe(1);
    expect(await accuracy(text, { scores: '#3' })).toBe(0);
    await expect(read(text, { scores: '#4' })).rejects.toThrow(/no column "#4"/);
    expect(await accuracy('{"a":1,"b":0,"c":1}\n', { truth: '#1', predicted: '#3' })).toBe(1);
  });

  test('by several paths', async () =>
    expect(
      await accuracy('{"truth":0,"r":[0.7,0.1,0.2]}\n{"truth":2,"r":[0.1,0.2,0.7]}\n', { scores: 'r[0],r[1],r[2]' }),
    ).toBe(1));
});

test('text in place of a number is a bad row in any format', async () => {
  const text = ['0.9', '"error"', '"0.1"'].map((score, row) => `{"truth":${+(row === 0)},"score":${score}}\n`).join('');
  await expect(read(text)).rejects.toThrow(/line 2.*`skipBadRows`/);
  expect(await read(text, { skipBadRows: true })).toMatchObject({ samples: 2, skipped: 1 });
});
