// The built explorer, driven as a visitor would, against the library's own numbers.

import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { tableFromArrays, tableToIPC } from '@uwdata/flechette';
import { evaluate, type Report, ranking, toJson } from 'acierto';
import { expect, test } from 'vitest';
import { generateSample } from '../../web/src/sample.js';
import { choose, drawnAt, exported, open, page, press, state, tick, tile } from './explorer-page.js';

const sample = generateSample(2000);
const truth = Array.from(sample.fraud);
const scores = Array.from(sample.score, (score) => Number(score.toFixed(4)));
const region = truth.map((_, row) => ['north', 'south', 'west'][row % 3]);
const CSV = `truth,score,region\n${truth.map((label, row) => `${label},${scores[row]},${region[row]}\n`).join('')}`;
const JSONL = truth.map((label, row) => JSON.stringify({ truth: label, score: scores[row] })).join('\n');
const costs = { fp: 1, fn: 5 };

async function expectShown({ metrics, matrix = [] }: Report): Promise<void> {
  for (const name of ['precision', 'recall', 'fBeta' in metrics ? 'fBeta' : 'f1', 'rocAuc'] as const)
    expect(await tile(name), name).toBe(metrics[name]?.toFixed(4));
  expect(await tile('cost')).toBe(metrics.cost?.toLocaleString('en'));
  const cells = await page.locator('[data-chart="confusion"] g > text[font-size="20"]').allTextContents();
  expect(cells).toEqual(matrix.flat().map((count) => count.toLocaleString('en')));
  const point = await page.locator('[data-chart="roc"] .marker').textContent();
  expect(point).toContain(`FPR ${metrics.fpr?.toFixed(4)}, TPR ${metrics.recall?.toFixed(4)}`);
}

test('the slider moves the matrix, the metrics and the point on the curve', async () => {
  await open('run.csv', CSV);
  await expectShown(evaluate({ truth, scores }, { costs }));
  for (const threshold of [0.137, 0.8]) {
    await page.getByRole('slider').fill(String(threshold));
    await drawnAt(threshold);
    await expectShown(evaluate({ truth, scores }, { threshold, costs }));
  }
});

test('two .npy arrays open together', async () => {
  const paths = ['truth-bool', 'scores-column'].map((name) => `test/fixtures/formats/${name}.npy`);
  const table = JSON.parse(readFileSync('test/fixtures/formats/table.json', 'utf8'));
  await page.locator('#file').setInputFiles(paths);
  await state('ready');
  await expectShown(evaluate({ truth: table.is_cat, scores: table.p_cat }, { costs }));
});

test('beta and the costs change the numbers and the best thresholds', async () => {
  await open('run.csv', CSV);
  await page.getByLabel('Beta', { exact: true }).fill('2');
  await page.getByLabel('Cost of FN').fill('30');
  const options = { beta: 2, costs: { fp: 1, fn: 30 } };
  const goals = { 'Best F2': { maximize: 'fBeta', beta: 2 }, 'Lowest cost': { costs: options.costs } } as const;
  for (const [button, goal] of Object.entries(goals)) {
    const { threshold } = ranking(truth, scores).bestThreshold(goal);
    await press(button);
    await drawnAt(threshold);
    expect(await page.getByLabel('Exact threshold').inputValue()).toBe(String(threshold));
    await expectShown(evaluate({ truth, scores }, { ...options, threshold }));
  }
});

test('groups and exports follow the threshold', async () => {
  await open('run.csv', CSV);
  await tick('by', 'region');
  await state('ready');
  await page.getByRole('slider').fill('0.25');
  const report = evaluate({ truth, scores, groups: { region } }, { threshold: 0.25, costs });
  expect(JSON.parse(await exported('Export JSON'))).toEqual(JSON.parse(toJson(report)));
  const north = report.groups?.[0].metrics.f1?.toFixed(4);
  expect(await page.locator('#groups-section tr', { hasText: 'north' }).first().textContent()).toContain(north);
  expect(await exported('Export HTML')).toContain(north);
});

test.each([
  ['run.jsonl', JSONL],
  ['run.csv.gz', gzipSync(CSV)],
  ['run.arrow', tableToIPC(tableFromArrays({ truth, score: scores }), { format: 'file' }) as Uint8Array],
])('%s gives the same numbers', async (name, content) => {
  await open(name, content);
  await expectShown(evaluate({ truth, scores }, { costs }));
});

