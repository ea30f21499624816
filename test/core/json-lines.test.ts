// The scanner never meets JSON.parse, so the JS engine, which parses every record, is the reference.

import { describe, expect, test } from 'vitest';
import { startOfRow, valueAt } from '../../src/dataset/column.js';
import { evaluateFile, loadFile } from '../../src/files/index.js';
import { blobSource, streamSource } from '../../src/files/io/source.js';
import { openTable } from '../../src/files/open.js';
import { evaluate } from '../../src/index.js';
import { isMissing } from '../../src/label.js';
import { expectClose, FUZZ_TIMEOUT, fuzzRuns, random } from './helpers.js';

const ENGINES = ['wasm', 'js'];

const outcome = (bytes, options, name = 'run.jsonl') =>
  evaluateFile(new File([bytes], name), options).then(
    (report) => ({ ...report, curves: undefined }),
    ({ code, message }) => ({ code, message }),
  );

async function expectAlike(bytes, options = {}, name = undefined) {
  const scanned = await outcome(bytes, options, name);
  expectClose(scanned, await outcome(bytes, { ...options, engine: 'js' }, name));
  return scanned;
}

function cellOf(column, row) {
  const plain = (value) => (isMissing(value) ? null : value === 0 ? 0 : value);
  const at = (index) => plain(valueAt(column, index));
  const start = startOfRow(column, row);
  if (!column.lists) return at(row) === null ? null : [at(row)];
  if (column.lists.validity?.[row] === 0) return null;
  return Array.from({ length: startOfRow(column, row + 1) - start }, (_, item) => at(start + item));
}

/** Each row's place and cells, as lists, with the places of bad rows and the refusal. */
async function readRows(bytes, name, wanted, hints, spansOf = () => [undefined]) {
  const found = { rows: [], bad: 0, gaps: [], refusal: undefined };
  try {
    const table = await openTable(blobSource(new Blob([bytes]), name), { names: [], ...hints });
    for (const span of spansOf(table))
      for await (const { rows, columns, locate, badRows, gaps = [] } of table.read(wanted, span)) {
        found.gaps.push(...gaps.map(({ row }) => found.rows.length + row));
        found.bad += badRows?.count ?? 0;
        for (let row = 0; row < rows; row++) {
          const { line, record } = locate(row, 0);
          found.rows.push([line ?? record, ...columns.map((column) => cellOf(column, row))]);
        }
      }
    table.close();
  } catch (error) {
    if (error.name !== 'AciertoError') throw error;
    found.refusal = error.message;
  }
  return found;
}

const LONG_TEXT = `"${'long \\"caf\\u00E9\\"\\n \\\\ \\b\\/ '.repeat(5)}"`;
const NUMBERS = ['0', '-0', '12', '1.5', '-1.5e-3', '1E+2', '1e2', '0.30000000000000004', '9007199254740993'];
const WIDE = ['1'.repeat(40), `0.${'3'.repeat(40)}`, '0.50000000000000000000', '1e999'];
const WORDS = ['true', 'false', 'null', 'NaN', 'Infinity', '-Infinity'];
const TEXTS = ['""', '"é"', '"a\\"b\\\\"', '"\\u00e9\\n\\/"', '"0.5"', '"NA"', '"[,]}"', '"NaN 1"', LONG_TEXT];
const SCALARS = [...NUMBERS, ...WIDE, ...WORDS, ...TEXTS];
const INVALID = [
  ...['01', '1.', '.5', '-', '+1', '1e', '1e+', 'tru', 'falsy', '-NaN', '1Infinity', '', '1 2'],
  ...['"\\x"', '"\\u12g4"', '"\\n\\u123"', '"a\tb"', '"\\n\t"', '"a', '"a\\"'],
  ...['[1,]', '[,1]', '[1}', '{"a":1]', '{"a":1,}', '{"a"}', '{1:1}', '{"a":1{"a":1}}', '[1\n]'],
];

