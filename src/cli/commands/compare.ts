import type { Model } from '../../files/schema/models.js';
import type { CommandSpec, FlagGroup } from '../command.js';
import { groupGateFlags, READING_FLAGS, REPORTING_FLAGS } from '../flags/groups.js';
import { once } from '../flags/values.js';

/** Models keep the order in which they were given, whichever flag gave them. */
export const modelFlags: FlagGroup = (parser) => {
  const models: Model[] = [];
  parser.setOptionValue('models', models);
  for (const role of ['predicted', 'scores'] as const)
    parser.on(`option:${role}`, (name: string) => models.push({ role, name }));
};

const comparingFlags: FlagGroup = (parser) =>
  parser
    .optionsGroup('Comparing:')
    .option('--model <column>', "each row's model, in a table with a row for each model and --id", once(String))
    .option('--metric <name>', 'what decides (default: the goal or cost, else rocAuc, else f1)', once(String))
    .option('--baseline <model>', 'show changes from this model, and gate the others', once(String));

export const COMPARE: CommandSpec = {
  name: 'compare',
  summary: 'Compare models on the same rows, with paired tests.',
  operands: '[files...]',
  flags: [...READING_FLAGS, ...REPORTING_FLAGS, groupGateFlags, modelFlags, comparingFlags],
  basics:
    '--truth --predicted --scores --model --id --cluster --folds --metric --costs --tune --baseline --require'.split(
      ' ',
    ),
  help: `
Each model may have a column, a file, or rows of a long table:
  acierto compare run.csv --truth y --scores old --scores new
  acierto compare last.csv this.csv --id id
  acierto compare long.csv --model model --id id
  acierto compare --truth y.npy --predicted old.npy --predicted new.npy

With a threshold for each, and a gate against a regression:
  acierto compare old.csv new.csv --threshold old=0.06,new=0.1
  acierto compare old.csv new.csv --baseline old --require 'change.rocAuc.low>=-0.01'`,
  readsFiles: true,
  load: () => import('../actions/compare.js'),
};
