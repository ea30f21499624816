import { readColumns, readRoles } from '../dataset/inputs/read.js';
import type { ModelOutput, RoleColumns } from '../dataset/inputs/types.js';
import type { GivenRoles } from '../dataset/samples/samples.js';
import { AciertoError } from '../errors/error.js';
import { guarded } from '../errors/guard.js';
import { printable, show } from '../errors/show.js';
import { option, say } from '../errors/wording.js';
import type { MetricName } from '../metrics/catalogue.js';
import { checkOptions, isRecord } from '../options/check.js';
import { METRIC_RULE, OPTION_RULES } from '../options/rules.js';
import { suggestion } from '../options/suggestion.js';
import type { Options } from '../options/types.js';
import { buildComparison } from '../report/comparison.js';
import { tallyModels } from '../tally/models.js';
import { checkEvaluationOptions } from './evaluator.js';
import type { AsWritten, Comparison, SureMetrics } from './typed-report.js';

/** What one model says of each row. */
export type ModelColumns = Pick<RoleColumns, 'predicted' | 'scores' | 'confidence' | 'ranked' | 'scoreLabels'> &
  ModelOutput & {
    /** The model's own, in place of the option. */
    threshold?: Options['threshold'];
  };

export interface CompareOptions extends Options {
  /** The metric that decides the verdict: any that has a direction and a test. */
  metric?: MetricName;
}

/** Two or more models on the same rows. `groups` go into each model's report; the tests are over all rows. */
export interface ComparedColumns extends Pick<RoleColumns, 'truth' | 'weights' | 'clusters' | 'folds' | 'groups'> {
  models: Record<string, ModelColumns>;
}

const SHARED_COLUMNS = ['truth', 'weights', 'clusters', 'folds', 'groups', 'models'];
const MODEL_COLUMNS = ['predicted', 'scores', 'confidence', 'ranked', 'scoreLabels', 'threshold'];
const EXAMPLE = '{ truth, models: { old: { predicted }, new: { scores } } }';

/** Each model's report, and for every pair of models the differences in their metrics, with intervals and p-values. */
export function compare<Given extends ComparedColumns, Chosen extends CompareOptions = object>(
  columns: AsWritten<Given, ComparedColumns>,
  options?: AsWritten<Chosen, CompareOptions>,
): Comparison<SureMetrics<Given['models'][keyof Given['models']], Chosen>>;
export function compare(columns: ComparedColumns, given: CompareOptions = {}): Comparison {
  return guarded(() => {
    const { metric, ...options } = checkEvaluationOptions(given, { metric: METRIC_RULE });
    const roles = readModels(columns);
    const thresholds = new Map(
      Object.entries(columns.models).map(([name, { threshold }]) => [
        name,
        checkOptions({ threshold }, OPTION_RULES).threshold,
      ]),
    );
    return buildComparison(tallyModels(roles, options, thresholds), { metric });
  });
}

function readModels(columns: ComparedColumns): Map<string, GivenRoles> {
  checkNames(columns, SHARED_COLUMNS, 'compare');
  const { models, ...rest } = columns;
  const names = isRecord(models) ? Object.keys(models) : [];
  if (names.length < 2)
    throw new AciertoError('invalid-column', `compare needs two or more models, each under its name: ${EXAMPLE}.`);
  const shared = readColumns(rest);
  return new Map(names.map((name) => [name, { ...shared, ...readModel(name, models[name]) }]));
}

function readModel(name: string, model: ModelColumns): Partial<GivenRoles> {
  const owner = `models.${printable(name)}`;
  checkNames(model, MODEL_COLUMNS, owner);
  const { threshold: _threshold, ...columns } = model;
  if ((model.predicted ?? model.scores ?? model.ranked) !== undefined) return readRoles(columns, `models.${name}.`);
  throw new AciertoError(
    'invalid-column',
    `${owner} has nothing to evaluate.`,
    say`Give it ${option('predicted')} or ${option('scores')}.`,
  );
}

function checkNames(columns: unknown, known: readonly string[], owner: string): void {
  if (!isRecord(columns))
    throw new AciertoError('invalid-column', `${owner} takes columns in an object, as in ${EXAMPLE}.`);
  const unknown = Object.keys(columns).find((name) => !known.includes(name));
  if (unknown !== undefined)
    throw new AciertoError('invalid-column', `${owner} takes no column ${show(unknown)}.`, suggestion(unknown, known));
}
