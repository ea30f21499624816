// The three ways to read files: into a tally, into whole columns, and a batch at a time.

import { guarded } from '../../errors/guard.js';
import type { Threads } from '../../parallel/pool.js';
import type { Provenance } from '../../tally/provenance.js';
import type { Tally } from '../../tally/tally.js';
import type { FileBatch } from '../batches.js';
import { withEveryClass } from '../every-class.js';
import { findColumns } from '../schema/names.js';
import type { Plan } from '../schema/plan.js';
import { type Reading, withFiles } from './file-set.js';
import { gather, type Sink } from './gather.js';
import { GATHERERS } from './gatherers.js';
import { otherField } from './other-columns.js';

/** What was read, and how. */
export interface Read {
  name: string;
  plan: Plan;
  provenance: Provenance;
  /** Those that the analysis may use too. */
  threads?: Threads;
}

function readInto<S extends Sink>(reading: Reading, sinkFor: (plan: Plan) => S): Promise<[Read, S['gatherer']]> {
  return withFiles(reading, async (files) => {
    const plan = files.makePlan();
    const visit = reading.amend?.(plan, (await files.tables.open(0)).table);
    const sink = sinkFor(plan);
    const add = (batch: FileBatch, file: string): void => {
      visit?.(batch);
      sink.gatherer.add(batch, file);
    };
    const badRows = await gather(files, plan, visit ? { gatherer: { add } } : sink);
    const provenance = { badRows, guessedScore: plan.guessedScore };
    return [{ name: files.name, plan, provenance, threads: files.threads }, sink.gatherer];
  });
}

/** For a sink that can start again, as it must where later rows bring more classes. */
const readAnew: typeof readInto = (reading, sinkFor) =>
  withEveryClass(reading, (again) => readInto(again, sinkFor), readBatches);

/**
 * A `sharedTally` keeps its rows where every thread can rank them with no copy. Shared memory does not hasten garbage
 * collection, so that is only for a process that ends with its report.
 */
export async function readTally(
  reading: Reading,
  kind: 'tally' | 'sharedTally' = 'tally',
): Promise<Read & { tally: Tally }> {
  const [read, { tally }] = await readAnew(reading, (plan) => ({ kind, gatherer: GATHERERS[kind](plan) }));
  tally.provenance = read.provenance;
  return { ...read, tally };
}

export type WholeRead = Read & { whole: FileBatch };

/** `keep` names other columns to read. Each is a field that has `asStored`, and holds numbers, times or text. */
export async function readWhole({ keep = [], ...reading }: Reading & { keep?: readonly string[] }): Promise<WholeRead> {
  const amend: Reading['amend'] = (plan, table) => {
    const visit = reading.amend?.(plan, table);
    plan.fields.push(...[...new Set(findColumns(table, keep))].map((column) => otherField(table, column, 'number')));
    return visit;
  };
  const [read, columns] = await readAnew({ ...reading, names: [...(reading.names ?? []), ...keep], amend }, (plan) => ({
    kind: 'columns',
    gatherer: GATHERERS.columns(plan),
  }));
  return { ...read, whole: guarded(() => columns.join()) };
}

/**
 * Lends each batch to `visit`, in order and on this thread, with its true places. The plan may be added to before the
 * first, as when more columns are wanted.
 */
export async function readBatches(
  reading: Reading,
  visitorFor: (plan: Plan) => (batch: FileBatch, file: string) => void,
): Promise<Read> {
  const [read] = await readInto({ ...reading, threads: undefined }, (plan) => ({
    gatherer: { add: visitorFor(plan) },
  }));
  return read;
}
