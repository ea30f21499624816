// Several models' columns, read whole and compared.

import type { Roles } from '../dataset/roles.js';
import { onThreads } from '../parallel/crew.js';
import { buildComparison } from '../report/comparison.js';
import type { Comparison } from '../report/types.js';
import { tallyModels } from '../tally/models.js';
import { rolesOf } from './batches.js';
import type { WholeRead } from './driver/read.js';
import { onBatch } from './driver/refusals.js';
import { checkTally } from './reading.js';
import type { Model } from './schema/models.js';
import { modelArgument } from './schema/models.js';

export function compareColumns(read: WholeRead, models: readonly Model[]): Comparison {
  const { plan, whole, name, provenance, threads } = read;
  const shared = rolesOf(plan, whole.fields);
  const roles = models.map((model): [string, Roles] => {
    const argument = modelArgument(model);
    const column = whole.fields[plan.fields.findIndex((field) => field.argument === argument)];
    return [model.name, { ...shared, [model.role]: { ...column, argument } }];
  });
  return onBatch(plan, whole, name, () => {
    const tallied = tallyModels(new Map(roles), plan.options);
    for (const { tally } of tallied) {
      tally.provenance = provenance;
      checkTally(tally, plan);
    }
    return onThreads(threads, plan.options.engine, () => buildComparison(tallied));
  });
}
