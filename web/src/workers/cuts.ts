// Holds the sorted scores. It is a worker of its own so that the slider never waits behind a whole report.

import {
  type Columns,
  evaluate,
  type Goal,
  type Label,
  type Options,
  type Ranking,
  type Report,
  ranking,
} from 'acierto';
import { expose } from 'comlink';
import type { Tuning } from '../settings.js';

let ranked: Ranking;
let classes: Label[];
/** A search reads every score, and a goal is asked for again whenever beta or a cost changes. */
const found = new Map<string, number>();

function thresholdFor(goal: Goal): number {
  const key = JSON.stringify(goal);
  if (!found.has(key)) found.set(key, ranked.bestThreshold(goal).threshold);
  return found.get(key) as number;
}

const api = {
  /** `labels` are the report's two. */
  rank({ truth, scores = [], weights }: Columns, options: Options, labels: Label[]): void {
    ranked = ranking(truth, scores, { ...options, weights });
    classes = labels;
  },

  /** The label metrics at a threshold: a report on the matrix's four cells, as four weighted rows. */
  cut({ threshold: wanted, beta, costs }: Tuning): Report & { threshold: number } {
    const threshold = typeof wanted === 'number' ? wanted : thresholdFor(wanted);
    const { tp, fp, fn, tn } = ranked.at(threshold).outcomes();
    const { positive } = ranked;
    const categories = classes[0] === positive ? classes.toReversed() : classes;
    const cells = {
      truth: { codes: Uint8Array.of(0, 0, 1, 1), categories },
      predicted: { codes: Uint8Array.of(0, 1, 0, 1), categories },
      weights: [tn, fp, fn, tp],
    };
    return { ...evaluate(cells, { labels: classes, positive, beta, costs }), threshold };
  },
};

export type CutsWorker = typeof api;
expose(api);
