// Sharing a data set's jobs between this thread and workers, and joining their tallies in the order of the files.

import type { Worker } from 'node:worker_threads';
import { AciertoError } from '../errors/error.js';
import { printable } from '../errors/show.js';
import { option, say } from '../errors/wording.js';
import { BatchReader } from '../files/batches.js';
import type { Tick } from '../files/io/progress.js';
import { totalProgress } from '../files/io/source.js';
import type { OpenHints } from '../files/open.js';
import { naming, TallyBuilder } from '../files/reading.js';
import { needsMatching } from '../files/schema/matching.js';
import type { Plan } from '../files/schema/plan.js';
import type { Covered } from '../files/table.js';
import type { Tally } from '../tally/tally.js';
import type { DataSet } from './data-set.js';
import { doApart, type Job, listJobs, type Outcome } from './jobs.js';
import { takeWorker } from './spare-worker.js';

export interface Assignment {
  paths: readonly string[];
  hints: OpenHints;
  plan: Plan;
  jobs: readonly Job[];
  /** The next job that no thread has taken. */
  counter: Int32Array;
}

class Workers {
  readonly outcomes = new Map<number, Outcome>();
  private readonly workers: Worker[] = [];
  private failure: Error | undefined;
  private wake = (): void => {};

  start(count: number, assignment: Assignment): void {
    const fail = (error: Error): void => {
      this.failure ??= new AciertoError(
        'worker-failed',
        `A worker thread failed (${printable(error.message)}), so there is no result.`,
        say`Try ${option('threads', 1)}.`,
      );
      this.wake();
    };
    while (this.workers.length < count) {
      const worker = takeWorker();
      worker.postMessage(assignment);
      worker.on('message', (outcome: Outcome) => {
        this.outcomes.set(outcome.index, outcome);
        this.wake();
      });
      worker.on('error', fail).on('messageerror', fail);
      worker.on('exit', (status) => status && fail(new Error(`exit status ${status}`)));
      this.workers.push(worker);
    }
  }

  /** Takes in the messages that have come. With `wait`, waits for one, or for the signal. */
  async listen(wait: boolean, signal: AbortSignal | undefined): Promise<void> {
    if (this.workers.length === 0) return;
    await new Promise<void>((resolve) => {
      this.wake = resolve;
      if (!wait || this.failure || signal?.aborted) setImmediate(resolve);
      else signal?.addEventListener('abort', this.wake);
    });
    signal?.removeEventListener('abort', this.wake);
    signal?.throwIfAborted();
    if (this.failure) throw this.failure;
  }

  /** `isEarly` means that workers may be busy. */
  async stop(isEarly: boolean): Promise<void> {
    // Node aborts if a background compilation for a stopped worker posts this task. Without it, allocation drives marking.
    if (isEarly) (await import('node:v8')).setFlagsFromString('--no-incremental-marking-task');
    for (const worker of this.workers) worker.terminate();
  }
}

/** Adds jobs to one tally, in order, keeping track of where the next one truly starts. */
class Joiner {
  next = 0;
  readonly builder: TallyBuilder;
  private bytes = 0;
  /** Where the span before ended, if it was of the same file. */
  private resume: { start: number; firstLine: number } | undefined;

  constructor(
    private readonly dataSet: DataSet,
    private readonly jobs: readonly Job[],
    private readonly tick: Tick,
  ) {
    this.builder = new TallyBuilder(new BatchReader(dataSet.plan));
  }

  /** Does the next job here. Its start and its line numbers are then certain, so a refusal is real. */
  async readNext(): Promise<void> {
    const { file, span } = this.jobs[this.next];
    const open = await this.dataSet.files.open(file);
    const tick = (rows: number): void => this.tick(rows, this.bytes + (span ? 0 : totalProgress(open.sources)));
    this.advance(await this.builder.add(open.table, span && { ...span, ...this.resume }, tick), 0);
  }

  async accept({ state, covered, rows }: Outcome): Promise<void> {
    if (!state || (this.resume && this.resume.start !== covered?.start)) return this.readNext();
    naming(this.dataSet.files.paths[this.jobs[this.next].file], () => this.builder.tally.absorb(state));
    this.advance(covered, rows);
  }

  private advance(covered: Covered | undefined, rows: number): void {
    const { file, span, bytes } = this.jobs[this.next++];
    const firstLine = (this.resume?.firstLine ?? span?.firstLine ?? 1) + (covered?.lines ?? 0);
    this.resume = covered && this.jobs[this.next]?.file === file ? { start: covered.end, firstLine } : undefined;
    this.bytes += bytes;
    this.tick(rows, Math.round(this.bytes));
  }
}

/** `threads` counts this one. */
export async function tallyDataSet(
  dataSet: DataSet,
  threads: () => number,
  tick: Tick,
  signal: AbortSignal | undefined,
): Promise<Tally> {
  const { files, plan } = dataSet;
  const { jobs, isWorthThreads } = await listJobs(dataSet);
  const joiner = new Joiner(dataSet, jobs, tick);
  const workerCount = isWorthThreads ? Math.min(threads(), jobs.length) - 1 : 0;
  // Workers need a plan whose columns have been matched to classes.
  while (joiner.next < jobs.length && (workerCount === 0 || needsMatching(plan))) await joiner.readNext();
  if (joiner.next === jobs.length) return joiner.builder.tally;

  const counter = new Int32Array(new SharedArrayBuffer(4)).fill(joiner.next);
  const workers = new Workers();
  try {
    workers.start(workerCount, { paths: files.paths, hints: files.hints, plan, jobs, counter });
    while (joiner.next < jobs.length) {
      const outcome = workers.outcomes.get(joiner.next);
      if (outcome) {
        workers.outcomes.delete(outcome.index);
        await joiner.accept(outcome);
        continue;
      }
      const index = Math.min(Atomics.add(counter, 0, 1), jobs.length);
      if (index === joiner.next) await joiner.readNext();
      else if (index < jobs.length)
        workers.outcomes.set(index, await doApart(files, joiner.builder.reader, jobs, index));
      await workers.listen(index === jobs.length, signal);
    }
  } finally {
    await workers.stop(joiner.next < jobs.length);
  }
  return joiner.builder.tally;
}