/** The first 200 records are parsed anyway, for the columns' names, so what the scanner must judge comes after them. */
const OPENING = 200;
const around = (value) => {
  const line = (x) => `{"x":${x},"truth":1,"predicted":0}\n`;
  return line('1').repeat(OPENING) + line(value) + line('1');
};

test.each([...SCALARS, '[1]', '{}', '[ ]', `${'['.repeat(5000)}${']'.repeat(5000)}`].map((value, at) => [at, value]))(
  'valid value %i is passed over',
  async (_, value) => expect((await expectAlike(around(value))).samples).toBe(OPENING + 2),
);

test.each(INVALID)('the value %j is refused by its line, though it is not used', async (value) => {
  expect((await expectAlike(around(value))).message).toMatch(/line 201: this is not valid JSON.*skipBadRows/);
});

test('an escape is checked wherever it lies in a long text', async () => {
  const escapes = {
    '\\u00e9': 0,
    '\\\\': 0,
    '\\"': 0,
    '\\\\u': 0,
    '\\u00g9': 1,
    '\\u00e"': 1,
    '\\\\\\a': 1,
    '\\u\\u0000': 1,
  };
  for (const [text, isBad] of Object.entries(escapes)) {
    const lines = Array.from({ length: 70 }, (_, gap) => `{"a":1,"x":"\\n${'z'.repeat(gap)}${text}z"}\n`);
    const wanted = [{ column: 'a', use: 'label' }];
    const { bad } = await readRows(`{}\n${lines.join('')}`, 'run.jsonl', wanted, { skipBadRows: true });
    expect([text, bad]).toEqual([text, 70 * isBad]);
  }
});

describe('any shapes and damage give what parsing every record does', () => {
  const KEYS = [
    '"a"',
    '"a"',
    '"b"',
    '"\\u0061"',
    '"a.b"',
    '"0"',
    '"é😀"',
    '"\\u00e9\\ud83d\\ude00"',
    `"${'k'.repeat(60)}"`,
  ];
  const PATHS = ['a', 'b', 'a.b', 'a.a.b', 'a[0]', 'b[1].a', 'a[1][0]', 'é😀', 'k'.repeat(60), 'a.length'];
  const DAMAGE = [0, 9, 10, 13, 32, 34, 44, 48, 58, 91, 92, 93, 117, 123, 125, 255];

  function makers(next) {
    const any = (choices) => choices[Math.floor(next() * choices.length)];
    const pad = (text) => any(['', '', '', ' ', '\t ']) + text + any(['', '', '', '', ' ']);
    const some = (make) => Array.from({ length: any([0, 1, 2, 3, 4]) }, make).join(',');
    const object = (depth) => `{${some(() => `${pad(any(KEYS))}:${value(depth + 1)}`)}}`;
    const list = (depth) => `[${some(() => value(depth + 1))}]`;
    const value = (depth) => pad(depth > 3 || next() < 0.5 ? any(SCALARS) : any([object, list])(depth));
    const flatKeys = [any(KEYS), any(KEYS), any(KEYS)].map(pad);
    const flat = () => `{${flatKeys.map((key) => `${key}:${any(SCALARS)}`)}}`;
    return { any, record: next() < 0.3 ? flat : () => pad(object(0)) };
  }

  test.each(['jsonl', 'json'])('in %s', { timeout: FUZZ_TIMEOUT }, async (format) => {
    let rows = 0;
    for (let seed = 1; seed <= fuzzRuns(60).numRuns; seed++) {
      const next = random(seed);
      const { any, record } = makers(next);
      const shapes = Array.from({ length: 12 }, record);
      const records = Array.from({ length: 40 }, () => any(shapes));
      const [opening, text] =
        format === 'json'
          ? [`[${'{},'.repeat(OPENING)}`, `${records.join(any([',', ',\r\n']))}]\n`]
          : [
              '{}\n'.repeat(OPENING),
              records.map((line) => line + any(next() < 0.9 ? ['\n', '\r\n'] : ['\r', '\n \n'])).join(''),
            ];
      const bytes = new TextEncoder().encode(text);
      const skipBadRows = next() < 0.8;
      for (let hits = any(format === 'json' ? [0, 1] : [0, 1, 20]); hits > 0; hits--)
        bytes[Math.floor(next() * bytes.length)] = any(DAMAGE);
      const wanted = [0, 1, 2].map(() => ({ column: any(PATHS), use: any(['label', 'label', 'number', 'id']) }));
      const read = (engine) => readRows(new Blob([opening, bytes]), `run.${format}`, wanted, { engine, skipBadRows });
      const [scanned, parsed] = [await read('wasm'), await read('js')];
      const kept = scanned.rows.splice(0).slice(OPENING);
      expect({ seed, ...scanned, rows: kept }).toEqual({ seed, ...parsed, rows: parsed.rows.slice(OPENING) });
      rows += kept.filter((row) => row.slice(1).some(Boolean)).length;
    }
    expect(rows).toBeGreaterThan(200);
  });
});

