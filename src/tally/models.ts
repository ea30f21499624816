// Several models on the same rows.

import { Codebook } from '../dataset/codebook.js';
import { Dataset } from '../dataset/dataset.js';
import type { GivenRoles } from '../dataset/samples/samples.js';
import { KEPT, validateRows } from '../dataset/validate-rows.js';
import { extentOf } from '../engine/count.js';
import { AciertoError } from '../errors/error.js';
import { option, say } from '../errors/wording.js';
import type { Options } from '../options/types.js';
import { isGoal } from '../options/types.js';
import { Tally } from './tally.js';

export interface TalliedModel {
  name: string;
  /** The rows that count, which are the same for every model. */
  dataset: Dataset;
  tally: Tally;
}

/** Each model's roles include the columns that all share. `thresholds` are those of the models that have their own. */
export function tallyModels(
  models: ReadonlyMap<string, GivenRoles>,
  options: Options,
  thresholds: ReadonlyMap<string, Options['threshold']> = new Map(),
): TalliedModel[] {
  if (options.binned) {
    throw new AciertoError(
      'invalid-option',
      say`A comparison pairs the rows of its models, and ${option('binned')} keeps no rows.`,
      'Leave it out.',
    );
  }
  // The models are tested on a goal's cost or F-beta, so their reports need those.
  const { costs = options.costs, beta = options.beta } = isGoal(options.threshold) ? options.threshold : {};
  const datasets = Array.from(models, ([name, roles]) =>
    Dataset.of(
      roles,
      new Codebook({ ...options, costs, beta, threshold: thresholds.get(name) ?? options.threshold }),
      true,
    ),
  );
  // Each model finds entities of its own, so only their sequences pair up, which are their clusters.
  const status = options.spans ? undefined : sharedStatus(datasets);
  return Array.from(models.keys(), (name, index) => {
    const tally = new Tally(datasets[index].codebook);
    return { name, dataset: tally.add(datasets[index], status), tally };
  });
}

/** A row that is left out for one model is left out for all. Undefined if every row stays. */
export function sharedStatus(datasets: readonly Dataset[]): Uint8Array | undefined {
  const [{ rows, columns, codebook }] = datasets;
  const { engine, options } = codebook;
  const hasEmptyWeights = columns.weights && !(extentOf(engine, columns.weights.values).least > 0);
  if (rows === 0 || !(options.missing === 'skip' || options.ignore !== undefined || hasEmptyWeights)) return undefined;
  const [status, ...others] = datasets.map(validateRows);
  for (const other of others) for (let row = 0; row < rows; row++) status[row] ||= other[row];
  return status.some((own) => own !== KEPT) ? status : undefined;
}
