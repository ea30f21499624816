// Made-up card payments, scored by two fraud models. The same number of rows always gives the same data.

import type { Categorical } from 'acierto';
import type { OnProgress } from './types.js';

/** `separation` is the distance between the classes' evidence, in standard deviations. */
const CHANNELS = [
  { name: 'card present', fraudRate: 0.06, separation: 2.5 },
  { name: 'mobile app', fraudRate: 0.12, separation: 2.1 },
  { name: 'online', fraudRate: 0.2, separation: 1.9 },
  { name: 'phone order', fraudRate: 0.14, separation: 1.2 },
];
/** Above 1, so that the reliability chart has something to show. */
const OVERCONFIDENCE = 1.25;
const PROGRESS_ROWS = 250_000;

/** Marsaglia's xorshift32, on (0, 1). */
function uniform(seed: number): () => number {
  const state = Int32Array.of(seed);
  return () => {
    state[0] ^= state[0] << 13;
    state[0] ^= state[0] >>> 17;
    state[0] ^= state[0] << 5;
    return (state[0] >>> 0) / 2 ** 32;
  };
}

export interface Sample {
  fraud: Uint8Array;
  score: Float32Array;
  old_score: Float32Array;
  channel: Categorical;
  amount: Uint16Array;
}

export function generateSample(rows: number, onProgress?: OnProgress): Sample {
  const random = uniform(0x2545f491);
  const [fraud, codes] = [new Uint8Array(rows), new Uint8Array(rows)];
  const [score, oldScore] = [new Float32Array(rows), new Float32Array(rows)];
  const priors = CHANNELS.map(({ fraudRate }) => Math.log(fraudRate / (1 - fraudRate)));
  for (let row = 0; row < rows; row++) {
    if (row % PROGRESS_ROWS === 0) onProgress?.(`Generating: ${row.toLocaleString('en')} rows`, row / rows);
    codes[row] = random() * CHANNELS.length;
    const { fraudRate, separation } = CHANNELS[codes[row]];
    fraud[row] = +(random() < fraudRate);
    // Box and Muller's normal deviate, then the log odds that Bayes' rule gives for it.
    const noise = Math.sqrt(-2 * Math.log(random())) * Math.cos(2 * Math.PI * random());
    const logOdds = priors[codes[row]] + separation * (noise + separation * (fraud[row] - 0.5));
    score[row] = 1 / (1 + Math.exp(-OVERCONFIDENCE * logOdds));
    oldScore[row] = 1 / (1 + Math.exp(-0.6 * logOdds - 4 * (random() - 0.5)));
  }
  const amount = new Uint16Array(rows).map(() => 1 + 2000 * random() * random() * random());
  const channel = { codes, categories: CHANNELS.map(({ name }) => name) };
  return { fraud, score, old_score: oldScore, channel, amount };
}
