import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll, expect } from 'vitest';

export const inProject = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
export const command = inProject('dist/cli.cjs');

export const scratch = mkdtempSync(join(tmpdir(), 'acierto-'));
afterAll(() => rmSync(scratch, { recursive: true, force: true }));

/** Writes a scratch file, and returns its path. */
export function file(name, content) {
  mkdirSync(dirname(join(scratch, name)), { recursive: true });
  writeFileSync(join(scratch, name), content);
  return join(scratch, name);
}

export const run = (words, input?) =>
  spawnSync(process.execPath, [command, ...words], { encoding: 'utf8', input, maxBuffer: 2 ** 28 });

export function json(...words) {
  const { status, stdout, stderr } = run([...words, '--json']);
  expect(status, stderr).toBe(0);
  return JSON.parse(stdout);
}

/** The one line that a refused run prints. */
export function refusal(...words) {
  const { status, stdout, stderr } = run(words);
  expect({ status, stdout }, stderr).toEqual({ status: 2, stdout: '' });
  expect(stderr).toMatch(/^acierto: (?!unexpected failure).*\n$/);
  return stderr.replaceAll(`${scratch}/`, '');
}
