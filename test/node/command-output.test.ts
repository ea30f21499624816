// Output is whole, or the command fails; and it leaves nothing else behind.

import { spawnSync } from 'node:child_process';
import { chmodSync, existsSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { command, file, refusal, run, scratch } from '../support/command.js';

const rows = Array.from({ length: 400 }, (_, row) => `${row % 2},1,${row}\n`).join('');
const data = file('rows.csv', `truth,predicted,site\n${rows}`);

/** Runs a shell script in which `acierto` is the command. */
const inShell = (script) =>
  spawnSync('sh', ['-c', `acierto() { "$NODE" "$COMMAND" "$@"; }; ${script}`], {
    encoding: 'utf8',
    cwd: scratch,
    env: { ...process.env, NODE: process.execPath, COMMAND: command },
  });

test.skipIf(!existsSync('/dev/full')).each(['rows.csv', '--help', 'metrics'])('a failed write fails: %s', (words) => {
  const { status, stderr } = inShell(`acierto ${words} > /dev/full`);
  expect([status, stderr]).toEqual([2, expect.stringMatching(/^acierto: standard output: .*ENOSPC.*\n$/)]);
});

test.each(['--json > cut.json', '--quiet --html cut.html'])('a short write fails: %s', (words) => {
  const { status, stderr } = inShell(`ulimit -f 8; acierto rows.csv --by site ${words}`);
  expect([status, stderr]).toEqual([2, expect.stringContaining('EFBIG')]);
  expect(readdirSync(scratch).filter((name) => name.startsWith('cut.html'))).toEqual([]);
});

test('a slow reader gets it all, and one that leaves early hides no gate', () => {
  const slow = inShell('acierto rows.csv --by site --json | (sleep 1; cat)');
  expect(JSON.parse(slow.stdout).groups).toHaveLength(400);
  const { stderr } = inShell("(acierto rows.csv --by site --json --require 'f1>0.9'; echo status $? >&2) | head -c 1");
  expect(stderr).toMatch(/^acierto: f1>0.9 fails.*\nstatus 1\n$/);
});

test.each([
  ['--html', 'html', /^<!doctype/i],
  ['--save-state', 'state', /^acierto\0/],
])('%s writes through a link', (flag, ending, opening) => {
  const [there, toCome] = [file(`kept/old.${ending}`, 'old'), join(scratch, `kept/new.${ending}`)];
  chmodSync(there, 0o600);
  for (const [name, target] of Object.entries({ old: there, new: toCome })) {
    const link = join(scratch, `${name}-link.${ending}`);
    symlinkSync(`kept/${name}.${ending}`, link);
    expect(run([data, flag, link]).status).toBe(0);
    expect(lstatSync(link).isSymbolicLink()).toBe(true);
    expect(readFileSync(target, 'latin1')).toMatch(opening);
  }
  expect(statSync(there).mode & 0o777).toBe(0o600);
  symlinkSync(data, join(scratch, `data.${ending}`));
  expect(refusal(data, flag, join(scratch, `data.${ending}`))).toMatch(/would overwrite/);
});

test.each(['SIGINT', 'SIGTERM'])('%s during a write keeps the old file, and leaves no other', (signal) => {
  const state = file(`${signal}/run.state`, 'old');
  // The signal comes while the new file is being flushed.
  const slowDisk = file(
    `${signal}.cjs`,
    `require('node:fs').fsync = (_, done) => { process.kill(process.pid, '${signal}'); setTimeout(done, 5000); };`,
  );
  expect(spawnSync(process.execPath, ['-r', slowDisk, command, data, '--save-state', state]).signal).toBe(signal);
  expect(readdirSync(dirname(state))).toEqual(['run.state']);
  expect(readFileSync(state, 'utf8')).toBe('old');
});
