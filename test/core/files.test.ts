import { describe, expect, test } from 'vitest';
import { evaluateFile, inspectFile, loadFile } from '../../src/files/index.js';
import { evaluate } from '../../src/index.js';

const read = (text, options = {}) => evaluateFile(new File([text], 'run.csv'), options);
const inPieces = (bytes, size) =>
  new ReadableStream({
    start(controller) {
      for (let at = 0; at < bytes.length; at += size) controller.enqueue(bytes.slice(at, at + size));
      controller.close();
    },
  });
const gzip = (text) => new Response(new Blob([text]).stream().pipeThrough(new CompressionStream('gzip'))).blob();

const clean = 'truth,score\n1,0.9\n0,0.65\n1,0.4\n0,0.1\n0,0.25\n';
const expected = evaluate({ truth: [1, 0, 1, 0, 0], scores: [0.9, 0.65, 0.4, 0.1, 0.25] });
const rows = clean.trim().split('\n').slice(1);
const records = rows.map((row) => ({ truth: Number(row[0]), score: Number(row.slice(2)) }));

describe('files as people save them give the clean result', () => {
  test.each(
    Object.entries({
      clean,
      'a byte-order mark, quotes and CRLF': `\ufeff${clean.replace(/[^,\n]+/g, '"$&"').replaceAll('\n', '\r\n')}`,
      'old Mac line ends': clean.replaceAll('\n', '\r'),
      'doubled line ends': clean.replaceAll('\n', '\r\r\n'),
      'semicolons and decimal commas': clean.replaceAll(',', ';').replaceAll('.', ','),
      'quoted decimal commas': clean.replace(/0\.(\d+)/g, '"0,$1"'),
      'a separator hint for Excel': `sep=;\n${clean.replaceAll(',', ';')}`,
      'aligned columns': clean
        .replace(/^(?=.)/gm, '  ')
        .replaceAll(',', '    ')
        .replaceAll('\n', '  \n'),
      'spaces after commas': clean.replaceAll(',', ', '),
      "NumPy's savetxt": `# truth score\n${records.map(({ truth, score }) => `${truth.toExponential(18)} ${score.toExponential(18)}\n`).join('')}`,
      'a title with a comma, and empty rows': `Run 7, Tuesday\n,\n\n${clean.replace('0,0.65', ',\n"",""\n   \n0,0.65')},,,\n`,
      'a title that names the columns': `The truth and the score of each row\n${clean}`,
      "R's row names": `"truth" "score"\n${rows.map((row, at) => `"${at + 1}" ${row.replace(',', ' ')}\n`).join('')}`,
      'a separator after each row': `truth,score\n${rows.join(',\n')},\n`,
      'headers repeated by cat': `${clean.replace('1,0.4', '\ufeff"truth","score"\n1,0.4')}TRUTH,SCORE\n`,
      percentages: 'truth,score\n1,90%\n0,65 %\n1,40%\n0,10%\n0,25%\n',
      'a duplicate column that is not used': `x,x,truth,score\n${rows.map((row) => `a,b,${row}\n`).join('')}`,
      'text that starts with a quotation': `text\ttruth\tscore\n${rows.map((row) => `"Hi" she said\t${row.replace(',', '\t')}\n`).join('')}`,
      'JSON Lines with gaps and strings': `\ufeff${records.map(({ truth, score }) => JSON.stringify({ score: String(score), truth })).join('\r\n\r\n')}`,
      'a JSON array': JSON.stringify(records, null, 2),
    }),
  )('%s', async (_, text) => expect(await read(text)).toEqual(expected));

  test('streams cut anywhere, gzip and other encodings', async () => {
    const bytes = new TextEncoder().encode(clean);
    expect(await evaluateFile(inPieces(bytes, 1))).toEqual(expected);
    expect(await evaluateFile((await gzip(clean)).stream())).toEqual(expected);
    const utf16 = Uint16Array.from(`\ufeff${clean}`, (character) => character.charCodeAt(0));
    expect(await read(utf16, { encoding: 'utf-16le' })).toEqual(expected);
    await expect(read(utf16)).rejects.toThrow(/`encoding`/);
  });

  test('bad bytes matter only in a cell that is used', async () => {
    const latin = (text) => Uint8Array.from(text, (character) => character.charCodeAt(0));
    expect((await read(latin('año,truth,predicted\nsí,a,a\n'))).samples).toBe(1);
    await expect(read(latin('truth,predicted\na,a\na,sí\n'))).rejects.toThrow(
      /line 3: column "predicted" is not UTF-8/,
    );
    await expect(read(latin('{"truth":"a","predicted":"sí"}\n'))).rejects.toThrow(
      /line 1: column "predicted" is not UTF-8/,
    );
  });
});

