// The packed tarball, installed into the small application in consumer/.

import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { gzipSync } from 'node:zlib';
import { buildSync } from 'esbuild';
import { type Browser, chromium } from 'playwright';
import { createServer } from 'vite';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { chromium as launchOptions } from '../support/chromium.js';
import { type Site, serve, serveBuild } from './serve.js';

const ANSWERS = { engine: 'wasm', f1: 0.8, rocAuc: 0.75, chart: true, csv: 0.75, jsonl: 0.5 };
const app = realpathSync(mkdtempSync(join(tmpdir(), 'acierto-app-')));
const run = (command: string, args: string[], cwd = app): string =>
  execFileSync(command, args, { cwd, encoding: 'utf8', stdio: 'pipe' });
let browser: Browser;
let tarball: string;

beforeAll(async () => {
  cpSync('test/pages/consumer', app, { recursive: true });
  writeFileSync(join(app, 'package.json'), '{ "private": true, "type": "module" }');
  tarball = join(
    app,
    run('npm', ['pack', '--ignore-scripts', '--silent', '--pack-destination', app], '.')
      .trim()
      .split('\n')
      .at(-1) as string,
  );
  run('npm', ['install', '--prefer-offline', '--no-audit', '--no-fund', tarball]);
  browser = await chromium.launch(launchOptions);
});

afterAll(async () => {
  await browser?.close();
  rmSync(app, { recursive: true });
});

async function answersAt(site: Site, path = ''): Promise<unknown> {
  const page = await browser.newPage();
  try {
    const failure = new Promise<never>((_, reject) => page.on('pageerror', reject));
    const output = page.goto(site.url + path).then(() => page.locator('output').innerText());
    return JSON.parse(await Promise.race([output, failure]));
  } finally {
    await page.close();
    await site.close();
  }
}

test('a Vite production build needs no configuration, in the page or in a worker', async () => {
  expect(await answersAt(await serveBuild(app))).toEqual({ page: ANSWERS, worker: ANSWERS });
});

async function serveDevelopment(): Promise<Site> {
  const server = await createServer({ root: app, logLevel: 'error', server: { host: '127.0.0.1', port: 0 } });
  await server.listen();
  return { url: server.resolvedUrls?.local[0] as string, close: () => server.close() };
}

test('nor does the Vite dev server', async () => {
  expect(await answersAt(await serveDevelopment())).toEqual({ page: ANSWERS, worker: ANSWERS });
});

test.each([
  ['a Vite build', () => serveBuild(app), '?pool'],
  ['the Vite dev server', serveDevelopment, '?pool'],
  ['no bundler', () => serve(app), 'plain.html?pool'],
])('a pool of workers shares the reading of a file, with %s', async (_, start, path) => {
  expect(await answersAt(await start(), path)).toEqual({
    isSame: true,
    didWork: true,
    loaded: 70_000,
    faultLine: 70_002,
    crossOriginIsolated: false,
  });
});

test('a module script and a worker run with no bundler', async () => {
  expect(await answersAt(await serve(app), 'plain.html')).toEqual({ page: ANSWERS, worker: ANSWERS });
});

test('under a strict CSP the JS engine takes over, and CSV names the directive that it needs', async () => {
  const site = await serve(app, { 'Content-Security-Policy': "default-src 'none'; script-src 'self'" });
  const answers = { ...ANSWERS, engine: 'js', csv: expect.stringContaining("'wasm-unsafe-eval'") };
  expect(await answersAt(site, 'plain.html')).toEqual({ page: answers, worker: answers });
});

test('that directive is enough', async () => {
  const site = await serve(app, {
    'Content-Security-Policy': "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'",
  });
  expect(await answersAt(site, 'plain.html')).toEqual({ page: ANSWERS, worker: ANSWERS });
});

test.runIf(process.features.require_module)('require() loads every entry', () => {
  expect(JSON.parse(run(process.execPath, ['required.cjs']))).toEqual(ANSWERS);
});

function compile(module: string, resolution: string, ...rest: string[]): void {
  const flags = ['--strict', '--target', 'es2022', '--module', module, '--moduleResolution', resolution, ...rest];
  const tsc = spawnSync(process.execPath, [resolve('node_modules/typescript/bin/tsc'), ...flags], {
    cwd: app,
    encoding: 'utf8',
  });
  expect([tsc.stdout, tsc.status]).toEqual(['', 0]);
}

test.each([
  ['nodenext', 'nodenext'],
  ['esnext', 'bundler'],
])('the types resolve, and catch mistakes, with module %s', (module, resolution) => {
  compile(module, resolution, '--noEmit', 'typed.mts');
});

// These are installed here, and not with the project, as they take half a gigabyte.
test("ONNX Runtime's and Transformers.js's tensors compile and run", { timeout: 300_000 }, () => {
  const packages = ['onnxruntime-common@1.31.1', '@huggingface/transformers@4.3.2'];
  run('npm', ['install', '--ignore-scripts', '--prefer-offline', '--no-audit', '--no-fund', ...packages]);
  compile('nodenext', 'nodenext', '--skipLibCheck', 'tensors.mts');
  expect(JSON.parse(run(process.execPath, ['tensors.mjs']))).toEqual([0.75, 0.75, 0.75, 0.75, 0.75]);
});

test('publint finds nothing', () => {
  expect(run('npx', ['publint', 'run', tarball, '--strict'], '.')).toContain('All good');
});

test('a bundle of f1 alone is at most 40 KB gzipped, engine included', () => {
  const stdin = { contents: "export { f1 } from 'acierto';", resolveDir: app };
  const [bundle] = buildSync({ stdin, bundle: true, minify: true, format: 'esm', write: false }).outputFiles;
  expect(bundle.text, 'the hexadecimal of a WebAssembly header').toContain('0061736d');
  expect(gzipSync(bundle.contents, { level: 9 }).length).toBeLessThanOrEqual(40_000);
});
