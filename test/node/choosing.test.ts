// Choosing between models with the command: clusters, folds, models as they are stored, and gates.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { compare, evaluate } from '../../src/index.js';
import { modelNames } from '../../src/node/compare.js';
import { expectClose, random } from '../core/helpers.js';
import { file, json, refusal, run, scratch } from '../support/command.js';

const next = random(15);
const rows = Array.from({ length: 240 }, (_, id) => {
  const truth = +(next() < 0.4);
  const score = (lift) => Math.round(1000 * (0.7 * next() + lift * truth)) / 1000;
  const patient = `p${id >> 2}`;
  return {
    id,
    patient,
    visit: id % 4,
    fold: (id >> 2) % 3,
    site: 'xy'[id % 2],
    w: 1 + (id % 3),
    truth,
    a: score(0.1),
    b: score(0.3),
  };
});
const column = (name) => rows.map((row) => row[name]);
const csv = (name, records, names) =>
  file(name, [names, ...records.map((record) => names.split(',').map((key) => record[key]))].join('\n'));
const words = (text) => text.split(' ');
const of = (model) => rows.map((row) => ({ ...row, model, score: row[model] }));
const asJson = (value) => JSON.parse(JSON.stringify(value));

const wide = csv('wide.csv', rows, 'patient,fold,site,w,truth,a,b');
const BOTH = words('--scores a --scores b');

describe('clusters and folds', () => {
  const flags = words('--scores b --cluster patient --folds fold --tune f1 --bins quantile:4 --intervals');
  const { metrics, intervals, folds } = evaluate(
    { truth: column('truth'), scores: column('b'), clusters: column('patient'), folds: column('fold') },
    { threshold: { maximize: 'f1' }, bins: { count: 4, by: 'quantile' }, intervals: true },
  );
  const expected = asJson({ clusters: 60, metrics, intervals, folds });

  test('a file gives what the library does', () => expectClose(json(wide, ...flags), expected));

  test('so do saved states that split a cluster', () => {
    const states = [rows.slice(0, 101), rows.slice(101)].map((part, index) => {
      const state = join(scratch, `${index}.state`);
      run([csv(`part${index}.csv`, part, 'patient,fold,truth,b'), ...flags, '--quiet', '--save-state', state]);
      return state;
    });
    expectClose(json('merge', ...states, '--intervals'), expected);
  });

  test.each([
    [[wide, ...words('--scores a --intervals')]],
    [[wide, ...words('--scores a --require f1.low>0.1')]],
    [['compare', wide, ...BOTH]],
  ])('repeated subjects are asked about: %#', (given) => {
    expect(refusal(...given)).toMatch(/line 3: column "patient" is "p0".*--cluster patient .*--cluster none/);
    expect(run([...given, '--cluster', 'none']).status).toBe(0);
  });

  test('also where they repeat only across files, in a stream, or in a file of one role', () => {
    const [first, second] = [0, 1].map((visit) =>
      csv(
        `visit${visit}.csv`,
        rows.filter((row) => row.visit === visit),
        'patient,truth,a',
      ),
    );
    const asked = words('--scores a --intervals');
    expect(json(first, ...asked).samples).toBe(60);
    expect(refusal(first, second, ...asked)).toMatch(/visit1\.csv, line 2: .*--cluster patient/);
    expect(run(['-', ...asked], readFileSync(wide)).stderr).toMatch(/--cluster patient/);
    const apart = ['--truth', `${wide}:truth`, '--scores', `${wide}:a`, '--intervals'];
    expect(refusal(...apart)).toMatch(/--cluster/);
    expect(json(...apart, '--cluster', `${wide}:patient`).clusters).toBe(60);
    expect(json(...apart, '--cluster', 'none').clusters).toBeUndefined();
  });

  test('but not with no interval, nor where the subject is what is predicted', () => {
    expect(json(wide, '--scores', 'a').samples).toBe(240);
    const speakers = file('speakers.csv', 'speaker,predicted,user_age\nann,ann,3\nann,bo,3\nbo,bo,3\n');
    expect(json(speakers, '--truth', 'speaker', '--intervals').samples).toBe(3);
  });
});