describe.each(ENGINES)('by %s', (engine) => {
  const cells = async (text, column, use = 'label') =>
    (await readRows(text, 'run.jsonl', [{ column, use }], { engine })).rows.map(([, cell]) => cell);
  const report = (text, options, name) => outcome(text, { engine, ...options }, name);

  test('paths reach nested, flattened, escaped and repeated keys', async () => {
    const lines = [
      '{"out":{"label":1}}',
      '{"out.label":2,"out":{"label":0}}',
      '{"\\u006fut":{"x":[{"label":0}],"label":3}}',
      '{"out":{"label":0},"out":{"label":0,"label":4}}',
      '{"out":{"label":0},"out":{}}',
      '{"out":7,"label":0}',
    ];
    expect(await cells(lines.join('\n'), 'out.label')).toEqual([[1], [2], [3], [4], null, null]);
    expect(await cells('{"a.b":{"c":[1,{"d":2}]}}', 'a.b.c[1].d')).toEqual([[2]]);
    const lists = '{"p":[1, NaN,"2",true]}\n{"p":[]}\n{"p":null}\n{"p":[-Infinity]}';
    expect(await cells(lists, 'p', 'number')).toEqual([[1, null, 2, 1], [], null, [-Infinity]]);
  });

  test('numbers that share a double stay distinct as labels, groups and ids', async () => {
    const pairs = [
      ['9007199254740993', '9007199254740992'],
      ['0.10000000000000000001', '0.1'],
      ['0.50000000000000000000', '0.5'],
      ['12345678901234567890', '"12345678901234567890"'],
    ];
    const lines = pairs.map(([a, b]) => `{"truth":${a},"predicted":${b},"one":1}`);
    const labels = pairs.flat().flatMap((label, at) => (at === 4 || at === 7 ? [] : [label]));
    for (const [text, name] of [[lines.join('\n')], [`[${lines}]`, 'run.json']]) {
      expect((await report(text, { labels }, name)).metrics.accuracy).toBe(0.5);
      const twice = text.replace('0.10000000000000000001', '9007199254740992');
      expect((await report(twice, { truth: 'one', predicted: 'one', by: 'truth' }, name)).groups).toHaveLength(4);
    }
    const ids = ['9007199254740993', '9007199254740992', '1.00000000000000000001', '1', '"1e3"', '"1000"'];
    const file = (role) => ids.map((id, row) => `{"id":${id},"${role}":${row}}\n`);
    const files = { truth: new Blob(file('truth')), predicted: new Blob(file('predicted').reverse()) };
    expect((await evaluateFile(files, { engine, id: 'id' })).metrics.accuracy).toBe(1);
  });

  test('bad rows are refused with the option that passes over them', async () => {
    const text = '{"truth":1,"score":0.9}\n{"truth":1,"score":"error"}\n\n{"truth":0,"score":0.1}\n';
    expect((await report(text)).message).toMatch(
      /line 2: column "score" is "error", which is not a number.*skipBadRows/,
    );
    const wanted = [{ column: 'score', use: 'number' }];
    const found = await readRows(`{"tr\n${text}7\n{"score":[1]}`, 'run.jsonl', wanted, { engine, skipBadRows: true });
    expect(found.rows.flat(2)).toEqual([2, 0.9, 5, 0.1]);
    expect(found).toMatchObject({ bad: 4, gaps: [0, 1, 2, 2] });
    expect((await report('{"truth":\n{"x', { skipBadRows: true })).message).toMatch(/no line holds a JSON object/);
  });

  test('a named column may first appear late, in a file or a stream', async () => {
    const text = `${'{"truth":1,"predicted":1}\n'.repeat(12_000)}{"truth":0,"predicted":0,"meta":{"site":"a"}}\n`;
    expect((await report(text, { by: 'meta.site' })).groups).toHaveLength(2);
    expect((await report(text, { by: 'meta.sight' })).message).toMatch(/has no column "meta.sight"/);
    async function* pieces() {
      for (const piece of text.match(/[\s\S]{1,9999}/g)) yield new TextEncoder().encode(piece);
    }
    const table = await openTable(streamSource(pieces(), 'pipe'), { engine, names: ['meta.site'] });
    expect(table.columns).toEqual(['truth', 'predicted', 'meta.site']);
    let rows = 0;
    for await (const chunk of table.read([{ column: 'truth', use: 'label' }])) rows += chunk.rows;
    expect(rows).toBe(12_001);
  });

  test('spans cut anywhere read each line once', async () => {
    const text = '{"a":0}\r\n{"a":1}\r{"a":2}\n\n{"a":3}\r\r\n{"a":4}';
    for (let cut = 1; cut < text.length; cut++) {
      const spans = () => [
        { start: 0, end: cut, firstLine: 1 },
        { start: cut, end: Infinity },
      ];
      const { rows } = await readRows(text, 'run.jsonl', [{ column: 'a', use: 'label' }], { engine }, spans);
      expect(rows.flatMap(([, cell]) => cell)).toEqual([0, 1, 2, 3, 4]);
    }
  });

  test('an array is read across windows, and its faults are placed', async () => {
    const record = (row) => ({ truth: row % 2, predicted: 1, note: '],'.repeat(row === 300 ? 200_000 : 200) });
    const text = JSON.stringify(
      Array.from({ length: 1000 }, (_, row) => record(row)),
      null,
      1,
    );
    const read = (changed) => report(changed, {}, 'run.json');
    expect(await read(text)).toMatchObject({ samples: 1000, metrics: { accuracy: 0.5 } });
    expect((await read(text.slice(0, -1))).message).toMatch(/record 1000: .*never closed/);
    expect((await read(`${text.slice(0, -1)},{"truth" 1}]`)).message).toMatch(/line 5002, record 1001: .*not valid/);
    expect((await read(`${text.slice(0, -1)},7]`)).message).toMatch(/record 1001: this is 7, where/);
    expect((await read(text + text)).message).toMatch(/more follows/);
    expect((await read('[ ]')).message).toMatch(/empty/);
    expect((await report('[1,0]', { truth: 'value', predicted: 'value' }, 'run.json')).samples).toBe(2);
  });

  test('lists of labels and of indicators are read beside groups', async () => {
    const [indicators, names] = [
      '{"truth":[1,0,1],"predicted":[1,0,0],"site":"a"}\n{"truth":[0,1,0],"predicted":[0,1,0],"site":"b"}',
      '{"truth":["x","z"],"predicted":"x","site":"a"}\n{"truth":["y"],"predicted":["y"],"site":"b"}',
    ];
    for (const text of [indicators, names])
      expect((await report(text, { multilabel: true, by: 'site' })).metrics.microF1).toBeCloseTo(0.8);
  });

  test('long runs of lines without their list of scores are skipped', async () => {
    const [good, blank] = ['{"y":1,"l":[1,2,0]}\n{"y":2,"l":[2,1,0]}\n', '{"y":2,"l":null}\n'];
    const options = { engine, truth: 'y', scores: 'l', logits: true, missing: 'skip' };
    for (const parts of [
      [good, blank],
      [blank.repeat(17_000), good],
      [good, blank.repeat(17_000), good],
    ]) {
      const expected = { skipped: parts.join('').split('null').length - 1, metrics: { accuracy: 0.5 } };
      expect(await evaluateFile(new Blob(parts), options)).toMatchObject(expected);
      const { columns } = await loadFile(new Blob(parts), options);
      expect(evaluate(columns, { logits: true, missing: 'skip' })).toMatchObject(expected);
    }
  });
});

