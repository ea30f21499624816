// Times the public functions on both engines, from ordinary typed arrays: copying into WebAssembly is counted.

import { evaluate, f1, logLoss, rocAuc } from 'acierto';
import { expose } from 'comlink';
import { generateSample } from '../sample.js';

type Engine = 'wasm' | 'js';

/** Median milliseconds a call. */
export interface Lap extends Record<Engine, number> {
  task: string;
}

const ROUNDS = 5;
/** Browsers round their clocks to as much as 1 ms, so a quick call is repeated for this long. */
const LEAST_MS = 40;

function tasksOn(rows: number): Record<string, (engine: Engine) => number> {
  const { fraud, score, old_score: oldScore } = generateSample(rows);
  const flagged = fraud.map((_, row) => +(score[row] >= 0.5));
  const digits = fraud.map((_, row) => Math.floor(oldScore[row] * 1e5) % 10);
  const guesses = digits.map((digit, row) => (fraud[row] ? row % 10 : digit));
  return {
    'F1, two classes': (engine) => f1(fraud, flagged, { engine }),
    'Macro F1, ten classes': (engine) => f1(digits, guesses, { engine, average: 'macro' }),
    'Exact ROC AUC': (engine) => rocAuc(fraud, score, { engine }),
    'Log loss': (engine) => logLoss(fraud, score, { engine }),
    'Whole report': (engine) =>
      evaluate({ truth: fraud, scores: score }, { engine }).metrics.averagePrecision as number,
  };
}

function time(call: () => number): number {
  const start = performance.now();
  let calls = 0;
  for (; performance.now() - start < LEAST_MS; calls++) call();
  return (performance.now() - start) / calls;
}

const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1];

const api = {
  async race(rows: number, onLap: (lap: Lap) => Promise<void>): Promise<void> {
    for (const [task, run] of Object.entries(tasksOn(rows))) {
      // These first calls also warm both engines up.
      const [wasm, js] = [run('wasm'), run('js')];
      if (!(Math.abs(wasm - js) <= 1e-9)) throw new Error(`${task}: the engines disagree, ${wasm} against ${js}.`);
      // Taking turns spreads any other load on the machine over both.
      const rounds = Array.from({ length: ROUNDS }, () => [time(() => run('wasm')), time(() => run('js'))]);
      await onLap({ task, wasm: median(rounds.map(([ms]) => ms)), js: median(rounds.map(([, ms]) => ms)) });
    }
  },
};

export type RaceWorker = typeof api;
expose(api);
