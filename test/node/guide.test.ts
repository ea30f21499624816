// Runs each ```sh block of the guide. Each paragraph of a ```text block after it must be in what it prints.

import { spawnSync } from 'node:child_process';
import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { command, inProject, scratch } from '../support/command.js';

const guide = readFileSync(inProject('docs/guide.md'), 'utf8');
const steps = Array.from(
  guide.matchAll(/^```sh\n(.*?)^```\n(?:\n```text\n(.*?)^```)?/gms),
  ([, script, shown = '']) => ({
    script,
    shown,
  }),
);
const unwrapped = (text) => text.replace(/\s+/g, ' ').trim();

symlinkSync(inProject('examples'), join(scratch, 'examples'), 'junction');

test.skipIf(process.platform === 'win32').each(steps)('step %#', ({ script, shown }) => {
  const { status, stdout, stderr } = spawnSync('sh', ['-ec', `npx() { shift; "$NODE" "$CLI" "$@"; }\n${script}`], {
    cwd: scratch,
    encoding: 'utf8',
    env: { ...process.env, NODE: process.execPath, CLI: command },
  });
  expect(status, stderr).toBe(0);
  for (const part of shown.split('\n\n')) expect(unwrapped(stdout)).toContain(unwrapped(part));
});
