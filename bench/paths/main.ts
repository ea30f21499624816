// Times many kinds of input in one process, as a program that mixes them would meet them:
// npm run bench:paths -- [FILTER] [--sizes 100,1e6] [--no-chromium] [--no-first]

import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { buildSync } from 'esbuild';
import { chromium } from 'playwright';
import { serve } from '../../test/pages/serve.js';
import { chromium as launchOptions } from '../../test/support/chromium.js';
import { printHeader, printRow, showTime } from '../print.js';
import { PATHS } from './cases.js';
import { timePath } from './timing.js';

/** The size for first calls and for Chromium, and the largest for the JS engine. */
const USUAL_ROWS = 1e6;
/** A page gets its finest clock only when it is isolated. */
const ISOLATED = { 'Cross-Origin-Opener-Policy': 'same-origin', 'Cross-Origin-Embedder-Policy': 'require-corp' };

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    sizes: { type: 'string', default: '100,1e4,1e6,1e8' },
    'no-chromium': { type: 'boolean' },
    'no-first': { type: 'boolean' },
  },
});
const sizes = values.sizes.split(',').map(Number);
const names = Object.keys(PATHS).filter((name) => new RegExp(positionals[0] ?? '').test(name));

function firstCall(script: string, name: string): number {
  const program = `import(${JSON.stringify(script)}).then((timing) => timing.timeFirstCall(process.argv[1], ${USUAL_ROWS})).then(console.log)`;
  return Number(execFileSync(process.execPath, ['-e', program, name], { encoding: 'utf8' }));
}

async function inChromium(folder: string): Promise<number[]> {
  writeFileSync(join(folder, 'index.html'), '<!doctype html>');
  const [site, browser] = [await serve(folder, ISOLATED), await chromium.launch(launchOptions)];
  try {
    const page = await browser.newPage();
    await page.goto(site.url);
    const times: number[] = [];
    for (const name of names) {
      const call = `timing.timePath(${JSON.stringify(name)}, ${USUAL_ROWS}, false)`;
      times.push(await page.evaluate(`import('./timing.mjs').then(async (timing) => (await ${call}).wasm)`));
    }
    return times;
  } finally {
    await browser.close();
    await site.close();
  }
}

const folder = mkdtempSync(join(tmpdir(), 'acierto-bench-'));
try {
  const script = join(folder, 'timing.mjs');
  const entryPoints = [fileURLToPath(new URL('timing.ts', import.meta.url))];
  buildSync({ entryPoints, bundle: true, format: 'esm', outfile: script });
  const browserTimes = values['no-chromium'] ? [] : await inChromium(folder);

  printHeader('Call', ...sizes.map((rows) => rows.toLocaleString('en')), 'First call', 'Chromium', 'JS engine');
  for (const [index, name] of names.entries()) {
    const cells: string[] = [];
    let leastLead = Infinity;
    for (const rows of sizes) {
      const times = rows <= PATHS[name][1] ? await timePath(name, rows, rows <= USUAL_ROWS) : undefined;
      leastLead = Math.min(leastLead, times?.lead ?? Infinity);
      cells.push(showTime(times?.wasm));
    }
    const first = values['no-first'] ? undefined : firstCall(script, name);
    printRow(name, ...cells, showTime(first), showTime(browserTimes[index]), `${leastLead.toFixed(2)}×`);
  }
} finally {
  rmSync(folder, { recursive: true });
}
