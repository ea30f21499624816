import { axisOf, encodeBytes } from '../dataset/axis.js';
import { flatColumn } from '../dataset/column.js';
import type { Dataset } from '../dataset/dataset.js';
import type { Roles } from '../dataset/roles.js';
import { AciertoError } from '../errors/error.js';
import { show, showList } from '../errors/show.js';
import { option, say } from '../errors/wording.js';
import type { Options } from '../options/types.js';
import { classCounts } from '../tally/class-counts.js';
import { OrderedTally } from '../tally/ordered-tally.js';
import type { Tally } from '../tally/tally.js';
import type { Report } from './types.js';

/** The same rows, weighed so that the positive class has this share of the same total weight. */
export function weighedForPrevalence(tally: Tally, prevalence: number): [Roles, Options] {
  const { classes, whole, options, task, engine } = new OrderedTally(tally);
  if (task.kind === 'multilabel' || classes.labels.length !== 2) {
    throw new AciertoError(
      'invalid-option',
      say`${option('prevalence')} is for two classes with one label a row, and these rows have ${showList(classes.labels)}.`,
      say`Give each row the weight that its class should have, as ${option('weights')}.`,
    );
  }
  if (options.frequencyWeights && options.intervals) {
    throw new AciertoError(
      'invalid-option',
      say`At another ${option('prevalence')} a weight is no longer a number of rows, so ${option('frequencyWeights')} cannot give intervals.`,
      'Repeat each row as often as its weight says.',
    );
  }
  const positive = classes.positive(options.positive);
  if (positive < 0) throw classes.positiveNeeded(option('prevalence'), false);
  const counts = classCounts(whole.cells, classes.keys.length, whole.cells.weight);
  const factors = counts.classes.slice(0, 2).map(({ tp, fn }, index) => {
    if (tp + fn > 0) return ((index === positive ? prevalence : 1 - prevalence) * counts.total) / (tp + fn);
    throw new AciertoError(
      'invalid-option',
      say`No row's truth is ${show(classes.labels[index])}, so the classes cannot be weighed to a ${option('prevalence')}.`,
      'Evaluate rows of both classes.',
    );
  });

  const { columns } = tally.heldRows() as Dataset;
  const classOfRow = encodeBytes(
    engine,
    axisOf(columns.truth, (label) => classes.find(label)),
  );
  const [given, values] = [columns.weights?.values, new Float64Array(classOfRow.length)];
  for (let row = 0; row < values.length; row++) values[row] = factors[classOfRow[row]] * (given ? given[row] : 1);
  const weights = { argument: 'weights', ...flatColumn(values) };
  return [
    { ...columns, weights },
    { ...options, prevalence: undefined, frequencyWeights: false },
  ];
}

export function statePrevalence(report: Report, prevalence: number): void {
  report.prevalence = prevalence;
  // It was given, and not estimated.
  delete report.intervals?.prevalence;
}
