// The classes that some rows show.

import { withDictionary } from '../../dataset/axis.js';
import type { Column } from '../../dataset/column.js';
import { selectEngine } from '../../engine/engine.js';
import { AciertoError } from '../../errors/error.js';
import { keyOf, type Label } from '../../label.js';
import type { Options } from '../../options/types.js';
import { ignoredLabels, isMultilabel } from '../../options/types.js';
import type { Plan } from './plan.js';

/** A refusal that knowing all of a file's classes may lift. */
export class LateClassError extends AciertoError {}

const labelsIn = (column: Column, { engine }: Options): Label[] =>
  withDictionary(selectEngine(engine), column).dictionary as Label[];

/** None where the truth is one-hot rows or indicators. */
function trueLabels(truth: Column, options: Options): Label[] {
  if (truth.width || (truth.lists && !isMultilabel(options))) return [];
  const met = labelsIn(truth, options);
  return options.multilabel && !options.labelLists && met.every((label) => typeof label !== 'string') ? [] : met;
}

/** Those of the truth; and where each row names its scores, also those named or predicted. */
export function classesMet({ fields, options }: Plan, columns: readonly (Column | undefined)[]): Label[] {
  const areNamed = fields.some(({ role }) => role === 'scoreLabels');
  const met = fields.flatMap(({ role }, index) => {
    const column = columns[index];
    if (column && role === 'truth') return trueLabels(column, options);
    return column && areNamed && (role === 'scoreLabels' || role === 'predicted') ? labelsIn(column, options) : [];
  });
  const unwanted = [undefined, ...ignoredLabels(options).map(keyOf)];
  const classes = met.filter((label) => !unwanted.includes(keyOf(label)));
  return [...new Map(classes.map((label) => [keyOf(label), label])).values()].map((label) =>
    typeof label === 'bigint' ? (keyOf(label) as Label) : label,
  );
}
