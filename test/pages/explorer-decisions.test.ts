// The explorer as the place where someone decides: comparing, filtering, rows, slices and the command.

import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { compare, dataset, evaluate, toJson } from 'acierto';
import Papa from 'papaparse';
import { afterAll, describe, expect, test } from 'vitest';
import { generateSample } from '../../web/src/sample.js';
import {
  choose,
  drawnAt,
  exported,
  exportedJson,
  open,
  openAll,
  page,
  press,
  settled,
  state,
  text,
  tick,
  tile,
} from './explorer-page.js';

const sample = generateSample(3000);
const truth = Array.from(sample.fraud);
const [scores, old] = [sample.score, sample.old_score].map((column) =>
  Array.from(column, (score) => Number(score.toFixed(4))),
);
const channel = Array.from(sample.channel.codes as Uint8Array, (code) => String(sample.channel.categories[code]));
const amount = Array.from(sample.amount);
const id = truth.map((_, row) => `t${row}`);
const note = truth.map((_, row) => `=SUM(${row})\n+1`);
const costs = { fp: 1, fn: 5 };

const csvOf = (columns: Record<string, unknown[]>): string =>
  Papa.unparse([
    Object.keys(columns),
    ...Object.values(columns)[0].map((_, row) => Object.values(columns).map((column) => column[row])),
  ]);
const CSV = csvOf({ id, truth, score: scores, old, channel, amount, note });
const plain = (result: unknown) => JSON.parse(toJson(result));
const whole = evaluate({ truth, scores }, { costs });

const folder = mkdtempSync(join(tmpdir(), 'acierto-explorer-'));
afterAll(() => rmSync(folder, { recursive: true }));

/** What the page's command prints, through a shell. Its gate must pass. */
async function runCommand(files: Record<string, string>) {
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
  await settled();
  await press('Command');
  const command = (await text('#command')).replace('npx acierto', `node '${resolve('dist/cli.cjs')}'`);
  const { status, stdout, stderr } = spawnSync(`${command} --json`, { shell: true, cwd: folder, encoding: 'utf8' });
  expect(status, `${command}\n${stderr}`).toBe(0);
  return JSON.parse(stdout);
}

async function listedRows(): Promise<number[]> {
  await page.locator('.reply[aria-busy="false"]').waitFor();
  return (await page.locator('#tool td:first-child').allTextContents()).map((number) => Number(number) - 1);
}

describe('comparing', () => {
  test('two ticked scores are two models, each with its threshold', async () => {
    await open('run.csv', CSV);
    await tick('scores', 'old');
    await page.getByLabel('Exact threshold of old').fill('0.3');
    const expected = compare({ truth, models: { score: { scores }, old: { scores: old, threshold: 0.3 } } });
    const { verdict, changes } = plain(expected);
    const differences = expected.differences.map(({ metric, difference }) => ({
      metric,
      difference: expect.closeTo(difference, 10),
    }));
    expect(await exportedJson()).toMatchObject({ verdict, differences, changes });
    expect(await text('#verdict-section')).toContain('score');

    await press('Rows that old breaks in score');
    expect(
      (await listedRows()).filter((row) => +(scores[row] >= 0.5) !== truth[row] || +(old[row] >= 0.3) === truth[row]),
    ).toEqual([]);
    expect(Papa.parse(await exported('Save all as CSV')).data).toHaveLength(1 + changes[0].onlyA);
    expect((await runCommand({ 'run.csv': CSV })).changes).toEqual(changes);
  });

  test('a file for each model, whose truths must agree', async () => {
    const files = { 'a.csv': csvOf({ truth, score: old }), 'b.csv': csvOf({ truth, score: scores }) };
    await openAll(files);
    const { verdict } = await exportedJson();
    expect(verdict.winner).toBe('b.csv');
    expect((await runCommand(files)).verdict.metric).toBe(verdict.metric);
    await openAll({ 'c.csv': csvOf({ truth: truth.toReversed(), score: old }), 'b.csv': files['b.csv'] }, 'asking');
    expect(await text('[role="alert"]')).toContain('differ in their truth');
  });
});

