// The HTML report's layout, on a phone and on paper.

import { chromium as launcher } from 'playwright';
import { afterAll, expect, test } from 'vitest';
import { evaluate } from '../../src/index.js';
import { htmlPage } from '../../src/plot/html/page.js';
import { htmlReport } from '../../src/plot/index.js';
import { mistakeSection } from '../../src/render/diagnosis-sections.js';
import { chromium } from '../support/chromium.js';

/** In CSS pixels, less the report's margins. */
const A4_WIDTH = 688;

const browser = await launcher.launch(chromium);
const page = await browser.newPage();
afterAll(() => browser.close());

const truth = Array.from({ length: 1200 }, (_, row) => `talk.politics.region_${row % 12}`);
const predicted = truth.map((label, row) => (row % 5 ? label : truth[(row * 7 + 1) % 1200]));
const kept = { id: 'f'.repeat(64), text: 'A long review. '.repeat(40), region: 'north', device: 'tablet' };
const PAGES = {
  'twelve classes': htmlReport(evaluate({ truth, predicted, weights: truth.map(() => 100_000) })),
  'wrong rows': htmlPage(mistakeSection([{ place: { line: 2 }, truth: 1, predicted: 0, kept }]), { title: 'Run' }),
};

/** For each table: whether it is wider than its box, and whether the box has shadows to say so. */
const tables = () =>
  page.locator('.scroll').evaluateAll((boxes) =>
    boxes.map((box) => ({
      overflows: box.scrollWidth > box.clientWidth,
      hasCue: getComputedStyle(box).backgroundImage !== 'none',
    })),
  );

async function show(html: string, media: 'screen' | 'print', width: number): Promise<void> {
  await page.emulateMedia({ media });
  await page.setViewportSize({ width, height: 800 });
  await page.setContent(html);
}

test.each(Object.entries(PAGES))('printed, every column of %s fits A4', async (_, html) => {
  await show(html, 'print', A4_WIDTH);
  expect(new Set((await tables()).map(({ overflows }) => overflows))).toEqual(new Set([false]));
  expect(await page.locator('footer').isVisible()).toBe(false);
});

test.each(Object.entries(PAGES))('on a phone, only the tables of %s scroll sideways, and show it', async (_, html) => {
  await show(html, 'screen', 360);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  expect((await tables()).at(-1)).toEqual({ overflows: true, hasCue: true });
  expect(await page.locator('thead th:not(:visible)').count()).toBe(0);
});