test('long files keep their rows and line numbers across windows and changes of shape', async () => {
  const next = random(3);
  const records = Array.from({ length: 10_000 }, (_, row) => ({
    ...(row % 3000 === 2999 && { note: ['odd'.repeat(100_000)] }),
    truth: row % 3,
    logits: [next(), -next(), 1e-8 * next()],
  }));
  const text = records.map((record) => JSON.stringify(record)).join('\n');
  const options = { scores: 'logits', logits: true };
  const columns = { truth: records.map(({ truth }) => truth), scores: records.map(({ logits }) => logits) };
  const { metrics } = evaluate(columns, { logits: true });
  expectClose((await expectAlike(text, options)).metrics, metrics);
  const loaded = await loadFile(new Blob([text]), options);
  expectClose(evaluate(loaded.columns, { logits: true }).metrics, metrics);

  const { message } = await outcome(`${text}\n{"truth":1,"logits":[0,null,0]}\n{`, options);
  expect(message).toMatch(/line 10001: column "logits"\[1\] is missing/);
});

test('labels outgrow a byte in the middle of a file', async () => {
  const lines = Array.from({ length: 9000 }, (_, row) => `{"truth":"c${row >> 4}","predicted":"c${row >> 4}"}\n`);
  const { metrics, classes } = await outcome(lines.join(''));
  expect([metrics.accuracy, classes.length]).toEqual([1, 563]);
});

