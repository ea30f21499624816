// Cross-validated rows: each metric in each fold, and a tuned threshold judged on rows that had no say in it.

import { axisOf, axisOfIds, encodeBytes, encodeIds, withDictionary } from '../dataset/axis.js';
import type { Column, NamedColumn } from '../dataset/column.js';
import { flatColumn } from '../dataset/column.js';
import { Dataset } from '../dataset/dataset.js';
import { encodeRows } from '../dataset/encode-rows.js';
import { ValueDictionary } from '../dataset/encode-values.js';
import type { GroupValue } from '../dataset/groups.js';
import { compareGroups } from '../dataset/groups.js';
import { Selection } from '../dataset/selection.js';
import type { FloatArray } from '../engine/arrays.js';
import { AciertoError } from '../errors/error.js';
import { showCount, showList } from '../errors/show.js';
import { option, say } from '../errors/wording.js';
import { meanOf, varianceOf } from '../inference/bootstrap.js';
import { isMissing, keyOf } from '../label.js';
import type { Goal } from '../options/types.js';
import { OrderedTally } from '../tally/ordered-tally.js';
import { cutoff, thresholdOf } from '../tally/score-columns.js';
import type { Tally } from '../tally/tally.js';
import { tallyOf } from '../tally/tally.js';
import type { Analysis } from './analyse-tally.js';
import { analyseTally } from './analyse-tally.js';
import type { ReportContext, RowNeeds } from './context.js';
import { contextOf } from './context.js';
import { plural } from './format.js';
import { definedValue } from './gaps.js';
import { analyseScores } from './score-analysis.js';
import type { Folds } from './types.js';

/** Tuning sorts the rows once for each fold. */
const MOST_FOLDS = 1000;

type Threshold = number | number[];

export function analyseFolds(tally: Tally, needs: RowNeeds): Analysis {
  const ordered = new OrderedTally(tally);
  const dataset = tally.heldRows() as Dataset;
  const { names, foldOfRow } = foldsOf(dataset);
  const tuned = ordered.isTuned ? tuneOutOfFold(dataset, foldOfRow, names.length) : undefined;
  const judged = tuned ? withDecisions(tally, contextOf(ordered), foldOfRow, tuned) : tally;
  const analysis = analyseTally(judged, needs);

  const { report } = analysis;
  report.folds = { count: names.length, names, metrics: metricsByFold(judged), ...(tuned && { thresholds: tuned }) };
  if (!tuned) return analysis;
  const threshold = tunedOn(dataset);
  for (const part of [report, ...(report.groups ?? [])]) part.threshold = threshold;
  report.goal = structuredClone(ordered.options.threshold as Goal);
  return analysis;
}

/** The folds in order, and each row's among them. */
function foldsOf({ columns, codebook: { engine } }: Dataset): { names: GroupValue[]; foldOfRow: Int32Array } {
  const { values, dictionary = [] } = withDictionary(engine, columns.folds as Column);
  const distinct = new ValueDictionary();
  const first = dictionary.filter(
    (value) => !isMissing(value) && distinct.values.length === distinct.codeOf(keyOf(value) ?? value),
  );
  const names = (first as GroupValue[]).sort((a, b) => compareGroups([a], [b]));
  if (names.length < 2 || names.length > MOST_FOLDS) {
    throw new AciertoError(
      names.length < 2 ? 'invalid-column' : 'limit-exceeded',
      say`${option('folds')} has ${plural(names.length, 'value')} (${showList(names, 3)}), where 2 to ${showCount(MOST_FOLDS)} are needed.`,
      'Give the column that says which fold each row was held out in.',
    );
  }
  const indexes = new Map(names.map((name, index) => [keyOf(name) ?? name, index] as [unknown, number]));
  const axis = axisOf(flatColumn(values, dictionary), (value) => indexes.get(keyOf(value) ?? value) as number);
  return { names, foldOfRow: encodeIds(engine, axis) };
}

function tunedOn(dataset: Dataset): Threshold {
  const { codebook } = dataset;
  const plain = dataset.with({}, codebook.withOptions({ ...codebook.options, intervals: false }));
  const ordered = new OrderedTally(tallyOf(plain));
  return analyseScores(contextOf(ordered), ordered.whole).threshold as Threshold;
}

/** For each fold, the threshold that is best on the others. */
function tuneOutOfFold(dataset: Dataset, foldOfRow: Int32Array, count: number): Threshold[] {
  const { engine } = dataset.codebook;
  return Array.from({ length: count }, (_, fold) => {
    const isHeldOut = encodeBytes(engine, { ...axisOfIds(foldOfRow), idOf: (own) => +(own === fold) });
    return tunedOn(dataset.select(Selection.byMark(engine, isHeldOut)(0)));
  });
}

/** The same rows, each with the label that its fold's threshold gives it. */
function withDecisions(
  tally: Tally,
  { classes, scored, positive }: ReportContext,
  foldOfRow: Int32Array,
  thresholds: readonly Threshold[],
): Tally {
  const dataset = tally.heldRows() as Dataset;
  const { rows } = encodeRows(dataset);
  const scores = rows.scores as FloatArray;
  const width = scores.length / rows.length;
  const flags = new Uint8Array(scores.length);
  for (let row = 0, at = 0; row < rows.length; row++)
    for (let column = 0; column < width; column++, at++)
      flags[at] = +(scores[at] >= cutoff(thresholdOf(thresholds[foldOfRow[row]], column)));

  const options = { ...tally.codebook.options, threshold: undefined };
  if (scored < 0) {
    const predicted = { argument: 'predicted', rows: rows.length, values: flags, width };
    return tally.recounted({ ...dataset.columns, predicted }, options);
  }
  const { labels } = classes;
  const labelled = (argument: string, bytes: Uint8Array): NamedColumn => ({
    argument,
    ...flatColumn(bytes, [labels[1 - scored], labels[scored]]),
  });
  const columns = {
    ...dataset.columns,
    truth: labelled('truth', rows.truth as Uint8Array),
    predicted: labelled('predicted', flags),
  };
  return tally.recounted(columns, { ...options, labels, positive: labels[positive] });
}

/** The folds are reported on as groups are. */
function metricsByFold(tally: Tally): Folds['metrics'] {
  const { folds, clusters: _clusters, ...columns } = (tally.heldRows() as Dataset).columns;
  const codebook = tally.codebook.fork({ ...tally.codebook.options, intervals: false });
  const byFold = tallyOf(
    Dataset.ofSamples({ ...columns, groups: new Map([['fold', folds as NamedColumn]]) }, codebook),
  );
  const { metrics, groups = [] } = analyseTally(byFold, {}).report;
  return Object.fromEntries(
    Object.keys(metrics).map((name) => {
      const values = groups.map((group) => definedValue(group, name));
      const defined = Float64Array.from(values.filter((value) => !Number.isNaN(value)));
      return [
        name,
        { mean: meanOf(defined), sd: defined.length > 1 ? Math.sqrt(varianceOf(defined)) : Number.NaN, values },
      ];
    }),
  );
}