test('a dropped file opens, and its labels stay text', async () => {
  const label = '<img src=x onerror=alert(1)>';
  const dataTransfer = await page.evaluateHandle((text) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([text], '<b>run.csv'));
    return transfer;
  }, `truth,predicted\n${label},b\nb,b\nc,c\nc,c\n`);
  await page.dispatchEvent('body', 'drop', { dataTransfer });
  await state('ready');
  expect(await tile('accuracy')).toBe('0.7500');
  expect(await page.locator('#classes-section').textContent()).toContain(label);
  expect(await page.locator('#results img, #columns b').count()).toBe(0);
  expect(await page.getByRole('slider').isVisible()).toBe(false);
});

test('it asks for what it cannot tell, and starts raw scores at the best F1', async () => {
  await open('run.csv', 'outcome_7,marker\nill,31\nwell,22\nill,17\nwell,4\nwell,2\n', 'asking');
  await tick('truth', 'outcome_7');
  await tick('scores', 'marker');
  await page.getByRole('alert').getByText('positive class').waitFor();
  await choose('positive', 'ill');
  await drawnAt(17);
  expect(await tile('f1')).toBe('0.8000');
});

test('score columns are matched to their classes, and two of them get a slider', async () => {
  const rows = truth.map((label, row) => `${label ? 'cat' : 'dog'},${(1 - scores[row]).toFixed(4)},${scores[row]}\n`);
  await open('run.csv', `truth,p_dog,p_cat\n${rows.join('')}`, 'asking');
  await tick('scores', 'p_dog', 'p_cat');
  await state('ready');
  await page.getByRole('slider').fill('0.3');
  await drawnAt(0.3);
  await expectShown(evaluate({ truth, scores }, { threshold: 0.3, costs }));
});

test('multilabel truth may have a column for each label', async () => {
  await open('run.csv', 'is_a,is_b,got_a,got_b\n1,1,1,0\n0,1,0,1\n', 'asking');
  await page.getByText('More options').click();
  await page.getByLabel('Multilabel').check();
  await tick('truth', 'is_a', 'is_b');
  await tick('predicted', 'got_a', 'got_b');
  await state('ready');
  expect(await tile('hammingLoss')).toBe('0.2500');
});

test('an error is shown in place, and an option mends it', async () => {
  await open('run.csv', 'truth,score\n1,0.9\n0,\n0,0.2\n', 'error');
  expect(await page.getByRole('alert').innerText()).toContain('line 3');
  await press('Skip rows with missing values');
  await state('ready');
  expect(await page.locator('#headline').innerText()).toContain('2 rows (1 left out)');
});

test('cancel stops the workers, and the page can start again', async () => {
  await page.getByLabel('Rows of sample data').selectOption('10000000');
  // In one task, so that the load cannot end first.
  await page.evaluate(() => {
    for (const id of ['sample', 'cancel']) document.getElementById(id)?.click();
  });
  await state('empty');
  await expect.poll(() => page.workers().length, { timeout: 10_000 }).toBe(0);
  await open('run.csv', CSV);
  expect(await page.locator('#headline').innerText()).toContain('2,000 rows');
});

test('the sample works by keyboard at phone width', async () => {
  await page.setViewportSize({ width: 360, height: 740 });
  const tabTo = async (id: string): Promise<void> => {
    for (let presses = 0; presses < 30 && !(await page.locator(`#${id}:focus`).count()); presses++)
      await page.keyboard.press('Tab');
  };
  await page.getByLabel('Rows of sample data').selectOption('10000');
  await tabTo('sample');
  await page.keyboard.press('Enter');
  await state('ready');
  await tabTo('slider');
  await page.keyboard.press('ArrowRight');
  await drawnAt(0.501);
  const { fraud, score } = generateSample(10_000);
  await expectShown(evaluate({ truth: fraud, scores: score }, { threshold: 0.501, costs }));
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
});

test('the race runs every task on both engines, and they agree', async () => {
  await page.getByLabel('Rows to race on').selectOption('100000');
  await page.setViewportSize({ width: 320, height: 740 });
  await press('Race the engines');
  await page.locator('#race[aria-busy="false"] li').first().waitFor();
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(320);
  expect(await page.locator('#race-status').innerText()).toContain('100,000 rows. Both engines gave the same answers');
  expect(await page.locator('#laps li[data-wasm][data-js]').count()).toBe(5);
});
