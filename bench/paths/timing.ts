// Times one of the cases, in Node or in a page.

import { median } from '../clock.js';
import { type Call, PATHS } from './cases.js';

async function msOf(call: () => unknown): Promise<number> {
  const start = performance.now();
  const result = call();
  if (result instanceof Promise) await result;
  return performance.now() - start;
}

/** The median over about a third of a second, after a first call. */
async function medianMs(call: () => unknown): Promise<number> {
  const times: number[] = [];
  for (let spent = 0; spent < 300 || times.length < 2; spent += times[times.length - 1]) times.push(await msOf(call));
  return median(times.slice(1));
}

async function checkEnginesAgree(name: string, call: Call): Promise<void> {
  const [wasm, js] = [await call({}), await call({ engine: 'js' })];
  if (!(Math.abs(wasm - js) < 1e-9)) throw new Error(`${name}: WASM answers ${wasm}, and the JS engine ${js}.`);
}

/** Median milliseconds on each engine. */
export async function timePath(name: string, rows: number, withJs: boolean): Promise<{ wasm: number; js?: number }> {
  const call = PATHS[name][0](rows);
  const wasm = await medianMs(() => call({}));
  if (!withJs) return { wasm };
  await checkEnginesAgree(name, call);
  return { wasm, js: await medianMs(() => call({ engine: 'js' })) };
}

/** In a fresh process, this includes compiling the kernels. */
export function timeFirstCall(name: string, rows: number): Promise<number> {
  const call = PATHS[name][0](rows);
  return msOf(() => call({}));
}
