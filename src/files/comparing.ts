// Several models' columns, read whole and compared.

import { compare } from '../report/compare.js';
import type { Comparison } from '../report/types.js';
import { type FileBatch, toColumns, toInput } from './batches.js';
import { type Model, modelArgument } from './models.js';
import type { Field, Plan } from './plan.js';
import { checkColumns, onBatch } from './reading.js';

export function compareColumns(plan: Plan, models: readonly Model[], whole: FileBatch, name: string): Comparison {
  const shared = toColumns(plan, whole.fields);
  const outputs = models.map((model) => {
    const field = plan.fields.findIndex(({ argument }) => argument === modelArgument(model));
    const output = { [model.role]: toInput(whole.fields[field]) };
    // Alone, the model's field goes by its role.
    const fields = plan.fields.map(
      (other, index): Field => (index === field ? { ...other, argument: model.role } : other),
    );
    onBatch({ ...plan, fields }, whole, name, () => checkColumns({ ...shared, ...output }, plan));
    return [model.name, output];
  });
  return onBatch(plan, whole, name, () => compare({ ...shared, models: Object.fromEntries(outputs) }, plan.options));
}