describe('models as they are stored', () => {
  const shared = words('--weights w --cluster patient --folds fold --by site --metric recall --threshold a=0.3,b=0.6');
  const { differences, verdict, models } = compare(
    {
      truth: column('truth'),
      weights: column('w'),
      clusters: column('patient'),
      folds: column('fold'),
      groups: { site: column('site') },
      models: { a: { scores: column('a'), threshold: 0.3 }, b: { scores: column('b'), threshold: 0.6 } },
    },
    { metric: 'recall' },
  );
  const expected = asJson({
    differences,
    verdict,
    models: { b: { threshold: 0.6, folds: models.b.folds, gaps: models.b.gaps } },
  });
  const ALL = 'id,patient,visit,fold,site,w,truth,score';
  const long = (records) => csv('long.csv', records, `model,${ALL}`);
  const LONG = words('--model model --id id --cluster none');
  const a = csv('a.csv', of('a'), ALL);
  const folder = () => {
    for (const site of 'xy')
      csv(
        `b/site=${site}/part.csv`,
        of('b').filter((row) => row.site === site),
        'id,truth,score',
      );
    return join(scratch, 'b');
  };

  test.each([
    ['a column each', () => [wide, ...BOTH]],
    ['a long table', () => [long([...of('a'), ...of('b').toReversed()]), ...words('--model model --id patient,visit')]],
    ['a long table in order', () => [long([...of('a'), ...of('b')]), ...words('--model model --by-order')]],
    ['a file each', () => [a, csv('b.csv', of('b').toReversed(), 'id,truth,score'), '--id', 'id']],
    ['a folder each', () => [a, folder(), '--id', 'id']],
    ['a file each, in order', () => [csv('bare/a.csv', of('a'), 'truth,score'), csv('b.csv', of('b'), ALL)]],
  ])('%s', (_, given) => expectClose(json('compare', ...given(), ...shared), expected));

  test('each file may have its own order of classes, and of the labels in a set', () => {
    const scored = [
      file('u.csv', 'truth,p_cat,p_dog,p_eel\ncat,.8,.1,.1\neel,.1,.2,.7\n'),
      file('v.csv', 'truth,p_eel,p_cat,p_dog\ncat,.1,.8,.1\neel,.7,.1,.2\n'),
    ];
    const { u, v } = json('compare', ...scored, '--scores', 'p_*').models;
    expect(v).toEqual(u);
    expect(u.metrics.accuracy).toBe(1);
    const sets = [file('s.csv', 'truth,pred\na|b,a\nb,b\n'), file('t.csv', 'truth,pred\nb|a,a|b\nb,b\n')];
    expect(json('compare', ...sets, '--multilabel').models.t.metrics.accuracy).toBe(1);
  });

  test('files are filtered and cut into ranges once they are paired', () => {
    const flags = words('--where site=x --by cut(w,2) --cluster none');
    expectClose(json('compare', a, folder(), '--id', 'id', ...flags), json('compare', wide, ...BOTH, ...flags));
  });

  test.each([[[]], [['errors']], [['slices', '--features', 'id']]])(
    'a folder is the title of its output: %j',
    (command) => {
      const [page, title] = [join(scratch, 'folder.html'), join(scratch, 'b')];
      expect(run([...command, folder(), '--html', page]).stdout.split(': ')[0]).toBe(title);
      expect(readFileSync(page, 'utf8')).toContain(`<title>${title}</title>`);
    },
  );

  test('files are named apart by as little as it takes', () => {
    expect(modelNames(['x/v1.2.csv.gz', 'x/old/run.csv', 'x/new/run.csv', '-'])).toEqual([
      'v1.2',
      'old/run',
      'new/run',
      'stdin',
    ]);
    expect(modelNames(['run.csv', 'run.parquet'])).toEqual(['run.csv', 'run.parquet']);
  });

  test("a long table's subjects are asked about only if they repeat within a model", () => {
    const path = long([...of('a'), ...of('b')]);
    expect(refusal('compare', path, ...words('--model model --id patient,visit'))).toMatch(/--cluster patient/);
    const once = long([...of('a'), ...of('b')].filter(({ visit }) => visit === 0));
    for (const id of ['patient', 'id'])
      expect(json('compare', once, '--model', 'model', '--id', id).models.a.samples).toBe(60);
  });

  const flipped = of('b').map((row) => (row.id === 7 ? { ...row, truth: 1 - row.truth } : row));
  test.each([
    [[...of('a'), ...of('b').slice(1)], /line 2: the model "b" has no row for the id 0/],
    [[...of('a').slice(1), ...of('b')], /line 241: the model "a" has no row for the id 0/],
    [[...of('a'), ...of('b'), of('b')[0]], /line 482: the model "b" has the id 0 here and at long.csv, line 242/],
    [[...of('a'), ...flipped], /line 249: column "truth" is \d, but long.csv, line 9 has \d/],
    [
      [...of('a'), ...of('b').map((row) => (row.id === 2 ? { ...row, score: '' } : row))],
      /line 244: column "score" is missing/,
    ],
    [of('a'), /column "model" names 1 of/],
  ])('a faulty long table is refused: %#', (records, message) =>
    expect(refusal('compare', long(records), ...LONG)).toMatch(message),
  );

  test('a bad row takes its item from every model', () => {
    const path = long([...of('a'), ...of('b').map((row) => (row.id === 2 ? { ...row, score: 'x' } : row))]);
    expect(json('compare', path, ...LONG, '--skip-bad-rows').models.a.samples).toBe(239);
  });

  test.each([
    [flipped, [], /b.csv, line 9: column "truth" is \d, but a.csv, line 9 has \d/],
    [of('b').toReversed(), [], /not in the same order.*--id id/],
    [of('b').slice(1), ['--id', 'id'], /a.csv, line 2: the id 0 is not in b.csv/],
    [of('b').map((row) => ({ ...row, w: 1 })), ['--weights', 'w'], /line 3: column "w" is 1, .*agree on the weights/],
    [of('b'), ['--threshold', 'c=0.1'], /--threshold names "c".*a, b/],
    [of('b'), ['--baseline', 'c'], /--baseline names "c"/],
  ])('faulty files are refused: %#', (records, flags, message) =>
    expect(refusal('compare', a, csv('b.csv', records, ALL), '--cluster', 'none', ...flags)).toMatch(message),
  );
});

