// Columns by the role that they play, brought into the shapes that the role needs.

import type { Engine } from '../engine/engine.js';
import { AciertoError } from '../errors/error.js';
import { printable, showCount } from '../errors/show.js';
import type { Wording } from '../errors/wording.js';
import { option, say } from '../errors/wording.js';
import type { Options } from '../options/types.js';
import { isMultilabel } from '../options/types.js';
import { withoutValidity } from './axis.js';
import type { Column, NamedColumn } from './column.js';
import { flatColumn, isNested, showShape, valueAt } from './column.js';
import { asLists, asMatrix, holdsTextLists, tooDeep } from './nesting.js';
import type { NumberColumn } from './numbers.js';
import { asNumbers, asOneNumber } from './numbers.js';
import { checkNotSequences } from './samples/sequences.js';

/** As they were read. */
export interface Roles {
  truth: NamedColumn;
  predicted?: NamedColumn;
  scores?: NamedColumn;
  confidence?: NamedColumn;
  weights?: NamedColumn;
  clusters?: NamedColumn;
  folds?: NamedColumn;
  /** From ranked lists: 1 where the truth is among the first k. */
  inTopK?: NamedColumn;
  groups?: ReadonlyMap<string, NamedColumn>;
}

/** Of one length and of the right shapes, with no `validity`. Their values are not yet checked. */
export interface ShapedRoles {
  /** A label a row. For multilabel: lists of labels, or a matrix of indicators. */
  truth: NamedColumn;
  predicted?: NamedColumn;
  scores?: NumberColumn;
  confidence?: NumberColumn;
  weights?: NumberColumn;
  clusters?: NamedColumn;
  folds?: NamedColumn;
  inTopK?: NamedColumn;
  groups: ReadonlyMap<string, NamedColumn>;
}

const refusal = (reason: Wording, advice?: Wording): AciertoError => new AciertoError('invalid-column', reason, advice);

export function shapeRoles(engine: Engine, roles: Roles, options: Options): ShapedRoles {
  const { truth, predicted, clusters, folds, groups = new Map<string, NamedColumn>() } = roles;
  if (!predicted && !roles.scores)
    throw refusal(
      'There is nothing to evaluate.',
      say`Pass ${option('predicted')} or ${option('scores')} beside the truth.`,
    );
  if (roles.confidence && (!predicted || roles.scores || isMultilabel(options)))
    throw refusal(
      say`${option('confidence')} goes with one ${option('predicted')} label a row, and without ${option('scores')}.`,
    );
  for (const column of [truth, predicted]) if (column?.itemShape) throw tooDeep(column);
  if (isMultilabel(options) && (options.labelLists || holdsTextLists(truth))) checkNotSequences(truth, predicted);
  const scores = roles.scores && asNumbers(roles.scores);
  const confidence = roles.confidence && asOneNumber(roles.confidence);
  const weights = roles.weights && asOneNumber(roles.weights, 'invalid-weight');
  for (const column of [predicted, scores, confidence, weights, clusters, folds, ...groups.values()])
    if (column) checkLength(truth, column);

  const labels = (column: NamedColumn): NamedColumn =>
    withoutValidity(engine, isMultilabel(options) ? asLabelSets(column, options) : asOneLabel(column));
  const oneValue = (column: NamedColumn): NamedColumn => withoutValidity(engine, asOneLabel(column));
  const mayBeOneHot = !isMultilabel(options) && isNested(truth) && !holdsTextLists(truth);
  return {
    // Lists on both sides are no one-hot rows, so the predictions are looked at first.
    predicted: predicted && labels(predicted),
    truth: labels(mayBeOneHot ? fromOneHot(asMatrix(truth), scores, weights, options) : truth),
    scores,
    confidence,
    weights,
    clusters: clusters && oneValue(clusters),
    folds: folds && oneValue(folds),
    inTopK: roles.inTopK,
    groups: new Map(Array.from(groups, ([name, column]) => [name, oneValue(column)])),
  };
}

export function checkLength(truth: Column, other: NamedColumn): void {
  if (other.rows === truth.rows) return;
  const shapes =
    (other.width ?? 1) > 1
      ? ` (shapes ${showShape(truth.rows, truth.width)} and ${showShape(other.rows, other.width)})`
      : '';
  throw new AciertoError(
    'length-mismatch',
    `truth has ${showCount(truth.rows)} rows but ${printable(other.argument)} has ${showCount(other.rows)}${shapes}.`,
    'Each row needs one of each, in the same order.',
  );
}

const matrixAdvice = (): Wording =>
  say`If each element is a sample, as tokens and pixels are, set ${option('elementwise')}, or for entity tags ${option('spans', 'bio')}. For rows with a set of labels, set ${option('multilabel')}. Pass a ranking as ${option('ranked')}, and a score for each class as ${option('scores')}.`;

export function asOneLabel(column: NamedColumn): NamedColumn {
  if (!isNested(column)) return column;
  if (column.width === 1) return { ...column, width: undefined };
  throw refusal(`${printable(column.argument)} has a list in each row, where one label is expected.`, matrixAdvice());
}

/** Lists of numbers are indicators unless `labelLists` says otherwise. */
function asLabelSets(column: NamedColumn, options: Options): NamedColumn {
  if (holdsTextLists(column) || (column.lists && options.labelLists)) return { ...column, ...asLists(column) };
  if (isNested(column)) return asMatrix(column);
  throw refusal(
    say`${printable(column.argument)} has one value a row, but ${option('multilabel')} needs a list of labels or of 0/1 indicators in each.`,
  );
}

/** One-hot rows as the labels of their columns. */
function fromOneHot(
  truth: NamedColumn,
  scores: NumberColumn | undefined,
  weights: NumberColumn | undefined,
  { labels }: Options,
): NamedColumn {
  const { argument, rows, width = 1 } = truth;
  if (width === 1) return truth;
  const expected = labels?.length ?? (scores && scores.width > 1 ? scores.width : width);
  if (width !== expected) {
    throw refusal(
      say`truth has shape ${showShape(rows, width)}, but ${labels ? option('labels') : 'scores'} calls for ${showShape(rows, expected)}.`,
    );
  }
  const codes = new Int32Array(rows);
  for (let row = 0; row < rows; row++) {
    let [ones, others] = [0, 0];
    for (let column = 0; column < width; column++) {
      const value = Number(valueAt(truth, row * width + column) ?? Number.NaN);
      if (value === 1) codes[row] = column;
      if (value === 1) ones++;
      else others += Math.abs(value);
    }
    if (Number.isNaN(others) || weights?.values[row] === 0) codes[row] = -1;
    else if (ones !== 1 || others > 0)
      throw new AciertoError('invalid-label', 'is not one-hot: a single 1 among 0s.', matrixAdvice(), {
        place: { argument, row },
      });
  }
  return { argument, ...flatColumn(codes, labels ?? Array.from({ length: width }, (_, column) => column)) };
}
