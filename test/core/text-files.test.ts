import { describe, expect, test } from 'vitest';
import { openCsv } from '../../src/files/formats/csv/reader.js';
import { evaluateFile } from '../../src/files/index.js';
import { blobSource } from '../../src/files/io/source.js';

const read = (text, options = {}) => evaluateFile(new File([text], 'run.csv'), options);
const outcome = async (text, options = {}) => {
  const { samples, metrics } = await read(text, options);
  return [samples, metrics.accuracy];
};
const latin = (text) => Uint8Array.from(text, (character) => character.charCodeAt(0));
const byNumber = { header: false, truth: '2', predicted: '3' };
/** More than a window of rows, so that what follows is not seen at the top of the file. */
const MANY = 46_000;

describe('quotes', () => {
  const tokens = 'He\tO\tO\n"\tO\tO\nOslo\tLOC\tO\n"\tO\tO\n';

  test.each([0, MANY])('that may be tokens are refused with both ways out, after %i rows', async (rows) => {
    const text = `token\ttruth\tpredicted\n${'a\tO\tO\n'.repeat(rows)}${tokens}`;
    await expect(read(text)).rejects.toThrow(new RegExp(`line ${rows + 3}: .*quote: 'none'.*quote: 'double'`));
    expect(await outcome(text, { quote: 'none' })).toEqual([rows + 4, (rows + 3) / (rows + 4)]);
    expect(await outcome(text, { quote: 'double' })).toEqual([rows + 2, 1]);
  });

  test.each([
    ['one token', 'a\tO\tO\n"\tO\tO\nb\tX\tO\nc\tO\tO\n'],
    ['text that opens with one', 'a\tO\tO\n"So he\tO\tO\nb\tX\tO\nsaid" she\tO\tO\n'],
    ['a token between spaces', 'a O O\n" O O\n\nb X O\nc O O\n'],
  ])('are ordinary characters where only that fits: %s', async (_, text) =>
    expect(await outcome(text, byNumber)).toEqual([4, 0.75]),
  );

  test('swallow no rows because one among them is ragged', async () => {
    const rows = 'a\t1\t1\n'.repeat(4);
    const text = `text\ttruth\tpredicted\n"So\t1\t1\n${rows}b\t1\n${rows}on"\t0\t0\n`;
    await expect(read(text)).rejects.toThrow(/quote: 'none'.*quote: 'double'/);
  });

  test('between commas hold lines that look like rows, unless the opening one could be a token', async () => {
    expect(await outcome('text,truth,predicted\n"a,1,0\nb,1,0\n",1,1\nc,0,0\n')).toEqual([2, 1]);
    await expect(read('text,truth,predicted\n",1,0\nb,1,0\n",1,1\n')).rejects.toThrow(/quote: 'none'/);
  });

  test('hold line breaks where the lines are no rows', async () => {
    expect(await outcome('text\ttruth\tpredicted\n"a\nb"\t1\t1\nc\t0\t1\n')).toEqual([2, 0.5]);
    expect(await outcome('text,truth,predicted\n"a,1,0\nb",1,1\n"c, d",0,1\n')).toEqual([2, 0.5]);
  });

  test('stay in a label when no cell is quoted', async () => {
    expect((await read('truth\tpredicted\n"a"\ta\na\ta\n', { quote: 'none' })).labels).toEqual(['"a"', 'a']);
  });

  test('that a cut file leaves open are refused', () =>
    expect(read('truth\tpredicted\n"a"\t"a"\n"bc"\t"b')).rejects.toThrow(/line 3: a quote opens/));

  test.each([0, MANY])('may follow a backslash, after %i rows', async (rows) => {
    const top = `text,truth,predicted\n${'plain,1,1\n'.repeat(rows)}`;
    const escaped = '"She said \\"no\\", twice",1,1\n"a 6\\" nail\nor \\\\",0,1\n';
    const paths = '"C:\\runs\\",1,1\n"D:\\",0,1\n';
    for (const text of [escaped, paths, '"C:\\",1,1\nplain,0,1\n'])
      expect(await outcome(top + text)).toEqual([rows + 2, (rows + 1) / (rows + 2)]);
  });

  test('are unescaped in a label', async () => {
    expect((await read('truth,predicted\n"6\\" nail","6\\" nail"\nx,x\n')).labels).toEqual(['6" nail', 'x']);
  });
});

