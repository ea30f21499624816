import { AciertoError } from '../../errors/error.js';
import { show } from '../../errors/show.js';
import { option, say } from '../../errors/wording.js';
import type { Field, Role } from './plan.js';

/** A model is named after its columns, as the caller wrote them. */
export interface Model {
  role: 'predicted' | 'scores';
  name: string;
}

/** How errors name one model's column, or its copy of a column that all share. */
export const argumentIn = (model: string, argument: string): string => `models.${model}.${argument}`;

export const modelArgument = ({ role, name }: Model): string => argumentIn(name, role);

/** Whether a role says something of the row itself, and so is the same for every model. */
export const isShared = (role: Role): boolean =>
  ['truth', 'weights', 'clusters', 'folds', 'group', 'key'].includes(role);

/** Each model's fields as those of one plan. The first to have a shared column gives it, and the others hold copies. */
export function fieldsOfModels<F extends Field>(models: Iterable<[name: string, fields: readonly F[]]>): F[] {
  const given = new Map<string, string>();
  return [...models].flatMap(([name, fields]) =>
    fields.map((field) => {
      const { role, argument } = field;
      const first = given.get(argument.toLowerCase());
      if (!isShared(role) || first) return { ...field, argument: argumentIn(name, first ?? argument) };
      given.set(argument.toLowerCase(), argument);
      return field;
    }),
  );
}

export function checkModels(models: readonly Model[]): void {
  if (models.length < 2)
    throw new AciertoError(
      'invalid-option',
      'A comparison needs two or more models.',
      say`Give ${option('scores')} or ${option('predicted')} once for each; or a file for each; or for a table with a row for each model and item, ${option('model')} and ${option('id')}.`,
    );
  const twice = models.find(({ name }, index) => models.findIndex((other) => other.name === name) < index);
  if (twice)
    throw new AciertoError('invalid-option', `The model ${show(twice.name)} is given twice.`, 'Give each once.');
}
