import { AciertoError, showCount } from '../errors.js';
import {
  type ColumnInput,
  flatten,
  holdsTextLists,
  isNested,
  type MatrixInput,
  readValues,
  showShape,
  type Values,
  valueAt,
} from './inputs.js';
import { type Numbers, readNumberColumn, readNumbers } from './numbers.js';
import { isMultilabel, isRecord, type Options, suggestion } from './options.js';

/** The rows to evaluate: truth, and labels or scores from a model. */
export interface Columns {
  truth: ColumnInput | MatrixInput;
  predicted?: ColumnInput | MatrixInput;
  /** One score a row for the positive class, or a matrix with a column for each class. */
  scores?: ColumnInput | MatrixInput;
  /** The probability that the model gave to its own predicted label. */
  confidence?: ColumnInput;
  weights?: ColumnInput;
  /** Several names are crossed. */
  groups?: Record<string, ColumnInput>;
}

/** `Columns` in one form and of one length. Their values are not yet checked. */
export interface Batch {
  rows: number;
  truth: Values;
  predicted?: Values;
  scores?: Numbers;
  confidence?: Numbers;
  weights?: Numbers;

  groups: Values[];
  groupNames: string[];
}

const COLUMN_NAMES = ['truth', 'predicted', 'scores', 'confidence', 'weights', 'groups'];

const refuse = (message: string): never => {
  throw new AciertoError('invalid-column', message);
};

export function readBatch(columns: Columns, options: Options): Batch {
  if (!isRecord(columns)) refuse('Columns go in an object, as in { truth, predicted }.');
  for (const name in columns) {
    if (!COLUMN_NAMES.includes(name)) refuse(`There is no column "${name}". ${suggestion(name, COLUMN_NAMES)}`);
  }
  const { predicted, scores, confidence, weights, groups } = columns;
  if (predicted === undefined && scores === undefined)
    refuse('There is nothing to evaluate. Pass `predicted` or `scores` beside the truth.');
  if (confidence !== undefined && (predicted === undefined || scores !== undefined || isMultilabel(options))) {
    refuse('`confidence` goes with one `predicted` label a row, and without `scores`.');
  }
  if (groups !== undefined && !isRecord(groups)) refuse('groups names its columns, as in { groups: { region } }.');

  const truth = readValues(columns.truth, 'truth');
  const groupNames = groups ? Object.keys(groups) : [];
  const batch: Batch = {
    rows: truth.rows,
    truth,
    predicted: predicted === undefined ? undefined : readValues(predicted, 'predicted'),
    scores: scores === undefined ? undefined : readNumbers(scores, 'scores'),
    confidence: confidence === undefined ? undefined : readNumberColumn(confidence, 'confidence'),
    weights: weights === undefined ? undefined : readNumberColumn(weights, 'weights'),
    groups: groupNames.map((name) => oneColumn(readValues(groups?.[name], `groups.${name}`))),
    groupNames,
  };
  for (const column of [batch.predicted, batch.scores, batch.confidence, batch.weights])
    if (column) checkLength(truth, column);
  for (const column of batch.groups) checkLength(truth, column);
  if (!isMultilabel(options)) {
    if (batch.predicted) batch.predicted = oneColumn(batch.predicted);
    if (hasWidth(truth)) batch.truth = fromOneHot(batch, options);
  }
  return batch;
}

function checkLength(truth: Values, other: Values | Numbers): void {
  if (other.rows === truth.rows) return;
  const shapes =
    (other.width ?? 1) > 1
      ? ` (shapes ${showShape(truth.rows, truth.width)} and ${showShape(other.rows, other.width)})`
      : '';
  throw new AciertoError(
    'length-mismatch',
    `truth has ${showCount(truth.rows)} rows but ${other.argument} has ${showCount(other.rows)}${shapes}. Each row needs one of each, in the same order.`,
  );
}

const hasWidth = (values: Values): boolean => values.width !== undefined || isNested(values);

const MATRIX_ADVICE =
  'For rows with several labels, set `multilabel`; for a score for each class, pass it as `scores`.';

function oneColumn(values: Values): Values {
  if (!hasWidth(values)) return values;
  if (values.width === 1) return { ...values, width: undefined };
  return refuse(`${values.argument} has a list in each row, where one label is expected. ${MATRIX_ADVICE}`);
}

/** One-hot rows as the labels of their columns. */
function fromOneHot({ truth: given, scores, weights }: Batch, { labels }: Options): Values {
  if (given.width === undefined && holdsTextLists(given)) return oneColumn(given);
  const truth = flatten(given);
  const { rows, width = 1 } = truth;
  if (width === 1) return oneColumn(truth);
  const expected = labels?.length ?? (scores && scores.width > 1 ? scores.width : width);
  if (width !== expected) {
    refuse(
      `truth has shape ${showShape(rows, width)}, but ${labels ? '`labels`' : 'scores'} calls for ${showShape(rows, expected)}.`,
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
    if (Number.isNaN(others) || weights?.data[row] === 0) codes[row] = -1;
    else if (ones !== 1 || others > 0) {
      throw new AciertoError('invalid-label', `is not one-hot: a single 1 among 0s. ${MATRIX_ADVICE}`, {
        argument: 'truth',
        row,
      });
    }
  }
  return {
    argument: 'truth',
    rows,
    data: codes,
    categories: labels ?? Array.from({ length: width }, (_, column) => column),
  };
}
