import { AciertoError } from '../../errors/error.js';
import { option, say } from '../../errors/wording.js';
import { FILE_RULES } from '../../files/options.js';
import { noFindings } from '../../files/schema/findings.js';
import type { Plan } from '../../files/schema/plan.js';
import { nodeThreads } from '../../node/pool.js';
import { mergeStates } from '../../node/states.js';
import { checkOptions } from '../../options/check.js';
import { conclude } from '../conclude.js';
import { type Flags, intervalsOf } from '../flags/options.js';

export async function run(paths: string[], flags: Flags): Promise<number> {
  const { engine, similarLabels } = flags;
  const intervals = intervalsOf(flags);
  checkOptions({ engine, similarLabels, intervals }, FILE_RULES);
  if (similarLabels === 'merge')
    throw new AciertoError(
      'invalid-option',
      'Spellings merge as rows are read.',
      say`Save the states with ${option('similarLabels', 'merge')}.`,
    );
  const tally = await mergeStates(paths, { engine, ...(intervals && { intervals }) });
  const plan: Plan = {
    fields: [],
    options: tally.codebook.options,
    reading: { similarLabels },
    isMatched: true,
    findings: noFindings(),
    notes: [],
  };
  const name = paths.length > 1 ? `${paths[0]} and ${paths.length - 1} more` : paths[0];
  return conclude({ tally, plan, name, threads: nodeThreads() }, flags);
}
