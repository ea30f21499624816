// Dropping, comparing and saving in Firefox. Playwright drives only its own build of it, so this goes through Puppeteer.

import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import puppeteer from 'puppeteer-core';
import { expect, onTestFinished, test } from 'vitest';
import { serveBuild } from './serve.js';

const PATIENCE = { timeout: 60_000 };

test('a dropped file is compared and saved', { timeout: 240_000 }, async () => {
  const downloads = mkdtempSync(join(tmpdir(), 'acierto-firefox-'));
  onTestFinished(() => rmSync(downloads, { recursive: true }));
  const site = await serveBuild('web');
  onTestFinished(() => site.close());
  const browser = await puppeteer.launch({
    ...PATIENCE,
    browser: 'firefox',
    executablePath: process.env.FIREFOX ?? '/usr/bin/firefox-esr',
    extraPrefsFirefox: {
      'browser.download.folderList': 2,
      'browser.download.dir': downloads,
      'browser.download.alwaysOpenPanel': false,
    },
  });
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  const click = async (selector: string): Promise<void> => {
    const element = await page.waitForSelector(selector, PATIENCE);
    await element?.evaluate((found) => (found as HTMLElement).click());
  };
  const saved = (name: string) => expect.poll(() => readFileSync(join(downloads, name), 'utf8'), PATIENCE);

  await page.goto(site.url, PATIENCE);
  await page.evaluate(
    (text) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([text], 'fraud.csv'));
      document.body.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true, cancelable: true }));
    },
    readFileSync('examples/fraud.csv', 'utf8'),
  );
  for (const column of ['old', 'new']) await click(`#scores label::-p-text(${column})`);
  await page.waitForSelector('#verdict-section ::-p-text(new wins)', PATIENCE);

  await click('button::-p-text(Export JSON)');
  await saved('fraud-report.json').toContain('"winner":"new"');
  await click('button::-p-text(Rows that new fixes)');
  await click('button::-p-text(Save all as CSV)');
  await saved('fraud-rows.csv').toMatch(/^row,truth,predicted,score,region\r\n\d+,/);
});
