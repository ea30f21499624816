import type { Model } from '../../files/schema/models.js';
import type { CommandSpec, FlagGroup } from '../command.js';
import { READING_FLAGS, REPORTING_FLAGS } from '../flags/groups.js';

/** Models keep the order in which they were given, whichever flag gave them. */
export const modelFlags: FlagGroup = (parser) => {
  const models: Model[] = [];
  parser.setOptionValue('models', models);
  for (const role of ['predicted', 'scores'] as const)
    parser.on(`option:${role}`, (name: string) => models.push({ role, name }));
};

export const COMPARE: CommandSpec = {
  name: 'compare',
  summary: 'Compare models on the same rows, with paired tests.',
  operands: '[files...]',
  flags: [...READING_FLAGS, ...REPORTING_FLAGS, modelFlags],
  help: `
Give --scores or --predicted once for each model. Models are named after their columns, and a
--require gate applies to each.

Examples:
  acierto compare run.csv --truth y --scores old --scores new
  acierto compare run.csv --truth y --scores 'a_*' --scores 'b_*'
  acierto compare --truth y.npy --predicted old.npy --predicted new.npy`,
  readsFiles: true,
  load: () => import('../actions/compare.js'),
};