describe('labels', () => {
  const labelsOf = async (cells, options = {}) =>
    (await read(`truth,predicted\n${cells.map((cell) => `${cell},${cell}\n`).join('')}`, options)).labels;

  test('are spelt by one rule', async () => {
    expect(
      await labelsOf(['1', '"1"', '1.0', '1.0e+00', '+1', '007', '1.10', '1e3', 'None', '9007199254740993']),
    ).toEqual([1, 9007199254740993n, '007', '1.10', '1e3', 'None']);
    expect(await labelsOf(['TRUE', 'false'])).toEqual([false, true]);
    expect(await labelsOf(['NA', 'EU'], { labels: ['NA', 'EU'] })).toEqual(['NA', 'EU']);
    expect(await labelsOf(['Spam', 'spam.', 'ｓｐａｍ', 'ham'], { similarLabels: 'merge' })).toEqual(['ham', 'spam']);
    expect(await labelsOf(['Spam', 'spam', 'ham'], { similarLabels: 'merge', positive: 'SPAM' })).toEqual([
      'SPAM',
      'ham',
    ]);
  });

  test("a class may share its column's name", async () => {
    expect((await read('label,predicted\nlabel,label\nlabel,other\ntotal,total\ntotal,total\n')).samples).toBe(4);
  });

  test('only an empty group value is missing', async () => {
    const { groups } = await read('truth,predicted,site\n1,1,NA\n0,0,\n1,0,10\n1,1,9.0\n', { by: 'site' });
    expect(groups.map(({ group }) => group.site)).toEqual([9, 10, 'NA', null]);
  });

  test('lists in one cell', async () => {
    const text = `truth,predicted\na|b,"['b', 'a']"\n,c\n"[""c""]",[]\n`;
    expect(await read(text, { multilabel: true })).toEqual(
      evaluate({ truth: [['a', 'b'], [], ['c']], predicted: [['a', 'b'], ['c'], []] }, { multilabel: true }),
    );
  });
});

describe('score columns are matched to classes', () => {
  const body = (a, b, c) => `${a},0.7,0.2,0.1\n${b},0.1,0.6,0.3\n${c},0.2,0.1,0.7\n`;
  test.each([
    ['by name', `y,cat,dog,eel\n${body('cat', 'dog', 'eel')}`, { scores: 'eel,cat,dog' }],
    [
      'by name inside a frame',
      `y,probability(Cat),probability(Dog),probability(Eel)\n${body('cat', 'dog', 'eel')}`,
      { scores: 'prob*' },
    ],
    [
      'by name before labels',
      `y,p_cat,p_cow,p_cod\n${body('cat', 'cow', 'cod')}`,
      { scores: 'p_*', labels: ['cod', 'cat', 'cow'] },
    ],
    ['by number in the name', `y,p1,p2,p10\n${body(1, 2, 10)}`, { scores: 'p10,p1,p2' }],
    ['by labels in order', `y,u,v,w\n${body('z', 'x', 'y')}`, { scores: 'u,v,w', labels: ['z', 'x', 'y'] }],
    ['by position', `y,p1,p2,p3\n${body(0, 1, 2)}`, { scores: 'p*' }],
    [
      'from an object',
      '{"y":"a","p":{"a":0.8,"b":0.1,"c":0.1}}\n{"y":"c","p":{"c":0.5,"a":0.3,"b":0.2}}\n',
      { scores: 'p' },
    ],
  ])('%s', async (_, text, options) => expect((await read(text, { truth: 'y', ...options })).metrics.accuracy).toBe(1));
});

describe('what could mislead is refused by its cause', () => {
  test.each([
    ['a row of totals', 'id,truth,predicted\n1,1,1\n2,1,0\n3,0,1\nTotal,2,2\n', /line 5.*totals/],
    ['a header in another order', 'truth,predicted\na,b\npredicted,truth\nb,b\n', /line 3.*another order/],
    ['a duplicate column', 'truth,predicted,predicted\n1,1,0\n', /2 columns named "predicted"/],
    ['two candidates', 'truth,label,pred\n1,1,0\n', /"truth", "label".*`truth`/],
    ['decimal commas among commas', 'id,truth,score\n1,1,0,95\n2,0,0,2\n', /line 2.*4 cells.*decimal commas/],
    ['two decimal marks', 'truth;score\n1;0,9\n0;0,3\n1;0.5\n', /line 4.*"0.5"/],
    ['a thousand or a decimal', 'truth\tpredicted\tw\n1\t1\t1,200\n', /line 2.*thousands/, { weights: 'w' }],
    [
      'a stray quote that would swallow rows',
      'text,truth,predicted\n"oops,1,1\nok,0,0\n6" nail,1,0\n',
      /line 2.*quote/,
    ],
    [
      'a missing value after quoted lines',
      'text,truth,predicted\n"a\nb\nc",1,1\n\nx,1,\n',
      /line 6: column "predicted" is missing/,
    ],
    ["a spreadsheet's error", 'truth,predicted\na,#VALUE!\n', /line 2.*missing/],
    ['no header', '1,0\n0,0\n', /`header: false`/],
    ['a confidence taken for a score', 'truth,score\n1,0.9\n0,0.8\n', /between 0.5 and 1.*`confidence`/],
    [
      'probabilities taken for labels',
      `truth,pred\n${Array.from({ length: 5000 }, (_, row) => `1,0.${row + 1}1\n`).join('')}`,
      /fractions.*`scores`/,
    ],
    ['different codings', 'truth,pred\n-1,0\n1,1\n', /negative class differently/],
    ['score columns for other classes', 'truth,a,b,c\nx,0.2,0.3,0.5\n', /cannot be matched/, { scores: 'a,b,c' }],
    [
      'half-named score columns',
      'truth,b,a,rest\na,0.2,0.3,0.5\n',
      /another order/,
      { scores: 'b,a,rest', labels: ['a', 'b', 'c'] },
    ],
    ['a workbook', 'PK\x03\x04rest', /workbook/],
    ['a line past the limit', `truth,predicted\n1,1\n1,${'x'.repeat(2 ** 24 + 100)}\n`, /line 3.*16 MiB/],
    ['a record that is no object', '{"truth":1,"predicted":1}\n[1,1]\n', /line 2/],
    ['two records on a line', '{"truth":1,"predicted":1},{"truth":1,"predicted":1}\n', /line 1/],
  ])('%s', (_, text, message, options = {}) => expect(read(text, options)).rejects.toThrow(message));

  test('gzip that is cut short gives no report', async () => {
    await expect(evaluateFile((await gzip(clean + '1,0.5\n'.repeat(9999))).slice(0, -9))).rejects.toThrow(
      /gzip.*cut short/,
    );
  });

  test('a line just under the limit is read', async () => {
    expect((await read(`text,truth,predicted\n${'x'.repeat(2 ** 24 - 10)},1,1\ny,0,0\n`)).samples).toBe(2);
  });
});