test('files read at once or in turn share no labels', async () => {
  const files = ['ab', 'ba', 'cd'].map(([x, y]) => new Blob([`truth,predicted\n${x},${x}\n${y},${x}\n`]));
  const confusions = async (file) => (await evaluateFile(file)).confusions.map((c) => c.truth + c.predicted);
  expect(await Promise.all(files.map(confusions))).toEqual([['ba'], ['ab'], ['dc']]);
  for (const [index, expected] of ['ba', 'ab', 'dc'].entries())
    expect(await confusions(files[index])).toEqual([expected]);
});

test('a list that holds text, or changes its length, is refused by its line', async () => {
  const good = '{"truth":1,"p":[0.2,0.3,0.5]}\n'.repeat(10);
  for (const list of ['["low",0.3,0.5]', '[0.2,0.3,0.4,0.1]', '0.5'])
    expect((await expectAlike(`${good}{"truth":1,"p":${list}}\n`, { scores: 'p' })).message).toMatch(/line 11/);
});

test.each(['wasm', 'js'] as const)(
  'a path through a list of objects gives the list of that field: %s',
  async (engine) => {
    const records = [
      {
        truth: 'a',
        out: [
          { label: 'a', score: 0.9 },
          { label: 'b', score: 0.1 },
        ],
      },
      {
        truth: 'b',
        out: [
          { label: 'b', score: 0.8 },
          { label: 'a', score: 0.2 },
        ],
      },
      {
        truth: 'b',
        out: [
          { label: 'a', score: 0.6 },
          { label: 'b', score: 0.4 },
        ],
      },
    ];
    for (const text of [records.map((record) => JSON.stringify(record)).join('\n'), JSON.stringify(records)]) {
      await expect(evaluateFile(new Blob([text]), { scores: 'out.score', labels: ['a', 'b'], engine })).rejects.toThrow(
        /scoreLabels: 'out.label'/,
      );
      const options = { scores: 'out.score', scoreLabels: 'out.label', positive: 'b', engine };
      expect((await evaluateFile(new Blob([text]), options)).metrics).toMatchObject({ accuracy: 2 / 3, rocAuc: 1 });
    }
  },
);
