// What models put out, as one sample a row: the elements of tensors, the entities of tag sequences, ranked lists, and
// scores that each row names for itself. All else then treats them as it does any rows.

import type { Place } from '../../errors/error.js';
import { AciertoError } from '../../errors/error.js';
import { option, say } from '../../errors/wording.js';
import type { Options } from '../../options/types.js';
import { isMultilabel } from '../../options/types.js';
import type { Codebook } from '../codebook.js';
import type { NamedColumn } from '../column.js';
import { isNested } from '../column.js';
import type { Roles } from '../roles.js';
import { fromElements } from './elements.js';
import { fromRanked, fromScoreLabels } from './ranked.js';
import { fromTags } from './tags.js';

/** As they were read, before they are made samples. */
export interface GivenRoles extends Roles {
  ranked?: NamedColumn;
  scoreLabels?: NamedColumn;
}

export interface Samples {
  roles: Roles;
  /** The input's row, and the element within it, that a sample came from. Absent where a row is a sample. */
  placeOf?(sample: number): Pick<Place, 'row' | 'column'>;
}

/** With `rowsAreClusters`, the samples of one row are a cluster, unless the caller has given others. */
export function toSamples(given: GivenRoles, codebook: Codebook, rowsAreClusters: boolean): Samples {
  const { options, engine } = codebook;
  checkOptionsFit(given, options);
  const { ranked, scoreLabels, ...roles } = given;
  if (ranked) return { roles: fromRanked(engine, roles, ranked, options) };
  if (scoreLabels) return { roles: fromScoreLabels(roles, scoreLabels, codebook) };
  if (options.spans) return fromTags(engine, roles, options, rowsAreClusters);
  return options.elementwise && isNested(roles.truth) ? fromElements(roles, options, rowsAreClusters) : { roles };
}

function checkOptionsFit(roles: GivenRoles, options: Options): void {
  const given: Record<string, unknown> = { ...options, ...roles, multilabel: isMultilabel(options) };
  // Leaving out `spans` would give the far higher figures of single tokens.
  if (options.spans && roles.scores)
    throw new AciertoError(
      'invalid-option',
      say`${option('spans')} counts predicted tags, and takes no ${option('scores')}.`,
      say`Pass each token's best tag, the argmax of its scores, as ${option('predicted')} instead.`,
    );
  const clashes = {
    elementwise: ['multilabel', 'ranked', 'scoreLabels'],
    spans: ['multilabel', 'confidence', 'ranked', 'abstain', 'ordinal', 'prevalence'],
    abstain: ['multilabel', 'scores', 'confidence', 'ordinal'],
    ranked: ['multilabel', 'predicted', 'scores'],
    scoreLabels: ['multilabel'],
  };
  for (const [name, others] of Object.entries(clashes)) {
    const other = given[name] ? others.find((one) => given[one]) : undefined;
    if (other)
      throw new AciertoError(
        'invalid-option',
        say`${option(name)} does not go with ${option(other)}.`,
        'Leave out one of the two.',
      );
  }
}
