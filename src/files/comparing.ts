// Several models' columns, read whole and compared.

import { AciertoError, show } from '../errors.js';
import { compare } from '../report/compare.js';
import type { Comparison } from '../report/types.js';
import { type FileBatch, toColumns, toInput } from './batches.js';
import type { Field, Plan } from './plan.js';
import { checkColumns, onBatch } from './reading.js';

/** A model is named after its columns, as the caller wrote them. */
export interface Model {
  role: 'predicted' | 'scores';
  name: string;
}

export const modelArgument = ({ role, name }: Model): string => `models.${name}.${role}`;

export function checkModels(models: readonly Model[]): void {
  if (models.length < 2)
    throw new AciertoError(
      'invalid-option',
      'A comparison needs two or more models. Give `scores` or `predicted` once for each.',
    );
  const twice = models.find(({ name }, index) => models.findIndex((other) => other.name === name) < index);
  if (twice) throw new AciertoError('invalid-option', `The model ${show(twice.name)} is given twice. Give each once.`);
}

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
