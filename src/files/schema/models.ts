import { AciertoError } from '../../errors/error.js';
import { show } from '../../errors/show.js';
import { option, say } from '../../errors/wording.js';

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
      'A comparison needs two or more models.',
      say`Give ${option('scores')} or ${option('predicted')} once for each.`,
    );
  const twice = models.find(({ name }, index) => models.findIndex((other) => other.name === name) < index);
  if (twice)
    throw new AciertoError('invalid-option', `The model ${show(twice.name)} is given twice.`, 'Give each once.');
}