describe('filters and rows', () => {
  test('a group and a range filter everything, and their chips remove them', async () => {
    await open('run.csv', CSV);
    await tick('by', 'channel');
    await page.locator('#groups-section tr', { hasText: 'online' }).first().press('Enter');
    await press('Filter');
    const range = page.getByRole('button', { name: /^\d+ or more$/ });
    const least = Number.parseInt(await range.innerText(), 10);
    await range.click();
    await settled();
    await page.getByRole('slider').fill('0.3');
    await drawnAt(0.3);
    const where = truth.map((_, row) => channel[row] === 'online' && amount[row] >= least);
    const { metrics, matrix } = dataset({ truth, scores }).report({ where, threshold: 0.3 });
    expect(await tile('recall')).toBe(metrics.recall?.toFixed(4));
    expect((await runCommand({ 'run.csv': CSV })).matrix).toEqual(matrix);

    for (const feature of ['channel', 'amount']) await page.getByLabel(`Remove the filter ${feature}`).click();
    expect((await exportedJson()).samples).toBe(truth.length);
  });

  test('a cell shows its rows, surest first, and saves formulas as text', async () => {
    await open('run.csv', CSV);
    await page.locator('[data-truth="1"][data-predicted="0"]').press('Enter');
    const missed = dataset({ truth, scores })
      .errors({ truth: 1, top: 3000 })
      .map(({ row }) => row);
    expect(await listedRows()).toEqual(missed.slice(0, 100));
    const { data } = Papa.parse<Record<string, string>>(await exported('Save all as CSV'), { header: true });
    expect(data.map((row) => [row.id, row.note])).toEqual(missed.map((row) => [id[row], `'${note[row]}`]));

    await page.locator('[data-truth="1"][data-predicted="1"]').click();
    expect(await listedRows()).toEqual(
      [...truth.keys()].filter((row) => truth[row] && scores[row] >= 0.5).slice(0, 100),
    );
  });

  test('a weak slice becomes a filter', async () => {
    await open('run.csv', CSV);
    await press('Weak slices');
    const [slice] = dataset({ truth, scores }).slices({ features: { old, channel, amount } });
    await page.locator('#tool th button').first().click();
    expect((await exportedJson()).samples).toBe(slice.samples);
  });

  test('clusters, folds and prevalence reach the report', async () => {
    const [clusters, folds] = [truth.map((_, row) => row >> 3), truth.map((_, row) => (row >> 3) % 3)];
    await open('run.csv', csvOf({ truth, score: scores, shop: clusters, part: folds }));
    await press('More options');
    await choose('clusters', 'shop');
    await choose('folds', 'part');
    await page.getByLabel('Prevalence').fill('0.02');
    const { metrics, ...report } = await exportedJson();
    expect(report).toMatchObject({ clusters: 375, folds: { count: 3 }, prevalence: 0.02 });
    expect(metrics.precision).toBeCloseTo(
      evaluate({ truth, scores }, { prevalence: 0.02 }).metrics.precision as number,
      10,
    );
  });
});

describe('choices that stay, and choices that go', () => {
  test('a tuned threshold outlasts groups, intervals and an encoding', async () => {
    await open('run.csv', CSV);
    await press('Lowest cost');
    await tick('by', 'channel');
    await press('More options');
    await page.getByLabel('95% intervals').check();
    await press('Reading');
    // Export is pressed straight after typing.
    await page.getByLabel('Encoding').fill('windows-1252');
    const { threshold } = evaluate({ truth, scores }, { threshold: { costs } });
    const report = await exportedJson();
    expect(report).toMatchObject({ threshold, level: 0.95 });
    expect(report.groups.map((group: { threshold: number }) => group.threshold)).toEqual(Array(4).fill(threshold));
  });

  test('an empty beta holds no cost back, and another file starts afresh', async () => {
    await open('run.csv', CSV);
    const beta = page.getByLabel('Beta', { exact: true });
    await beta.fill('');
    await page.getByLabel('Cost of FN').fill('30');
    expect((await exportedJson()).costs).toEqual({ fp: 1, fn: 30 });
    await beta.fill('2');
    expect((await exportedJson()).beta).toBe(2);
    await open('next.csv', CSV);
    expect([await beta.inputValue(), await tile('cost')]).toEqual(['1', whole.metrics.cost?.toLocaleString('en')]);
  });

  test('cancel goes back to the last result', async () => {
    await open('run.csv', CSV);
    await press('More options');
    // In one task, so that the reading cannot end first.
    await page.evaluate(() => {
      for (const selector of ['[name="logits"]', '#cancel']) document.querySelector<HTMLElement>(selector)?.click();
    });
    expect(await page.getByLabel('Scores are logits').isChecked()).toBe(false);
    expect((await exportedJson()).matrix).toEqual(whole.matrix);
  });

  test('the threshold takes useful steps, whatever one outlier does', async () => {
    await open('run.csv', csvOf({ truth, score: scores.with(0, 9999) }));
    const box = page.getByLabel('Exact threshold');
    await box.fill('0.5');
    await box.press('ArrowUp');
    await drawnAt(0.501);
    expect(Number(await page.getByRole('slider').getAttribute('max'))).toBeLessThanOrEqual(1);
  });
});

