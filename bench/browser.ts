// Measures the built explorer in Chromium: how long loading blocks the page, how soon a slider move is redrawn, and
// the WASM engine against the JS engine. After `npm run build`: npx tsx bench/browser.ts [--rows 1000000]

import { appendFileSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { chromium, type Page } from 'playwright';
import { serveBuild } from '../test/pages/serve.js';
import { chromium as launchOptions } from '../test/support/chromium.js';
import { generateSample } from '../web/src/sample.js';

const { rows } = parseArgs({ options: { rows: { type: 'string', default: '10000000' } } }).values;
if (!['1000000', '10000000'].includes(rows)) throw new Error('--rows is 1000000 or 10000000, as the page offers.');
const MOVES = 200;
const CLICKS = 18;

function writeCsv(path: string): void {
  const { fraud, score } = generateSample(Number(rows));
  writeFileSync(path, 'truth,score\n');
  for (let start = 0; start < fraud.length; start += 100_000) {
    const lines = Array.from(
      fraud.subarray(start, start + 100_000),
      (label, at) => `${label},${score[start + at].toFixed(7)}\n`,
    );
    appendFileSync(path, lines.join(''));
  }
}

/** The browser reports only tasks of 50 ms or more. */
async function measureLoad(page: Page, name: string, start: () => Promise<void>): Promise<void> {
  const tasks = await page.evaluateHandle(() => {
    const durations: number[] = [];
    new PerformanceObserver((list) => durations.push(...list.getEntries().map(({ duration }) => duration))).observe({
      type: 'longtask',
    });
    return durations;
  });
  const began = performance.now();
  await start();
  await page.locator('body[data-state="ready"]').waitFor();
  const seconds = (performance.now() - began) / 1000;
  await page.locator('#results[aria-busy="false"]').waitFor();
  const longest = Math.max(0, ...(await tasks.jsonValue()));
  console.log(`| Load ${name} | ${seconds.toFixed(2)} s |`);
  console.log(`| Longest block of the page meanwhile | ${longest ? `${longest.toFixed(0)} ms` : 'under 50 ms'} |`);
}

/** One move a frame, from the input event, through the worker, to the end of style and layout. Paint is not counted. */
async function measureSlider(page: Page): Promise<void> {
  const times = await page.evaluate(async (moves) => {
    const [slider, results] = ['slider', 'results'].map((id) => document.getElementById(id) as HTMLInputElement);
    const durations: number[] = [];
    for (let move = 0; move < moves; move++) {
      await new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)));
      slider.valueAsNumber = 0.05 + (0.9 * move) / moves;
      const start = performance.now();
      slider.dispatchEvent(new Event('input'));
      while (results.dataset.threshold !== slider.value)
        await new Promise((drawn) =>
          new MutationObserver((_, observer) => drawn(observer.disconnect())).observe(results, { attributes: true }),
        );
      results.getBoundingClientRect();
      durations.push(performance.now() - start);
    }
    return durations.sort((a, b) => a - b);
  }, MOVES);
  const [median, high, worst] = [0.5, 0.95, 1].map((share) => times[Math.ceil(share * MOVES) - 1].toFixed(1));
  console.log(`| Slider redraw: median, 95th percentile, worst of ${MOVES} | ${median}, ${high}, ${worst} ms |`);
}

/** From a click on a group until the whole report is drawn. Every other click removes the filter. */
async function measureFilter(page: Page): Promise<void> {
  const times: number[] = [];
  for (let click = 0; click < CLICKS; click++) {
    await page.locator('#results[aria-busy="false"]').waitFor();
    const time = await page.evaluate(async () => {
      const results = document.getElementById('results') as HTMLElement;
      const start = performance.now();
      (results.querySelector<HTMLElement>('.chip.active') ?? results.querySelector('tr[data-group]'))?.click();
      while (results.ariaBusy === 'true') await new Promise(requestAnimationFrame);
      return performance.now() - start;
    });
    if (click % 2 === 0) times.push(time);
  }
  console.log(`| Filter by a group: median | ${times.sort((a, b) => a - b)[times.length >> 1].toFixed(0)} ms |`);
}

async function measureEngines(page: Page): Promise<void> {
  await page.locator('#race-rows').selectOption(rows);
  await page.locator('#race-start').click();
  await page.locator('#race[aria-busy="false"] li').first().waitFor();
  console.log('\n| Task | WASM, ms | JS, ms | Ratio |\n|---|--:|--:|--:|');
  for (const { task, wasm, js } of await page
    .locator('#laps li')
    .evaluateAll((laps) => laps.map(({ dataset }) => ({ ...dataset }))))
    console.log(
      `| ${task} | ${Number(wasm).toFixed(2)} | ${Number(js).toFixed(2)} | ${(Number(js) / Number(wasm)).toFixed(1)}× |`,
    );
  console.log(`\n${await page.locator('#race-status').innerText()}`);
}

const folder = mkdtempSync(join(tmpdir(), 'acierto-bench-'));
const site = await serveBuild('web');
const browser = await chromium.launch(launchOptions);
try {
  const csv = join(folder, 'predictions.csv');
  writeCsv(csv);
  const page = await browser.newPage({ viewport: { width: 1280, height: 1100 } });
  page.setDefaultTimeout(300_000);
  console.log(
    `Chromium ${browser.version()}, ${cpus().length} × ${cpus()[0].model}, ${Number(rows).toLocaleString('en')} rows\n`,
  );
  console.log('| Explorer | Time |\n|---|--:|');

  await page.goto(site.url);
  await measureLoad(page, 'a CSV file', () => page.locator('#file').setInputFiles(csv));
  await page.goto(site.url);
  await page.locator('#sample-rows').selectOption(rows);
  await measureLoad(page, 'the sample, with four groups', () => page.locator('#sample').click());
  await measureSlider(page);
  await measureFilter(page);
  await page.goto(site.url);
  await measureEngines(page);
} finally {
  await browser.close();
  await site.close();
  rmSync(folder, { recursive: true });
}
