// The fixtures come from test/fixtures/parquet.py.
import { readdirSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { valueAt } from '../../src/dataset/column.js';
import { routeTo, shapeOfFile } from '../../src/files/formats/parquet/schema.js';
import { AciertoError } from '../../src/index.js';
import { ENGINES, random } from '../core/helpers.js';
import { bytesOf, open, rowOf, rowsIn } from '../support/parquet.js';

const layouts = readdirSync(new URL('../fixtures/parquet', import.meta.url)).filter((name) =>
  name.startsWith('table-'),
);
const { one, many, map, ...flat } = JSON.parse(gunzipSync(bytesOf('table.json.gz')).toString());

const each = (rows, pick) => rows.map((row) => (row === null ? null : (pick(row) ?? null)));
const labels = {
  ...flat,
  'pair[1]': each(flat.pair, (pair) => pair[1]),
  'tags[2]': each(flat.tags, (tags) => tags[2]),
  'one.label': each(one, ({ label }) => label),
  'one.ranks': each(one, ({ ranks }) => ranks),
  'one.ranks[0]': each(one, ({ ranks }) => ranks?.[0]),
  'many.label': each(many, (items) => each(items, ({ label }) => label)),
  'many[0].label': each(many, (items) => items[0]?.label),
  'many[1].ranks': each(many, (items) => items[1]?.ranks),
  'many[1].ranks[1]': each(many, (items) => items[1]?.ranks?.[1]),
  'many.ranks[1]': each(many, (items) => each(items, ({ ranks }) => ranks?.[1])),
  'map.cat': each(map, (scores) => scores.cat),
  'map.a.b': each(map, (scores) => scores['a.b']),
};
const numbers = {
  ...labels,
  flag: each(flat.flag, Number),
  wide: each(flat.wide, Number),
  day: each(flat.day, Date.parse),
  moment: each(flat.moment, (text) => Date.parse(text) + (text.endsWith('901Z') ? 0.901 : 0)),
  clock: each(flat.clock, (text) => Date.parse(`1970-01-01T${text}Z`)),
};

async function firstChunk(table, names, use) {
  const { value } = await table.read(names.map((column) => ({ column, use }))).next();
  return value.columns;
}

describe.each(ENGINES)('Parquet in %s', (engine) => {
  const table = (name) => open(bytesOf(name), engine);

  describe.each(layouts)('%s', (layout) => {
    test.each([
      ['label', labels],
      ['id', labels],
      ['number', numbers],
    ])('gives every column and path for use as a %s', async (use, expected) => {
      const file = await table(layout);
      const tops = file.columns.map((name) => name.split('.')[0]);
      const names = Object.keys(expected).filter((name) => tops.includes(name.split(/[.[]/)[0]));
      expect(names.length).toBeGreaterThan(25);
      const rows = await rowsIn(file, names, use);
      for (const name of names) expect(rows[name], name).toEqual(expected[name]);
    });

    test('keeps Float32, and gives labels as bytes with no validity', async () => {
      const file = await table(layout);
      for (const { values } of await firstChunk(file, ['single', 'pair', 'pair[1]'], 'number'))
        expect(values).toBeInstanceOf(Float32Array);
      for (const { values, validity } of await firstChunk(file, ['text', 'small', 'flag', 'double'], 'label'))
        expect([values.constructor, validity]).toEqual([Uint8Array, undefined]);
    });
  });

  test('declares halves and times', async () => {
    const columns = await firstChunk(await table('table-v2.parquet'), ['half', 'day', 'moment', 'clock'], 'number');
    expect(columns.map(({ type }) => type)).toEqual(['float16', 'time', 'time', undefined]);
  });

  test('gives ordered categories, metadata and paths into JSON', async () => {
    const file = await table('annotated.parquet');
    const [plain, grade] = await firstChunk(file, ['plain', 'grade'], 'label');
    expect([plain.type, grade.type, grade.dictionary]).toEqual([undefined, 'ordered', ['low', 'mid', 'high', null]]);
    expect(file.metadata.get('model')).toBe('v2');
    expect(await rowsIn(file, ['note.label', 'note.p'])).toEqual({
      'note.label': ['cat', null, 'dog'],
      'note.p': [[0.25, 0.75], null, [1, 0]],
    });
  });

  test('cuts long row groups into chunks, and shares a dictionary between spans', async () => {
    const file = await table('long.parquet');
    const wanted = ['code', 'score', 'items'].map((column) => ({
      column,
      use: column === 'score' ? 'label' : 'number',
    }));
    const dictionaries = [];
    let [row, item, wrong] = [0, 0, 0];
    expect(file.spans()).toHaveLength(2);
    for (const span of file.spans()) {
      for await (const { rows, columns, locate } of file.read(wanted, span)) {
        const [code, score, items] = columns;
        expect(locate(0, 0).row).toBe(row + 1);
        dictionaries.push(score.dictionary);
        for (let own = 0; own < rows; own++, row++) {
          wrong += +(valueAt(code, own) !== (row % 100_003 === 100_002 ? null : row % 5));
          wrong += +(valueAt(score, own) !== (row % 16) / 16);
          wrong += +(items.lists.offsets[own + 1] - items.lists.offsets[own] !== row % 4);
        }
        for (const value of items.values) wrong += +(value !== item++ % 7);
      }
    }
    expect({ row, item, wrong }).toEqual({ row: 700_000, item: 1_050_000, wrong: 0 });
    expect([dictionaries.length, new Set(dictionaries).size]).toEqual([3, 1]);
  });

  test('starts a new dictionary once a column of ids has filled one', async () => {
    const file = await table('ids.parquet');
    const found = [];
    for (const start of [0, 1]) {
      for await (const { columns } of file.read([{ column: 'id', use: 'id' }], { start, end: start + 1 }))
        found.push([columns[0].dictionary.length, rowOf(columns[0], 139_999)]);
    }
    expect(found).toEqual([
      [140_000, '1970-01-01T00:02:19.999Z'],
      [140_000, '1970-01-01T00:04:39.999Z'],
    ]);
  });

  test.each([
    ['many', /"many" holds records.*"many.label"/],
    ['many[0].lable', /"many\[0\]" holds records.*"many\[0\].label"/],
    ['many.ranks', /Only the outermost lists may differ in length/],
    ['map', /"map" holds maps/],
    ['text[0]', /"text" holds plain values/],
  ])('refuses the path %s', async (path, message) => {
    await expect(rowsIn(await table('table-v2.parquet'), [path])).rejects.toThrow(message);
  });

  const readAll = async (bytes) => rowsIn(await open(bytes, engine), ['text', 'small', 'single', 'tags']);

  test.each(['few-checked', 'few-dictionary', 'few-deltas'])(
    '%s is read or refused with any byte damaged',
    async (name) => {
      const [sound, next] = [bytesOf(`${name}.parquet`), random(3)];
      const expected = await readAll(sound);
      const footer = sound.length - 8 - sound.readUInt32LE(sound.length - 8);
      const outcomes = { refused: 0, changed: 0 };
      for (let at = 4; at < sound.length; at++) {
        const bytes = Buffer.from(sound);
        bytes[at] ^= 1 << Math.floor(8 * next());
        const file = await open(bytes, engine).catch((error) => error);
        const rows = file instanceof Error ? file : await rowsIn(file, Object.keys(expected)).catch((error) => error);
        file.close?.();
        if (rows instanceof Error) {
          expect(rows, `byte ${at}`).toBeInstanceOf(AciertoError);
          expect(rows.code, `byte ${at}`).not.toBe('out-of-memory');
          outcomes.refused++;
        } else {
          expect(rows.tags).toHaveLength(40);
          outcomes.changed += +(at < footer && JSON.stringify(rows) !== JSON.stringify(expected));
        }
      }
      expect(outcomes.refused).toBeGreaterThan(sound.length / 4);
      if (name === 'few-checked') expect(outcomes.changed).toBe(0);
    },
  );

  // In the footer, a count of 40 is a 64-bit field that follows the one before it. The file's comes first, then
  // those of the three flat columns, and then the row group's.
  test.each([
    ['the file', [0], /row groups have 40 rows/],
    ['the file and its row group', [0, 4], /40 values for/],
    ['every flat column too', [0, 1, 2, 3, 4], /(more|fewer) values than the footer says/],
  ])('refuses a wrong count of rows in %s', async (_, which, message) => {
    const sound = bytesOf('few-dictionary.parquet');
    const counts = [...sound.keys()].filter((at) => sound[at - 1] === 0x16 && sound[at] === 2 * 40);
    expect(counts).toHaveLength(5);
    for (const rows of [39, 41]) {
      const bytes = Buffer.from(sound);
      for (const index of which) bytes[counts[index]] = 2 * rows;
      await expect(readAll(bytes)).rejects.toThrow(message);
      await expect(async () => rowsIn(await open(bytes, engine), ['tags'])).rejects.toThrow(/rows/);
    }
  });
});

// No writer at hand still makes these, so they are the schemas of the format's own rules for older lists.
describe('older lists', () => {
  const group = (name, repetition_type, converted_type?) => ({
    name,
    repetition_type,
    converted_type,
    num_children: 1,
  });
  const leaf = (name, repetition_type) => ({ name, repetition_type, type: 'INT32' });
  const list = group('r', 'OPTIONAL', 'LIST');

  test.each([
    ['r', [leaf('r', 'REPEATED')], [1], 1],
    ['r', [list, leaf('item', 'REPEATED')], [2], 2],
    ['r.n', [list, group('array', 'REPEATED'), leaf('n', 'OPTIONAL')], [2], 3],
    ['r.n', [list, group('r_tuple', 'REPEATED'), leaf('n', 'REQUIRED')], [2], 2],
    ['r[0]', [list, group('array', 'REPEATED', 'LIST'), leaf('array', 'REPEATED')], [2, 3], 3],
  ])('%s in schema %#', (path, elements, lists, definition) => {
    const route = routeTo(shapeOfFile({ schema: [group('root', 'REQUIRED'), ...elements] }), path, 'rows.parquet');
    expect(route.steps.map((step) => step.definition)).toEqual(lists);
    expect(route.leaf).toMatchObject({ definition, repetition: lists.length });
  });
});
