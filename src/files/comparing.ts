// Several models' columns, read whole and compared.

import type { Roles } from '../dataset/roles.js';
import { buildComparison } from '../report/comparison.js';
import type { Comparison } from '../report/types.js';
import { tallyModels } from '../tally/models.js';
import type { FileBatch } from './batches.js';
import { rolesOf } from './batches.js';
import { checkTally, onBatch } from './reading.js';
import type { Model } from './schema/models.js';
import { modelArgument } from './schema/models.js';
import type { Plan } from './schema/plan.js';

export function compareColumns(plan: Plan, models: readonly Model[], whole: FileBatch, name: string): Comparison {
  const shared = rolesOf(plan, whole.fields);
  const roles = models.map((model): [string, Roles] => {
    const argument = modelArgument(model);
    const column = whole.fields[plan.fields.findIndex((field) => field.argument === argument)];
    return [model.name, { ...shared, [model.role]: { ...column, argument } }];
  });
  return onBatch(plan, whole, name, () => {
    const tallied = tallyModels(new Map(roles), plan.options);
    for (const { tally } of tallied) checkTally(tally, plan);
    return buildComparison(tallied);
  });
}
