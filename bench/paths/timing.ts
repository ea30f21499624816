// Times one of the cases, in Node or in a page.

import { median } from '../clock.js';
import { type Call, PATHS } from './cases.js';

async function msOf(call: () => unknown): Promise<number> {
  const start = performance.now();
  const result = call();
  if (result instanceof Promise) await result;
  return performance.now() - start;
}

/** Each call's median over about a third of a second, after a first round. They take turns, so a busy moment slows all alike. */
async function mediansMs(calls: (() => unknown)[]): Promise<number[]> {
  const times = calls.map((): number[] => []);
  for (const start = performance.now(); performance.now() - start < 300 * calls.length || times[0].length < 2; )
    for (const [index, call] of calls.entries()) times[index].push(await msOf(call));
  return times.map((own) => median(own.slice(1)));
}

async function checkEnginesAgree(name: string, call: Call): Promise<void> {
  const [wasm, js] = [await call({}), await call({ engine: 'js' })];
  if (!(Math.abs(wasm - js) < 1e-9)) throw new Error(`${name}: WASM answers ${wasm}, and the JS engine ${js}.`);
}

/** Median milliseconds, and with `withJs` the JS engine's time over the WASM engine's. */
export async function timePath(name: string, rows: number, withJs: boolean): Promise<{ wasm: number; lead?: number }> {
  const call = PATHS[name][0](rows);
  const [wasm] = await mediansMs([() => call({})]);
  if (!withJs) return { wasm };
  await checkEnginesAgree(name, call);
  const [ours, js] = await mediansMs([() => call({}), () => call({ engine: 'js' })]);
  return { wasm, lead: js / ours };
}

/** In a fresh process, this includes compiling the kernels. */
export function timeFirstCall(name: string, rows: number): Promise<number> {
  const call = PATHS[name][0](rows);
  return msOf(() => call({}));
}
