import { Codebook } from '../dataset/codebook.js';
import { Dataset } from '../dataset/dataset.js';
import { readColumns } from '../dataset/inputs/read.js';
import type { ColumnInput, Columns } from '../dataset/inputs/types.js';
import { AciertoError } from '../errors/error.js';
import type { Rules } from '../options/check.js';
import { anything, checkOptions } from '../options/check.js';
import { OPTION_RULES } from '../options/rules.js';
import type { Options } from '../options/types.js';

/** Calls that take bare columns take the weights as an option. */
export interface WeightedOptions extends Options {
  weights?: ColumnInput;
}

export type Input = Columns['truth'];

let rules: Rules | undefined;

/** `settle` makes the dataset's options from the caller's, once those have been checked. */
export function datasetOfBareColumns(
  truth: Input,
  role: 'predicted' | 'scores',
  column: Input,
  given: WeightedOptions,
  settle = (options: Options): Options => options,
): Dataset {
  rules ??= { ...OPTION_RULES, weights: anything };
  const { weights, ...options } = checkOptions(given, rules);
  if (column === undefined) throw new AciertoError('invalid-column', `${role} is missing.`, 'Pass it after the truth.');
  const columns = role === 'scores' ? { truth, scores: column, weights } : { truth, predicted: column, weights };
  return Dataset.of(readColumns(columns), new Codebook(settle(options)));
}
