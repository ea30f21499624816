import { type Batch, type Columns, readBatch } from '../columns/batch.js';
import type { ColumnInput } from '../columns/inputs.js';
import { anything, checkOptions, OPTION_RULES, type Options, type Rules } from '../columns/options.js';
import { AciertoError } from '../errors.js';

/** Calls that take bare columns take the weights as an option. */
export interface WeightedOptions extends Options {
  weights?: ColumnInput;
}

export type Input = Columns['truth'];

let rules: Rules | undefined;

export function readBareColumns(
  truth: Input,
  role: 'predicted' | 'scores',
  column: Input,
  options: WeightedOptions,
): Batch {
  rules ??= { ...OPTION_RULES, weights: anything };
  const { weights } = checkOptions(options, rules);
  if (column === undefined) throw new AciertoError('invalid-column', `${role} is missing. Pass it after the truth.`);
  return readBatch(
    role === 'scores' ? { truth, scores: column, weights } : { truth, predicted: column, weights },
    options,
  );
}