describe('the layout', () => {
  const guessesOf = async (text, hints = {}) =>
    (await openCsv(blobSource(new Blob([text]), 'run.csv'), { names: [], ...hints })).guesses;

  test('is stated where it is not the obvious one', async () => {
    expect(await guessesOf('truth,predicted\n1,1\n')).toEqual([]);
    expect(await guessesOf('Run 7\n\ntruth;predicted\n1;1\n')).toEqual([
      'cells split by semicolons',
      'header on line 3',
    ]);
    expect(await guessesOf('"truth" "predicted"\n"1" "a \\"b\\" c" "d"\n')).toEqual([
      'cells split by spaces',
      'rows start with their names',
      'quotes escaped by a backslash',
    ]);
    expect(await guessesOf('truth;predicted\n1;1\n', { separator: ';' })).toEqual([]);
  });

  test.each([
    [
      'prose with the usual names',
      'text,label,pred\nwe went home at six,0,0\nthe actual score beat prediction,1,0\n',
      {},
    ],
    [
      'prose under other names',
      'text,a,b\nmy actual prediction,0,0\nmy actual prediction,1,0\n',
      { truth: '#2', predicted: '#3' },
    ],
    ['quoted names between spaces', '"obs" "my guess"\n"a" "a"\n"b" "a"\n', { truth: '#1', predicted: '#2' }],
    ['a separator that is given', 'truth:predicted\na,b:a,b\nc:a,b\n', { separator: ':' }],
    ['a header of numbers', '0,1\n0,1\n1,1\n', { truth: '0', predicted: '1' }],
    ['a header of positions, said to be one', '1,2\n1,2\n2,2\n', { header: true, truth: '1', predicted: '2' }],
    ['a name that comes twice', 'truth,p,p\n1,0,1\n0,1,1\n', { predicted: '#3' }],
  ])('%s', async (_, text, options) => expect(await outcome(text, options)).toEqual([2, 0.5]));

  test('takes no row for a header or a title', async () => {
    await expect(read('1,1\n1,2\n2,2\n', { truth: '1', predicted: '2' })).rejects.toThrow(
      /header: false.*header: true/,
    );
    await expect(read('1,1\n0,1\ntruth,predicted\n1,0\n0,1\n')).rejects.toThrow(/line 1: this line looks like a row/);
  });

  test('counts a multilabel row with no label, unless its id is empty too', async () => {
    expect(await outcome('truth,predicted\na,a\n,\n\n,\na,b\n', { multilabel: true })).toEqual([4, 0.75]);
    expect(await outcome('id,truth,predicted\n1,a,a|b\n2,,\n,,\n', { multilabel: true })).toEqual([2, 0.5]);
  });
});

describe('decimal marks hold for every row', () => {
  const weighed = (text) => read(text, { weights: 'w' });

  test.each([
    ['after decimal commas', `truth;score;w\n${'1;0,75;10\n'.repeat(MANY)}0;0,15;1.200\n`, MANY + 2],
    ['before decimal commas', `truth\tscore\tw\n1\t1\t1.200\n${'0\t0\t10\n'.repeat(MANY)}0\t0,5\t1\n`, 2],
    ['between semicolons', 'truth;predicted;w\n1;1;10\n0;0;1.200\n', 3],
  ])('1.200 is refused %s', (_, text, line) =>
    expect(weighed(text)).rejects.toThrow(new RegExp(`line ${line}: column "w" is "1.200", whose mark`)),
  );

  test.each([
    ['commas between cells', 'truth,predicted,w\n1,1,1.200\n0,1,2\n'],
    ['a point further down', 'truth;predicted;w\n1;1;1.200\n0;1;2.0\n'],
    ['a point in another column', 'truth;predicted;w;loss\n1;1;1.200;0.5\n0;1;2;0.25\n'],
  ])('1.200 is a decimal with %s', async (_, text) =>
    expect((await weighed(text)).metrics.accuracy).toBeCloseTo(0.375, 12),
  );

  test('a mark that first shows late still binds the column', () =>
    expect(weighed(`truth;predicted;w\n${'1;1;1\n'.repeat(MANY)}1;1;0,5\n1;1;0.5\n`)).rejects.toThrow(
      /"0.5", whose mark/,
    ));
});

describe('bad rows', () => {
  const good = 'a,1,0.9\nb,0,0.2\n';

  test.each([
    ['too few cells', 'c,1\n'],
    ['too many cells', '"c\nd",1,0.5,0.5\n'],
    ['no number', 'c,7,error\n'],
    ['bad UTF-8', 'c,s\xed,0.5\n'],
    ['an open quote', '"c,1,0.5\n'],
  ])('%s is refused with the option, and passed over with it', async (_, bad) => {
    const rows = `${good}${bad}${good.repeat(MANY / 2)}`;
    await expect(read(latin(`id,truth,score\n${rows}`))).rejects.toThrow(/line 4: .*`skipBadRows`/);
    const report = await read(latin(`id,truth,score\n${rows}${bad.trim()}`), { skipBadRows: true });
    expect(report).toMatchObject({ samples: MANY + 2, skipped: 2, labels: [0, 1], metrics: { accuracy: 1 } });
  });

  test('leave the lines of later rows as they are', () =>
    expect(read('truth,score\n1\n\n1,x\n0,0.5\n1,\n', { skipBadRows: true })).rejects.toThrow(/line 6: .*missing/));
});

test('codes widen when a file passes 256 labels', async () => {
  const rows = Array.from({ length: 300 }, (_, row) => `c${row},c${row % 150}\n`).join('');
  const { classes, metrics } = await read(`truth,predicted\n${'c0,c0\n'.repeat(MANY)}${rows}`);
  expect([classes.length, metrics.accuracy]).toEqual([300, (MANY + 150) / (MANY + 300)]);
});

test('free text after cells that spaces split is to be cut off, and not passed over', () =>
  expect(read('1 a a good film\n2 b a not one to see\n', { ...byNumber, separator: ' ' })).rejects.toThrow(
    /line 2.*free text.*cut/,
  ));
