// One source under one set of choices, held by two workers.

import type { Condition, Report } from 'acierto';
import { createEndpoint, type Remote, transfer, wrap } from 'comlink';
import { pricesOf } from './question.js';
import type { Prepared, Question } from './types.js';
import type { CutsWorker } from './workers/cuts.js';
import type { RowsWorker } from './workers/rows.js';

export class Session {
  readonly rows: Remote<RowsWorker>;
  readonly #workers: Worker[] = [];
  #cuts?: Promise<Remote<CutsWorker>>;
  #ranked?: { filters: Condition[]; done: Promise<void> };

  constructor(private readonly onError: (error: Error) => void) {
    this.rows = this.#connect(new Worker(new URL('./workers/rows.ts', import.meta.url), { type: 'module' }));
  }

  /** Stops at once, even in mid-sort. Calls under way never resolve. */
  close(): void {
    for (const worker of this.#workers) worker.terminate();
  }

  /** Sorts the scores of the filtered rows, unless that is done. */
  async rank(filters: Condition[]): Promise<Remote<CutsWorker>> {
    this.#cuts ??= this.#startCuts();
    const cuts = await this.#cuts;
    if (this.#ranked?.filters !== filters)
      this.#ranked = { filters, done: this.rows.mask(filters).then((mask) => cuts.rank(mask)) };
    await this.#ranked.done;
    return cuts;
  }

  /** `report` with its counts moved to another threshold and other prices. */
  async preview(report: Report, threshold: number, question: Question, prepared: Prepared): Promise<Report> {
    const cuts = await this.rank(question.filters);
    const { classes, metrics } = report;
    const cut = await cuts.cut({ classes, metrics }, threshold, pricesOf(question, prepared));
    return { ...report, ...cut, intervals: undefined, undefinedMetrics: undefined };
  }

  async #startCuts(): Promise<Remote<CutsWorker>> {
    const cuts = this.#connect<CutsWorker>(
      new Worker(new URL('./workers/cuts.ts', import.meta.url), { type: 'module' }),
    );
    const port = await cuts[createEndpoint]();
    await this.rows.share(transfer(port, [port]));
    return cuts;
  }

  #connect<Api>(worker: Worker): Remote<Api> {
    this.#workers.push(worker);
    worker.onerror = ({ message }) =>
      this.onError(new Error(message || 'A worker could not start. Reload the page to try again.'));
    return wrap<Api>(worker);
  }
}