describe('files that need a word', () => {
  test('columns that could each be the truth are asked about, on the first screen of a phone', async () => {
    await page.setViewportSize({ width: 360, height: 640 });
    await open('run.csv', csvOf({ label: truth.toReversed(), score: scores, truth }), 'asking');
    expect(await text('[role="alert"]')).toMatch(/^[^`]*Choose with “Truth”[^`]*$/);
    expect((await page.locator('.message').boundingBox())?.y).toBeLessThan(300);
    await press('Truth…');
    await tick('truth', 'truth');
    await press('Scores…');
    await tick('scores', 'score');
    expect((await exportedJson()).matrix).toEqual(whole.matrix);
  });

  test.each([
    ['short.csv', 'truth,score\n1,0.9\n0\n0,0.2\n'],
    ['text.csv', 'truth,score\n1,0.9\n0,high\n0,0.2\n'],
    ['cut.jsonl', '{"truth":1,"score":0.9}\n{"truth":0,"score":0.2}\n{"truth":0,"sc'],
  ])('a bad row of %s is skipped and counted', async (name, content) => {
    await open(name, content, 'error');
    await press('Skip rows that cannot be read');
    await settled();
    expect(await text('#remarks')).toContain('Skipped 1 row that could not be read: line 3');
  });

  test('a file with no header keeps its first row', async () => {
    await open('run.csv', 'cat,dog\ndog,dog\ncat,cat\n', 'asking');
    await press('Reading');
    await choose('header', 'Is data');
    await tick('truth', '1');
    await tick('predicted', '2');
    expect((await exportedJson()).samples).toBe(3);
  });

  test('files are joined by id, with the truth among several columns', async () => {
    const answers = csvOf({ id: id.toReversed(), score: scores.toReversed() });
    await openAll({ 'gold.csv': csvOf({ id, verdict: truth, channel }), 'run.csv': answers }, 'asking');
    await tick('truth', 'gold.csv:verdict');
    await press('Join files on: id');
    expect((await exportedJson()).matrix).toEqual(whole.matrix);
    await press('Filter');
    await press('online');
    expect((await exportedJson()).samples).toBe(channel.filter((name) => name === 'online').length);
  });

  test('arrays that come one after the other are paired', async () => {
    const array = (name: string) => readFileSync(`test/fixtures/formats/${name}.npy`);
    await open('y_true.npy', array('truth-bool'), 'asking');
    await open('y_pred.npy', array('truth-bool'));
    expect(await tile('accuracy')).toBe('1.0000');
  });

  test('a folder is read as one table', async () => {
    const parts = join(folder, 'scored');
    mkdirSync(parts);
    for (const name of ['a.csv', 'b.csv', '_SUCCESS'])
      writeFileSync(join(parts, name), csvOf({ truth, score: scores }));
    const session = await page.context().newCDPSession(page);
    for (const type of ['dragEnter', 'dragOver', 'drop'] as const)
      await session.send('Input.dispatchDragEvent', {
        type,
        x: 200,
        y: 200,
        data: { items: [], files: [parts], dragOperationsMask: 1 },
      });
    await state('ready');
    expect((await exportedJson()).samples).toBe(2 * truth.length);
  });
});
