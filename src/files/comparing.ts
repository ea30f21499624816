// Several models' columns, read whole and compared.

import type { GivenRoles } from '../dataset/samples/samples.js';
import { AciertoError } from '../errors/error.js';
import { show } from '../errors/show.js';
import { option, say } from '../errors/wording.js';
import { checkOptions } from '../options/check.js';
import { OPTION_RULES } from '../options/rules.js';
import { suggestion } from '../options/suggestion.js';
import { onThreads } from '../parallel/crew.js';
import { buildComparison, type Questions } from '../report/comparison.js';
import type { Comparison } from '../report/types.js';
import { tallyModels } from '../tally/models.js';
import { rolesOf } from './batches.js';
import type { WholeRead } from './driver/read.js';
import { onBatch } from './driver/refusals.js';
import { checkAgreement } from './join/agreement.js';
import { checkTally } from './reading.js';
import { argumentIn, isShared } from './schema/models.js';
import { watchSubjects } from './schema/subjects.js';
import { parseLabel } from './values/spelling.js';

export interface FileQuestions extends Questions {
  /** Of the models that have their own. */
  thresholds?: ReadonlyMap<string, number>;
  baseline?: string;
}

/** A long table's names are read as labels are, so its model 1.0 is called 1. */
function modelNamed(name: string, models: readonly string[], asker: string): string {
  const found = [name, String(parseLabel(name))].find((spelling) => models.includes(spelling));
  if (found !== undefined) return found;
  throw new AciertoError(
    'invalid-option',
    say`${option(asker)} names ${show(name)}, which is not one of the models.`,
    suggestion(name, models),
  );
}

function rolesOfModels({ plan, whole }: WholeRead, models: readonly string[]): Map<string, GivenRoles> {
  const columns = plan.fields.map((field, index) => ({
    field,
    column: { ...whole.fields[index], argument: field.argument },
  }));
  const common = columns.filter(({ field }) => !field.argument.startsWith('models.'));
  const shared = rolesOf(
    { ...plan, fields: common.map(({ field }) => field) },
    common.map(({ column }) => column),
  );
  return new Map(
    models.map((name) => {
      const own = columns.filter(
        ({ field: { role, argument } }) => !isShared(role) && argument === argumentIn(name, role),
      );
      return [name, { ...shared, ...Object.fromEntries(own.map(({ field, column }) => [field.role, column])) }];
    }),
  );
}

export function compareColumns(read: WholeRead, models: readonly string[], questions: FileQuestions): Comparison {
  const { plan, whole, name, provenance, threads } = read;
  const baseline = questions.baseline === undefined ? undefined : modelNamed(questions.baseline, models, 'baseline');
  const thresholds = new Map(
    Array.from(questions.thresholds ?? [], ([model, threshold]) => [
      modelNamed(model, models, 'threshold'),
      checkOptions({ threshold }, OPTION_RULES).threshold,
    ]),
  );
  checkAgreement(plan, whole, models);
  watchSubjects(plan)(whole);
  const comparison = onBatch(plan, whole, name, () => {
    const tallied = tallyModels(rolesOfModels(read, models), plan.options, thresholds);
    for (const { tally } of tallied) {
      tally.provenance = provenance;
      checkTally(tally, plan);
    }
    return onThreads(threads, plan.options.engine, () => buildComparison(tallied, questions));
  });
  comparison.notes.push(...plan.notes);
  return baseline === undefined ? comparison : { ...comparison, baseline };
}