describe('gates', () => {
  const path = file(
    'gates.csv',
    `truth,old,new,site\n${'1,1,1,big\n0,0,0,big\n'.repeat(90)}${'1,1,0,small\n'.repeat(8)}${'1,1,1,small\n'.repeat(2)}`,
  );
  const one = (flags) => [path, ...words(`--predicted new ${flags}`)];
  const two = (flags) => ['compare', path, ...words(`--predicted old --predicted new ${flags}`)];

  test.each([
    [one('--by site --require recall>=0.9'), 0, /holds on all rows.*--require-each/s],
    [one('--require recall.low>=0.9'), 1, /95% interval of recall starts at 0\.85/],
    [one('--require fpr.high<=0.1'), 0, /ends at 0\.04/],
    [one('--require majorityAccuracy.low>=0.1'), 1, /never has an interval/],
    [one('--by site --require-each recall>=0.9'), 1, /fails in 1 of 2 groups. In small, recall is 0\.2/],
    [one('--by site --require-each recall>=0.9 --min-rows 11'), 0, /of 11 rows or more/],
    [one('--by site --require-each recall>=0.9 --min-rows 999'), 1, /no group has 999 rows/],
    [one('--by site --require-each recall.low>=0.9'), 1, /In small, the 95% interval of recall starts/],
    [two('--baseline old --by site --require-each recall.low>=0.9'), 1, /In small, the 95% interval/],
    [one('--by site --require-each specificity>=0.9'), 1, /In small, specificity is undefined/],
    [two('--baseline old --require change.recall>=-0.08'), 0, /minus the baseline, old.*From old to new/s],
    [two('--baseline old --require change.npv.low>=-0.01'), 1, /new: change\.npv\.low>=-0\.01 fails/],
    [two('--baseline new --require recall>=0.99'), 0, /From new to old\nold fixes 8 rows/],
    [two('--baseline old --by site --require-each change.recall>=-0.1'), 1, /In small, the change in recall is -0\.8/],
  ])('%#', (given, status, message) => {
    const result = run(given);
    expect(result.stdout).toMatch(message);
    expect(result.status).toBe(status);
  });

  test('every output agrees', () => {
    const page = join(scratch, 'gates.html');
    const given = two('--baseline old --require change.recall.low>=-0.01');
    for (const flags of [['--json'], ['--markdown'], ['--quiet', '--html', page]])
      expect(run([...given, ...flags])).toMatchObject({ status: 1, stderr: expect.stringMatching(/new: .* fails/) });
    expect(readFileSync(page, 'utf8')).toMatch(/Gates.*fails.*minus the baseline/s);
  });

  test.each([
    [one('--require-each recall>=0.9'), /--by/],
    [one('--min-rows 5'), /--require-each/],
    [one('--require recall.lower>=0.9'), /recall\.low or recall\.high/],
    [one('--threshold a=0.2'), /acierto compare/],
    [one('--tune recall --subject-to precision.low>=0.5'), /precision>=0\.5/],
    [two('--require change.f1>=0'), /--baseline/],
    [two('--baseline old --require change.f1>=-5'), /always holds/],
    [two('--baseline old --by site --require-each change.f1.low>=0'), /tested on all rows/],
  ])('is refused with the way out: %#', (given, advice) => expect(refusal(...given)).toMatch(advice));
});
