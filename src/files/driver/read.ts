// Reading files into a tally, or into whole columns.

import { guarded } from '../../errors/guard.js';
import type { Threads } from '../../parallel/pool.js';
import type { Provenance } from '../../tally/provenance.js';
import type { Tally } from '../../tally/tally.js';
import type { FileBatch } from '../batches.js';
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

/**
 * A `sharedTally` keeps its rows where every thread can rank them with no copy. Shared memory does not hasten garbage
 * collection, so that is only for a process that ends with its report.
 */
export async function readTally(
  reading: Reading,
  kind: 'tally' | 'sharedTally' = 'tally',
): Promise<Read & { tally: Tally }> {
  const [read, { tally }] = await readInto(reading, (plan) => ({ kind, gatherer: GATHERERS[kind](plan) }));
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
  const [read, columns] = await readInto({ ...reading, names: [...(reading.names ?? []), ...keep], amend }, (plan) => ({
    kind: 'columns',
    gatherer: GATHERERS.columns(plan),
  }));
  return { ...read, whole: guarded(() => columns.join()) };
}