describe('a long read', () => {
  const long = new Blob(['truth,predicted\n', '1,0\n'.repeat(2_000_000)]);

  test('tells its progress', async () => {
    const seen = [];
    await evaluateFile(long, { onProgress: (progress) => seen.push(progress) });
    expect(seen.length).toBeGreaterThan(2);
    expect(seen.at(-1)).toEqual({ bytes: long.size, totalBytes: long.size, rows: 2_000_000 });
  });

  test('loses no row where lone CRs meet repeated headers', async () => {
    const part = `truth,predicted\r${'1,0\r'.repeat(50_000)}`;
    expect((await read(part.repeat(4))).samples).toBe(200_000);
  });

  test('stops at a signal, also while it waits for bytes', async () => {
    const [first, second] = [new AbortController(), new AbortController()];
    await expect(evaluateFile(long, { signal: first.signal, onProgress: () => first.abort() })).rejects.toHaveProperty(
      'name',
      'AbortError',
    );
    const waiting = evaluateFile(new ReadableStream(), { signal: second.signal });
    second.abort();
    await expect(waiting).rejects.toHaveProperty('name', 'AbortError');
  });
});

test('truth and scores may come in separate files', async () => {
  const files = { truth: new Blob([rows.map((row) => row[0]).join('\n')]), scores: new Blob([clean]).stream() };
  expect(await evaluateFile(files, { scores: 'score' })).toEqual(expected);
});

test('a file can be looked at, and loaded whole', async () => {
  expect(await inspectFile(new Blob([clean]))).toEqual({
    format: 'csv',
    columns: ['truth', 'score'],
    roles: { truth: 'truth', scores: ['score'] },
  });
  expect(evaluate((await loadFile(new Blob([clean]))).columns)).toEqual(expected);
});

describe('what would be a phantom class', () => {
  test.each([
    ["[np.str_('a'), np.str_('b')]", "[np.str_('a')]", '[]'],
    ["{'a', 'b'}", "{'a'}", 'set()'],
    ['c("a", "b")', 'a', 'character(0)'],
  ])('lists printed as %s', async (both, one, none) => {
    const text = `truth\tpredicted\n${both}\t${one}\n${one}\t${none}\n`;
    const lists = { truth: [['a', 'b'], ['a']], predicted: [['a'], []] };
    expect(await read(text, { multilabel: true })).toEqual(evaluate(lists, { multilabel: true }));
  });

  test('lists need `multilabel`, but other brackets are labels', async () => {
    await expect(read("truth\tpredicted\n['a', 'b']\t['a']\n['b']\t['b']\n")).rejects.toThrow(/looks like a list/);
    expect((await read('truth\tpredicted\n[0, 5]\t[0, 5]\n[CLS]\t[0, 5]\n')).labels).toEqual(['[0, 5]', '[CLS]']);
  });

  test("a database's null is missing", async () => {
    const report = await read('truth,predicted\n1,\\N\n0,0\n1,1\n', { missing: 'skip' });
    expect(report).toMatchObject({ labels: [0, 1], skipped: 1 });
  });
});

test('a vector of scores in one cell is refused with the way out', () =>
  expect(read('truth,score\n1,"[0.1,0.9]"\n0,"[0.8,0.2]"\n')).rejects.toThrow(/line 2.*a column for each class/));
