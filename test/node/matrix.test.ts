// The same values give the same answer, however they were typed, nested, split or compressed.
// test/fixtures/matrix.py wrote the files from values.json.
import { copyFileSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { evaluateFiles as evaluateWithWorkers } from '../../dist/node.js';
import { evaluateFile, loadFile } from '../../src/files/index.js';
import { evaluate } from '../../src/index.js';
import { evaluateFiles } from '../../src/node/index.js';
import { file, inProject, json, scratch } from '../support/command.js';

const fixture = (name) => inProject(`test/fixtures/matrix/${name}`);
const names = readdirSync(fixture('')).filter((name) => name !== 'values.json');
const { truth, predicted, scores, group, ids, gaps, spellings } = JSON.parse(
  readFileSync(fixture('values.json'), 'utf8'),
);

const LABELS = ['int8', 'uint64', 'bool', 'text', 'coded', 'struct.label', 'out[0].label'];
const SCORES = ['f16', 'f32', 'f64', 'decimal', 'list[1]', 'struct.p', 'out[0].p'];
const CUT = { threshold: 0.7, missing: 'skip' } as const;

const withNulls = (path) => path.replace(/^\w+/, '$&_null');
const holed = (values) => values.map((value, row) => (gaps.includes(row) ? null : value));
/** What no precision changes. */
const outcome = ({ samples, skipped, matrix, metrics }) => ({ samples, skipped, matrix, rocAuc: metrics.rocAuc });
const byScores = outcome(evaluate({ truth, scores }, CUT));
const byHoledScores = outcome(evaluate({ truth, scores: holed(scores) }, CUT));

/** DuckDB has no Float16, and Polars no UUID. */
const lacks = (name, column) => name.startsWith({ f16: 'duckdb', uuid: 'polars' }[column]);

describe.each(names)('%s', (name) => {
  const blob = new Blob([readFileSync(fixture(name))]);
  const scoreColumns = SCORES.filter((column) => !lacks(name, column));

  test.each(['wasm', 'js'] as const)('labels and scores, with and without nulls, by %s', async (engine) => {
    const read = async (options) => outcome(await evaluateFile(blob, { engine, ...options }));
    for (const column of LABELS) {
      expect(await read({ predicted: column }), column).toEqual(outcome(evaluate({ truth, predicted })));
      expect(await read({ predicted: withNulls(column), missing: 'skip' }), column).toEqual(
        outcome(evaluate({ truth, predicted: holed(predicted) }, { missing: 'skip' })),
      );
    }
    for (const column of scoreColumns) {
      expect(await read({ scores: column, ...CUT }), column).toEqual(byScores);
      expect(await read({ scores: withNulls(column), ...CUT }), column).toEqual(byHoledScores);
    }
  });

  test('lists are rows of scores', async () => {
    const pairs = scores.map((score) => Float32Array.of(1 - score, score));
    expect(outcome(await evaluateFile(blob, { scores: 'list' }))).toEqual(outcome(evaluate({ truth, scores: pairs })));
    expect(outcome(await evaluateFile(blob, { scores: 'list_null', missing: 'skip' }))).toEqual(
      outcome(evaluate({ truth, scores: holed(pairs) }, { missing: 'skip' })),
    );
    await expect(evaluateFile(blob, { scores: 'list_null' })).rejects.toThrow(/row 4: .*missing/);
  });

  test('dates, times, decimals and binary values name their groups exactly', async () => {
    for (const by of Object.keys(spellings).filter((column) => !lacks(name, column))) {
      const named = { truth, predicted, groups: { [by]: group.map((each) => spellings[by][each]) } };
      expect((await evaluateFile(blob, { predicted: 'int8', by })).groups, by).toEqual(evaluate(named).groups);
    }
  });

  test('columns outlive their batch, when loaded and when joined by id', async () => {
    const lines = ids.map((id, row) => `${id},${truth[row]}\n`);
    const key = file('key.csv', `id,truth\n${lines.toReversed().join('')}`);
    for (const column of scoreColumns.map(withNulls)) {
      const { columns } = await loadFile(blob, { scores: column, ...CUT });
      expect(outcome(evaluate(columns, CUT)), column).toEqual(byHoledScores);
      const joined = await evaluateFiles([], { truth: key, scores: `${fixture(name)}:${column}`, id: 'id', ...CUT });
      expect(outcome(joined), column).toEqual(byHoledScores);
    }
    const { columns } = await loadFile(blob, { scores: 'list' });
    expect(outcome(evaluate(columns)).rocAuc).toBe(byScores.rocAuc);
  });

  test('every type of score is the same model', () => {
    const words = [...scoreColumns, 'list'].flatMap((column) => ['--scores', column]);
    const { models } = json('compare', fixture(name), ...words, '--threshold', '0.7');
    expect(Object.values(models).map(outcome)).toMatchObject(
      Array(scoreColumns.length + 1).fill({ matrix: byScores.matrix }),
    );
  });
});

test('workers read every writer and codec as one thread does', async () => {
  const [folder, copies] = [join(scratch, 'parts'), 20];
  mkdirSync(folder);
  for (let copy = 0; copy < copies; copy++)
    for (const name of names) copyFileSync(fixture(name), join(folder, `${copy}-${name}`));
  let workers = 0;
  process.on('worker', () => workers++);
  const { matrix } = await evaluateWithWorkers(folder, { scores: 'out_null[0].p', threads: 2, ...CUT });
  expect(workers).toBeGreaterThan(0);
  expect(matrix).toEqual(byHoledScores.matrix?.map((row) => row.map((count) => count * copies * names.length)));
});
