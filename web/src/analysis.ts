// One source under one choice of columns: its two workers, and the reports that they give.

import type { Label, Report } from 'acierto';
import { createEndpoint, proxy, type Remote, transfer, wrap } from 'comlink';
import { latest } from './latest.js';
import type { Layout, OnProgress, Settings, Source, Tuning } from './settings.js';
import type { CutsWorker } from './workers/cuts.js';
import type { RowsWorker } from './workers/rows.js';

/** A whole report reads every row again, so it waits for the slider to rest this long. */
const REST_MS = 250;

export interface View {
  report: Report;
  tuning?: Tuning;
  /** Whether the groups, notes and intervals have caught up with the threshold. */
  isSettled: boolean;
}

export class Analysis {
  readonly #workers: Worker[] = [];
  readonly #rows: Remote<RowsWorker>;
  #cuts?: Remote<CutsWorker>;
  #positive!: Label;
  /** The report without a tuning, for what no threshold changes; and the last whole report with one. */
  #first!: Report;
  #settled!: View;
  #tuning?: Tuning;
  #timer?: ReturnType<typeof setTimeout>;

  constructor(
    private readonly onView: (view: View) => void,
    private readonly onError: (error: unknown) => void,
  ) {
    this.#rows = this.#connect(new Worker(new URL('./workers/rows.ts', import.meta.url), { type: 'module' }));
  }

  /** Stops at once, even in mid-sort. Calls under way never resolve. */
  close(): void {
    clearTimeout(this.#timer);
    for (const worker of this.#workers) worker.terminate();
  }

  inspect(source: Source, reading: Settings['reading']): Promise<Layout> {
    return this.#rows.inspect(source, reading);
  }

  /** The first report; or the classes, if the positive one has yet to be chosen. */
  async load(source: Source, settings: Settings, onProgress: OnProgress): Promise<Report | Label[]> {
    const result = await this.#rows.load(source, settings, proxy(onProgress));
    if (Array.isArray(result)) return result;
    this.#first = result;
    this.#settled = { report: result, isSettled: true };
    return result;
  }

  /** Sorts the scores of a binary report, and shows the first threshold. */
  async startTuning(positive: Label, tuning: Tuning): Promise<void> {
    this.#cuts = this.#connect<CutsWorker>(
      new Worker(new URL('./workers/cuts.ts', import.meta.url), { type: 'module' }),
    );
    this.#positive = positive;
    const port = await this.#cuts[createEndpoint]();
    await this.#rows.share(transfer(port, [port]), positive, this.#first.labels);
    this.#tuning = tuning;
    await this.#cut();
    this.#settle().catch(this.onError);
  }

  tune(change: Partial<Tuning>): void {
    if (!this.#tuning) return;
    this.#tuning = { ...this.#tuning, ...change };
    this.#cut().catch(this.onError);
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#settle().catch(this.onError), REST_MS);
  }

  /** The whole report for the controls as they stand. */
  async settled(): Promise<View> {
    await this.#settle();
    return this.#settled;
  }

  readonly #cut = latest(async () => {
    const [tuning, first] = [this.#tuning as Tuning, this.#first];
    const cut = await (this.#cuts as Remote<CutsWorker>).cut(tuning);
    if (this.#settled.tuning === tuning) return;
    const { groups, gaps, notes } = this.#settled.report;
    const report: Report = {
      ...first,
      ...cut,
      samples: first.samples,
      skipped: first.skipped,
      classes: cut.classes.map((row, index) => ({ ...first.classes[index], ...row })),
      metrics: { ...first.metrics, ...cut.metrics },
      intervals: undefined,
      groups,
      gaps,
      notes,
    };
    this.onView({ report, tuning, isSettled: false });
  });

  readonly #settle = latest(async () => {
    const tuning = this.#tuning;
    if (!tuning || tuning === this.#settled.tuning) return;
    this.#settled = { report: await this.#rows.report(this.#positive, tuning), tuning, isSettled: true };
    if (tuning === this.#tuning) this.onView(this.#settled);
  });

  #connect<Api>(worker: Worker): Remote<Api> {
    this.#workers.push(worker);
    worker.onerror = ({ message }) =>
      this.onError(message || 'A worker could not start. Reload the page to try again.');
    return wrap<Api>(worker);
  }
}
