import { describe, expect, test } from 'vitest';
import { type Columns, Evaluator, evaluate, type GroupReport, type Options } from '../../src/index.js';
import { groupSection } from '../../src/render/group-sections.js';
import { toText } from '../../src/render/text.js';
import { ENGINES, expectClose, random, refusal, rowsWith } from './helpers.js';

const ROWS = 600;
const next = random(6);
const times = <T>(make: (row: number) => T): T[] => Array.from({ length: ROWS }, (_, row) => make(row));
const [binary, classes] = [2, 3].map((count) => times(() => Math.floor(next() * count)));
const scores = times((row) => 0.7 * next() + 0.3 * binary[row]);
const matrix = times((row) => [0, 1, 2].map((column) => 2 * next() + +(column === classes[row])));
const words = () => times(() => ['x', 'y', 'z'].filter(() => next() < 0.5));
const weights = times(() => 0.5 + next());
const site = times(() => ['north', 'south', null][Math.floor(next() * 3)]);
const shift = times(() => next() < 0.5);

const TASKS: [string, Record<string, unknown[]>, Options][] = [
  ['labels', { truth: classes, predicted: times((row) => (row % 3 ? classes[row] : binary[row])) }, {}],
  ['binary scores', { truth: binary, scores }, {}],
  ['weighted scores', { truth: binary, scores, weights }, {}],
  ['binned scores', { truth: binary, scores, weights }, { binned: true }],
  ['a score matrix', { truth: classes, scores: matrix }, { logits: true, topK: 2 }],
  ['label lists', { truth: words(), predicted: words(), weights }, { multilabel: true }],
  [
    'label scores',
    { truth: matrix.map((row) => row.map(() => +(next() < 0.4))), scores: matrix },
    { multilabel: true, threshold: 1 },
  ],
];

const where = (columns: Record<string, unknown[]>, keep: (row: number) => boolean) =>
  Object.fromEntries(Object.entries(columns).map(([name, values]) => [name, values.filter((_, row) => keep(row))]));

describe.each(ENGINES)('%s', (engine) => {
  test.each(TASKS)('a crossed group has the metrics and intervals of its rows alone: %s', (_, columns, given) => {
    const options = { ...given, engine, intervals: { resamples: 200 } };
    const { groups = [], metrics } = evaluate({ ...columns, groups: { site, shift } } as Columns, options);
    expect(groups.map(({ group }) => `${group.site} ${group.shift}`).join()).toBe(
      'north false,north true,south false,south true,null false,null true',
    );
    expectClose(metrics, evaluate(columns as Columns, options).metrics);
    for (const { group, ...report } of groups) {
      const own = where(columns, (row) => site[row] === group.site && shift[row] === group.shift);
      const { samples, metrics, intervals } = evaluate(own as Columns, options);
      expectClose(report, { samples, metrics, intervals }, JSON.stringify(group));
    }
  });

  test.each(TASKS)('groups merge across evaluators: %s', (_, columns, given) => {
    const options = { ...given, engine };
    const [even, odd] = [0, 1].map((side) => {
      const { site: own, ...part } = where({ ...columns, site }, (row) => row % 2 === side);
      return new Evaluator(options).update({ ...part, groups: { site: own } } as Columns);
    });
    const { groups, gaps } = evaluate({ ...columns, groups: { site } } as Columns, options);
    const merged = odd.merge(even).report();
    expectClose(
      merged.groups,
      groups?.map(({ group, metrics }) => ({ group, metrics })),
    );
    expectClose(merged.gaps?.macroF1, gaps?.macroF1);
  });
});

test('a tuned threshold is that of the whole', () => {
  const report = evaluate({ truth: binary, scores, groups: { shift } }, { threshold: { maximize: 'f1' } });
  expect(report.groups?.map(({ threshold }) => threshold)).toEqual([report.threshold, report.threshold]);
});

/** Groups with these outcomes. */
function grouped(outcomes: Record<string, Parameters<typeof rowsWith>[0]>): Columns {
  const parts = Object.entries(outcomes).map(([name, counts]) => ({ name, ...rowsWith(counts) }));
  return {
    truth: parts.flatMap(({ truth }) => truth),
    predicted: parts.flatMap(({ predicted }) => predicted),
    groups: { site: parts.flatMap(({ name, truth }) => truth.map(() => name)) },
  };
}

const SITES = grouped({
  a: { tp: 18, fn: 2, fp: 4, tn: 16 },
  b: { tp: 10, fn: 10, fp: 2, tn: 18 },
  c: { fp: 6, tn: 34 },
  tiny: { tp: 1, fn: 1 },
});

test('gaps pass over a 0/0, and give demographic parity and equalised odds', () => {
  const report = evaluate(SITES);
  expectClose(report.gaps, {
    recall: { difference: 0.4, lowest: { site: 'b' }, highest: { site: 'a' } },
    fpr: { difference: 0.1, lowest: { site: 'b' }, highest: { site: 'a' } },
    selectionRate: { difference: 0.4, lowest: { site: 'c' }, highest: { site: 'a' } },
  });
  expect(toText(groupSection(report))).toMatch(/parity difference 0\.4000; equalised odds difference 0\.4000/);
});

test('a small group is noted, unless its weights count many rows', () => {
  const isSmall = ({ notes }: Pick<GroupReport, 'notes'>) => notes.some(({ code }) => code === 'small-group');
  const report = evaluate(SITES);
  expect([report, ...(report.groups ?? [])].map(isSmall)).toEqual([true, false, false, false, true]);
  const counted = { ...SITES, weights: new Array(122).fill(50) };
  expect([true, false].map((frequencyWeights) => isSmall(evaluate(counted, { frequencyWeights }).groups[3]))).toEqual([
    false,
    true,
  ]);
});

test('the text puts the weakest groups first and the small ones last, and stays short', () => {
  const [, table] = groupSection(evaluate(SITES));
  expect(table.kind === 'table' && table.rows.map(([name]) => name)).toEqual(['b', 'a', 'tiny', 'c']);
  const many = toText(groupSection(evaluate({ truth: binary, scores, groups: { id: times((row) => row >> 1) } })));
  expect(many).toMatch(/The 20 weakest of 300 groups/);
  expect(many.split('\n').length).toBeLessThan(40);
});

test('an id picked as a group is refused', () => {
  const id = new Int32Array(100_001).map((_, row) => row);
  const truth = new Uint8Array(id.length);
  const error = refusal(() => evaluate({ truth, predicted: truth, groups: { id } }));
  expect([error.code, error.message]).toEqual(['limit-exceeded', expect.stringMatching(/"id".*100,000 groups/)]);
});

test('a refused batch renames no group', () => {
  const rows = { truth: [0, 1], predicted: [0, 1] };
  const evaluator = new Evaluator().update({ ...rows, groups: { shift: [0, 1] } });
  const before = evaluator.report().groups?.map(({ group }) => group);
  expect(() => evaluator.update({ ...rows, groups: { shift: [true, Symbol()] } } as Columns)).toThrow(/holds Symbol/);
  expect(evaluator.report().groups?.map(({ group }) => group)).toEqual(before);
});
