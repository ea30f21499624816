import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { asFlag } from '../../src/cli/flags/options.js';
import { FILE_RULES } from '../../src/files/options.js';
import { expectClose } from '../core/helpers.js';
import { command, file, inProject, json, refusal, run, scratch } from '../support/command.js';

const labels = file('labels.csv', 'y_true,y_pred\n1,1\n1,0\n0,0\n0,0\n');
const fraud = inProject('examples/fraud.csv');

describe('output', () => {
  test('a table that says which columns were used', () => {
    const { stdout } = run([labels]);
    expect(stdout).toContain('truth "y_true"; predicted "y_pred"');
    expect(stdout).toMatch(/truth \\ predicted +0 +1\n +0 +2 +0\n +1 +1 +1\n/);
    expect(stdout).toMatch(/recall +0\.5000\n/);
  });

  test('JSON spells NaN, Infinity and large integers', () => {
    const report = json(
      file('odd.csv', 'y,p\n0,0.9\n9007199254740993,0.1\n'),
      ...'--truth y --scores p --positive 9007199254740993 --tune cost --costs fp=9,fn=1'.split(' '),
    );
    expect(report).toMatchObject({
      labels: [0, '9007199254740993'],
      threshold: 'Infinity',
      metrics: { markedness: null, cost: 1 },
    });
  });

  test('labels stay text in the terminal and in Markdown', () => {
    const path = file('hostile.csv', 'truth,predicted\n\x1b[2J\u202ex,<b>|[a](b)\nok,ok\n');
    expect(run([path]).stdout).toContain('\\u001b[2J\\u202ex');
    expect(run([path, '--markdown']).stdout).toContain('\\<b\\>\\|\\[a\\](b)');
    expect(refusal(path, '--positive', 'no')).not.toContain('\x1b');
  });

  test('notes speak of flags', () => {
    expect(run(['-'], 'truth,predicted,score\n1,1,0.9\n0,0,0.8\n').stdout).toMatch(
      /"score" was not used.*\s+--scores/s,
    );
  });

  test('the first line states every guess, however long', () => {
    const path = file(`${'long-'.repeat(20)}name.csv`, 'truth,p_yes,p_no\n1,.9,.1\n0,.2,.8\n');
    const [first] = run([path, '--scores', 'p_*']).stdout.split('\n');
    expect(first).toMatch(/"p_yes", "p_no" for the classes 1, 0$/);
    expect(run(['-', '--multilabel'], 'truth,pred\na;b,a\n').stdout).toMatch(/^.*lists split at ";"\n/);
    expect(run(['-', '--scores', 'p_*'], 'truth,p_a,p_b\na,1,0\nb,0,1\n').stdout).toMatch(/^.*scores "p_a", "p_b"\n/);
  });

  test('advice quotes what a shell would not take as one word', () => {
    expect(refusal(file('counts.csv', 'truth,pred,count(1)\n0,0,5\n1,1,7\n'))).toMatch(
      /--weights 'count\(1\)'.*--weights none/,
    );
    expect(asFlag({ option: 'id', value: "row's no" })).toBe(String.raw`--id 'row'\''s no'`);
  });

  test('a label spelt like an option is printed as it is', () => {
    const path = file('ticks.csv', 'truth,predicted\n`labels`,`labels`\nb,b\n');
    expect(refusal(path, '--labels', 'a,b')).toMatch(/is "`labels`", which is not among the --labels/);
    expect(run([path]).stdout).toContain('`labels`');
  });

  test('every file option that a message mentions is a flag, and none is written as code', () => {
    const sources = readdirSync(inProject('src'), { recursive: true, encoding: 'utf8' })
      .filter((path) => /^(?!api|plot|errors).*\.ts$/.test(path))
      .map((path) => readFileSync(inProject(`src/${path}`), 'utf8'));
    const help = run(['help', 'flags']).stdout;
    const flags = sources
      .flatMap((text) => [...text.matchAll(/\boption\('(\w+)'(?:, '(\w+)')?/g)])
      .filter(([, option]) => option in FILE_RULES)
      .map(([, option, value]) => asFlag({ option, value }).split(' ')[0]);
    expect(flags.length).toBeGreaterThan(50);
    expect(flags.filter((flag) => !new RegExp(`^  ${flag}\\s`, 'm').test(help))).toEqual([]);
    const code = sources.flatMap((text) => text.split('\n')).filter((line) => !/^\s*(\/\/|\/?\*)/.test(line));
    expect(code.filter((line) => /\\`\w+\\`|'[^'`]* `\w+`[^'`]*'/.test(line))).toEqual([]);
  });

  test('an output flag never overwrites data', () => {
    expect(refusal('--html', labels, labels)).toMatch(/--html would overwrite labels\.csv/);
    expect(readFileSync(labels, 'utf8')).toMatch(/^y_true/);
  });
});

describe('gates', () => {
  test.each([
    [['recall>=0.5', 'fpr<=0'], 0],
    [['recall>0.5'], 1],
    [['positiveLikelihoodRatio>=0'], 1],
    [['rocAuc>=0.5'], 2],
    [['f1'], 2],
    [['fnr<=5'], 2],
  ])('%j exits with %i', (gates, status) =>
    expect(run([labels, ...gates.flatMap((gate) => ['--require', gate])]).status).toBe(status),
  );

  test.each([
    ['recall', /in quotes/],
    ['recall>=', /number is missing/],
    ['recall>=90%', /no % sign/],
    ['recall>=0.4,fpr<=0.1', /repeat the flag/],
    ['cost<=100', /needs --costs/],
    ['pr_auc>=0.5', /Did you mean "averagePrecision"/],
  ])('%s is refused with the way out', (gate, advice) => expect(refusal(labels, '--require', gate)).toMatch(advice));

  test('every gate is listed, and a percentage gets a hint', () => {
    const { stdout } = run([labels, '--require', 'recall>=0.5', '--require', 'f1>=90']);
    expect(stdout).toMatch(/Gates\n.*recall>=0\.5 holds.*\n.*f1>=90 fails.*not\s+as\s+90/s);
  });

  test('a 0/0 passes no gate, whatever stands for it', () => {
    const { status, stderr } = run(
      ['-', '--zero-division', '1', '--require', 'precision>=0.9'],
      'truth,predicted\n1,0\n0,0\n',
    );
    expect([status, stderr]).toEqual([1, 'acierto: precision>=0.9 fails: precision is undefined (0/0).\n']);
  });
});

describe('flags', () => {
  test('a comparison shows each threshold, the goal and the groups', () => {
    const goal = ['--tune', 'recall', '--subject-to', 'precision>=0.5', '--by', 'region'];
    const { stdout } = run(['compare', fraud, '--scores', 'old', '--scores', 'new', ...goal]);
    const { threshold, metrics, groups } = json(fraud, '--scores', 'new', ...goal);
    expect(stdout).toMatch(new RegExp(`new +${threshold} +${metrics.recall.toFixed(4)}`));
    expect(stdout).toContain('new wins on recall');
    expect(stdout).toMatch(new RegExp(`${groups[1].group.region} +[\\d,]+ +${groups[1].metrics.recall.toFixed(4)}`));
  });

  test('goals and thresholds that cannot be meant are refused or noted', () => {
    const scores = [fraud, '--scores', 'new'];
    expect(refusal(...scores, '--tune', 'recall', '--subject-to', 'precision>=50')).toMatch(/not as 90/);
    expect(refusal(...scores, '--threshold', '0.2', '--threshold', '0.1')).toMatch(/Give it once/);
    for (const flags of [['--threshold', '50'], ['--logits']])
      expect(json(...scores, ...flags).notes.map(({ code }) => code)).toContain('other-scale');
  });

  test('tuning under a constraint', () => {
    const { metrics, threshold } = json(fraud, '--scores', 'new', '--tune', 'recall', '--subject-to', 'precision>=0.8');
    expect(metrics.precision).toBeGreaterThanOrEqual(0.8);
    expect(json(fraud, '--scores', 'new', '--threshold', String(threshold)).metrics).toEqual(metrics);
  });

  test('labels are spelt as in the file', () => {
    const path = file('tokens.csv', 'truth,predicted\n-100,1\n1.0,1\n"a,b",1\n');
    expect(json(path, '--ignore', '-100', '--labels', '"a,b",1')).toMatchObject({ skipped: 1, labels: ['a,b', 1] });
  });

  test.each([
    [['--frobnicate'], /unknown option/],
    [['--beta', 'big'], /--beta.*number/],
    [['--bins', '0'], /--bins is 0/],
    [['--scores', 'a', '--scores', 'b'], /acierto compare/],
    [['--tune', 'cost'], /--costs/],
    [['--ignore', '0', '--ignore', '1'], /--ignore.*once/],
    [['--save-state', '-'], /--quiet/],
    [['--truth', 'y_tru'], /Did you mean "y_true"/],
    [['--html', '/no/such/folder/x.html'], /no such file or folder/],
  ])('%j is refused', (flags, message) => expect(refusal(labels, ...flags)).toMatch(message));

  test('help is enough to start', () => {
    expect(run(['--help']).stdout).toMatch(/--require.*Examples:.*acierto compare/s);
    expect(run(['metrics']).stdout).toContain('labelRankingAveragePrecision');
    expect(run(['--help']).stdout.split('\n').length).toBeLessThan(42);
    expect(run(['--help']).stdout).toMatch(/help TOPIC.*gates/s);
    expect(run(['help', 'gates']).stdout).toMatch(/--require-each.*recall\.low/s);
    expect(run(['help', 'merge']).stdout).toBe(run(['merge', '--help']).stdout);
    expect(run(['help', 'columns']).stdout).toMatch(/'#3'.*y_true/s);
    expect(refusal('help', 'colums')).toMatch(/Did you mean "columns"/);
    expect(run([])).toMatchObject({ status: 2, stdout: '', stderr: expect.stringContaining('Usage') });
  });
});

describe('compare', () => {
  test('names models after their columns, and gives a verdict', () => {
    const words = ['compare', fraud, '--scores', 'old', '--scores', 'new'];
    const { models } = json(...words);
    expect(Object.keys(models)).toEqual(['old', 'new']);
    expect(models.new.metrics.rocAuc).toBe(json(fraud, '--scores', 'new').metrics.rocAuc);
    const page = join(scratch, 'compare.html');
    expect(run([...words, '--html', page]).stdout).toMatch(/Verdict\nnew wins on \w+: it beats old by 0\.\d+/);
    expect(existsSync(page)).toBe(true);
  });

  test("a model's fault names its line", () => {
    const path = file('models.csv', 'truth,a,b\n1,1,1\n0,0,\n1,0,1\n');
    expect(refusal('compare', path, '--predicted', 'a', '--predicted', 'b')).toMatch(/line 3: column "b" is missing/);
    expect(json('compare', path, '--predicted', 'a', '--predicted', 'b', '--skip-missing').models.a).toMatchObject({
      samples: 2,
      skipped: 1,
    });
  });
});

describe('saved states', () => {
  const save = (name, text, ...flags) => {
    const path = join(scratch, `${name}.state`);
    expect(run(['-', '--save-state', path, ...flags], text).status).toBe(0);
    return path;
  };

  test('shards with one class or no rows merge like any other', () => {
    const [header, flags] = ['y,p_no,p_maybe,p_yes\n', ['--truth', 'y', '--scores', 'p_*']];
    const shards = ['', 'no,0.6,0.3,0.1\n', 'yes,0.2,0.1,0.7\nmaybe,0.5,0.4,0.1\n'];
    const states = shards.map((rows, shard) => save(`shard${shard}`, header + rows, ...flags));
    expect(json('merge', ...states).metrics).toEqual(
      json(file('whole.csv', header + shards.join('')), ...flags).metrics,
    );
  });

  test('a merge can be saved again, and asked for intervals', () => {
    const [part, other] = ['part', 'other'].map((name) => save(name, 'truth,predicted\n1,1\n0,1\n'));
    const both = join(scratch, 'both.state');
    expect(run(['merge', part, other, '--save-state', both, '--quiet']).stdout).toBe('');
    expect(json('merge', both, part, '--intervals')).toMatchObject({
      samples: 6,
      intervals: { precision: [expect.any(Number), expect.any(Number)] },
    });
  });

  test('a state comes through a pipe, and counts once', () => {
    const rows = file('piped.csv', 'truth,predicted\n1,1\n0,1\n');
    for (const [output, input] of [
      ['-', '-'],
      ['/dev/stdout', '/dev/stdin'],
    ]) {
      const script = `"$0" "$1" "$2" --quiet --save-state ${output} | "$0" "$1" merge ${input} --json`;
      const { stdout } = spawnSync('sh', ['-c', script, process.execPath, command, rows], { encoding: 'utf8' });
      expect(JSON.parse(stdout).samples).toBe(2);
    }
    const state = save('once', 'truth,predicted\n1,1\n0,1\n');
    expect(refusal('merge', state, `${scratch}/./once.state`)).toMatch(/count twice/);
  });

  test('a score that may be a confidence is refused in the whole, and only there', () => {
    const [high, low] = ['0.8', '0.2'].map((score) => save(score, `truth,score\n1,0.9\n0,${score}\n`, '--quiet'));
    expect(refusal('merge', high)).toMatch(/between 0.5 and 1/);
    expect(json('merge', high, low).samples).toBe(4);
  });

  test.each([[[]], [['--binned']]])('score columns may be in another order: %j', (more) => {
    const flags = ['--scores', 'p_*', ...more];
    const texts = [
      'truth,p_a,p_b,p_c\na,.5,.3,.2\nb,.4,.35,.25\nc,.1,.2,.7\n',
      'truth,p_c,p_a,p_b\na,.1,.6,.3\nc,.3,.5,.2\nb,.2,.1,.7\n',
    ];
    const states = texts.map((text, index) => save(`order${index}`, text, ...flags));
    const whole = json(...texts.map((text, index) => file(`order${index}.csv`, text)), ...flags);
    expectClose(json('merge', ...states), whole);
  });

  test('the label checks wait for the whole', () => {
    const states = [save('upper', 'truth,predicted\nSpam,Spam\n'), save('lower', 'truth,predicted\nspam,spam\n')];
    expect(refusal('merge', ...states)).toMatch(/--similar-labels/);
    expect(json('merge', ...states, '--similar-labels', 'keep').labels).toEqual(['Spam', 'spam']);
  });
});

test("pandas' JSON by column is refused with the way out", () => {
  const path = file('frame.json', '{"truth":{"0":1,"1":0},"predicted":{"0":1,"1":1}}');
  expect(refusal(path)).toContain("orient='records'");
});

test('a slow run on a terminal shows its progress', () => {
  // A terminal on standard error, and a clock that gains a second at each reading.
  const terminal = file(
    'terminal.cjs',
    `require('node:fs').Stats.prototype.isCharacterDevice = () => true;
    process.stderr.isTTY = true;
    let now = Date.now();
    Date.now = () => (now += 1000);`,
  );
  const { status, stderr } = spawnSync(process.execPath, ['-r', terminal, command, fraud, '--scores', 'new'], {
    encoding: 'utf8',
  });
  expect(status, stderr).toBe(0);
  expect(stderr).toContain('5,000 rows');
});
