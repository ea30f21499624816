import type { CommandSpec } from '../command.js';
import { DIAGNOSIS_FLAGS, mistakeFlags } from '../flags/diagnosis.js';
import { modelFlags } from './compare.js';

export const ERRORS: CommandSpec = {
  name: 'errors',
  summary: 'List the rows that a model gets wrong, the surest mistakes first.',
  operands: '[files...]',
  flags: [mistakeFlags, ...DIAGNOSIS_FLAGS, modelFlags],
  basics: '--top --keep --true-class --predicted-class --truth --predicted --scores --where --json'.split(' '),
  help: `
With two models, it lists the rows that the first gets right and the second wrong.
Several files are parts of one data set. For a model in each, name them as in the last example.

Examples:
  acierto errors run.csv --top 50 --keep id,text
  acierto errors run.csv --true-class cat --predicted-class dog --where region=eu
  acierto errors run.csv --truth y --predicted old --predicted new
  acierto errors --truth old.csv:y --scores old.csv:p --scores new.csv:p --id id`,
  readsFiles: true,
  load: () => import('../actions/errors.js'),
};
