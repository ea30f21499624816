import { availableParallelism } from 'node:os';
import { BatchReader } from '../files/batches.js';
import { ticker } from '../files/io/progress.js';
import { totalProgress, totalSize } from '../files/io/source.js';
import { FILE_RULES, type FileOptions, toRequest } from '../files/options.js';
import { loadWhole } from '../files/reading.js';
import type { Model } from '../files/schema/models.js';
import type { Plan } from '../files/schema/plan.js';
import type { Table } from '../files/table.js';
import { wholeNumber } from '../options/check.js';
import type { Comparison } from '../report/types.js';
import type { Tally } from '../tally/tally.js';
import { withDataSet } from './data-set.js';
import { tallyDataSet } from './threads.js';

export interface FilesOptions extends FileOptions {
  /** The most threads to use, this one included. All cores by default. */
  threads?: number;
}

const RULES = { ...FILE_RULES, threads: wholeNumber(1, 1024) };

/** What was read, and how. */
export interface Read {
  name: string;
  plan: Plan;
}

export function tallyFiles(paths: readonly string[], options: FilesOptions): Promise<Read & { tally: Tally }> {
  const request = toRequest(options, RULES);
  return withDataSet(paths, request, undefined, async (dataSet) => {
    const threads = (): number => options.threads ?? availableParallelism();
    const tally = await tallyDataSet(
      dataSet,
      threads,
      ticker(request.watch, totalSize(dataSet.sizes)),
      request.watch.signal,
    );
    return { name: dataSet.name, plan: dataSet.plan, tally };
  });
}

/** Paired tests need the rows themselves, so the columns are read whole. */
export function compareFiles(
  paths: readonly string[],
  models: readonly Model[],
  options: FilesOptions,
): Promise<Read & { comparison: Comparison }> {
  const request = toRequest(options, RULES);
  return withDataSet(paths, request, models, async (dataSet) => {
    const { name, files, sizes, plan } = dataSet;
    const tick = ticker(request.watch, totalSize(dataSet.sizes));
    let bytes = (): number => 0;
    async function* tables(): AsyncGenerator<Table> {
      for (let index = 0, before = 0; index < sizes.length; before += sizes[index++] ?? 0) {
        const file = await files.open(index);
        bytes = () => before + totalProgress(file.sources);
        yield file.table;
      }
    }
    const whole = await loadWhole(new BatchReader(plan), tables(), (rows) => tick(rows, bytes()));
    const { compareColumns } = await import('../files/comparing.js');
    return { name, plan, comparison: compareColumns(plan, models, whole, name) };
  });
}
