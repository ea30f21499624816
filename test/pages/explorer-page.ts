// The built explorer in Chromium, and the things that a visitor does there.

import { readFileSync } from 'node:fs';
import { type Browser, chromium, type Page } from 'playwright';
import { afterAll, afterEach, beforeAll, beforeEach, expect } from 'vitest';
import { chromium as launchOptions } from '../support/chromium.js';
import { type Site, serveBuild } from './serve.js';

let site: Site;
let browser: Browser;
export let page: Page;
let faults: string[];

beforeAll(async () => {
  site = await serveBuild('web');
  browser = await chromium.launch(launchOptions);
});

afterAll(async () => {
  await browser?.close();
  await site?.close();
});

/** Every test also checks that the page throws nothing and uploads nothing. */
beforeEach(async () => {
  page = await browser.newPage();
  page.setDefaultTimeout(20_000);
  faults = [];
  page.on('pageerror', (error) => faults.push(error.message));
  page.context().on('request', (request) => {
    const isOwnFile = request.method() === 'GET' && request.url().startsWith(site.url) && !request.url().includes('?');
    if (!isOwnFile) faults.push(`Requested ${request.url()}`);
  });
  await page.goto(site.url);
});

afterEach(async () => {
  await page.close();
  expect(faults).toEqual([]);
});

export const state = (name: string) => page.locator(`body[data-state="${name}"]`).waitFor();
export const settled = () => page.locator('body[data-state="ready"] #results[aria-busy="false"]').waitFor();
export const drawnAt = (threshold: unknown) => page.locator(`#results[data-threshold="${threshold}"]`).waitFor();
export const press = (name: string) => page.getByRole('button', { name, exact: true }).click();
export const text = async (selector: string) => (await page.locator(selector).first().textContent()) ?? '';
export const tile = (metric: string) => text(`[data-metric="${metric}"] dd`);
export const choose = (name: string, label: string) => page.locator(`select[name="${name}"]`).selectOption({ label });

export async function openAll(files: Record<string, string | Uint8Array>, expected = 'ready'): Promise<void> {
  const mimeType = 'application/octet-stream';
  const given = Object.entries(files).map(([name, content]) => ({ name, mimeType, buffer: Buffer.from(content) }));
  await page.locator('#file').setInputFiles(given);
  await page.locator('#source-name', { hasText: given[0].name }).waitFor();
  await state(expected);
}

export const open = (name: string, content: string | Uint8Array, expected?: string) =>
  openAll({ [name]: content }, expected);

export async function tick(picker: string, ...columns: string[]): Promise<void> {
  if (!(await page.locator(`#${picker}[open]`).count())) await page.locator(`#${picker} summary`).click();
  for (const column of columns) await page.locator(`#${picker}`).getByLabel(column, { exact: true }).click();
  await page.keyboard.press('Escape');
}

export async function exported(button: string): Promise<string> {
  const [download] = await Promise.all([page.waitForEvent('download'), press(button)]);
  return readFileSync(await download.path(), 'utf8');
}

export const exportedJson = async () => JSON.parse(await exported('Export JSON'));
