import { encodeIds } from '../dataset/axis.js';
import type { Dataset } from '../dataset/dataset.js';
import { liesInUnitRange } from '../dataset/numbers.js';
import type { Axis } from '../engine/types.js';
import { AciertoError } from '../errors/error.js';
import { showCount } from '../errors/show.js';
import type { Wording } from '../errors/wording.js';
import { option, say } from '../errors/wording.js';
import { type GroupPart, OrderedTally } from '../tally/ordered-tally.js';
import { mergeSums } from '../tally/sums.js';
import type { Tally } from '../tally/tally.js';
import type { RowNeeds } from './context.js';
import { contextOf, type ReportContext } from './context.js';
import { areProbabilities, hasLabels, type Measured, measure, sumsOf } from './evidence.js';
import { gapsBetween } from './gaps.js';
import { noteOf } from './note.js';
import { notesOn, whyNotProbabilities } from './notes.js';
import { describePart } from './part.js';
import { analyseScores } from './score-analysis.js';
import type { Report } from './types.js';

const MAX_MATRIX_CLASSES = 256;
/** Every group lists every class. Past these totals, group reports are refused, or given without their matrices. */
const MAX_GROUP_CLASSES = 5_000_000;
const MAX_GROUP_CELLS = 20_000_000;

export interface Analysis {
  report: Report;
  context: ReportContext;
  measured: Measured;
}

/** The report on a tally's rows as they are, and what it was read from. */
export function analyseTally(tally: Tally, needs: RowNeeds): Analysis {
  const ordered = new OrderedTally(tally);
  const untuned = contextOf(ordered, needs);
  const classCount = untuned.classes.keys.length;
  const parts = ordered.task.groups.length > 0 ? ordered.groups() : [];
  if (parts.length * classCount > MAX_GROUP_CLASSES) {
    const size = `${showCount(parts.length)} groups of ${showCount(classCount)} classes`;
    throw new AciertoError(
      'limit-exceeded',
      `${size} pass the limit of ${showCount(MAX_GROUP_CLASSES)} for groups × classes.`,
      'Use fewer groups.',
    );
  }

  const rankings = analyseScores(untuned, ordered.whole);
  const context = { ...untuned, threshold: rankings.threshold };
  const groupSums = parts.map((part) => sumsOf(context, part));
  const sums = parts[0]?.rows ? mergeSums(groupSums) : sumsOf(context, ordered.whole);
  const probabilities = areProbabilities(ordered, sums?.vectors.probabilities);
  const dataset = tally.heldRows();
  const measured = measure(context, ordered.whole, rankings, sums, probabilities, dataset);
  const report = describePart(context, measured, classCount <= MAX_MATRIX_CLASSES);

  Object.assign(report, statedOptions(context));

  if (parts.length > 0) {
    const withMatrices = !!report.matrix && parts.length * classCount ** 2 <= MAX_GROUP_CELLS;
    const rowsOf = dataset && rowsByGroup(dataset);
    report.groups = parts.map((part, index) => {
      const own = measure(context, part, analyseScores(context, part), groupSums[index], probabilities, rowsOf?.(part));
      const group = Object.assign(describePart(context, own, withMatrices), { group: groupOf(ordered, part) });
      group.notes.unshift(...notesOn(group, own, context));
      return group;
    });
    report.gaps = gapsBetween(report.groups, ordered.options.intervals ? context.settings : undefined);
  }
  report.notes.unshift(...notesOn(report, measured, context));
  if (!probabilities) report.notes.unshift(noteOf('not-probabilities', notProbabilities(context)));
  return { report, context, measured };
}

function rowsByGroup(dataset: Dataset): (part: GroupPart) => Dataset {
  const { engine, groups } = dataset.codebook;
  const ids = encodeIds(engine, dataset.groupAxis() as Axis);
  const ends = new Uint32Array(groups.size + 1);
  for (let row = 0; row < ids.length; row++) ends[ids[row] + 1]++;
  for (let group = 1; group < ends.length; group++) ends[group] += ends[group - 1];
  const order = new Uint32Array(ids.length);
  for (let row = 0; row < ids.length; row++) order[ends[ids[row]]++] = row;
  return ({ values }) => {
    const group = groups.idOf(values);
    return dataset.take(order.subarray(ends[group - 1] ?? 0, ends[group]));
  };
}

/** The options that a reader needs in order to know what the numbers are. */
function statedOptions({ ordered, settings }: ReportContext): Partial<Report> {
  const { beta, costs, intervals, threshold } = ordered.options;
  const stated = {
    goal: ordered.isTuned ? threshold : undefined,
    beta,
    costs,
    level: intervals ? settings?.level : undefined,
  };
  const given = Object.entries(stated).filter(([, value]) => value !== undefined);
  return given.length > 0 ? structuredClone(Object.fromEntries(given)) : {};
}

const groupOf = ({ task }: OrderedTally, { values }: GroupPart) =>
  Object.fromEntries(task.groups.map((name, index) => [name, values[index]]));

function notProbabilities(context: ReportContext): Wording {
  const { scoreFacts } = context.ordered;
  const why = whyNotProbabilities(scoreFacts.least, scoreFacts.greatest, liesInUnitRange(scoreFacts));
  return hasLabels(context, false)
    ? say`${why} Metrics of probabilities are left out. If the scores are logits, set ${option('logits')}.`
    : say`${why} Only ranking metrics are given. If the scores are logits, set ${option('logits')}; otherwise a ${option('threshold')} gives precision and recall.`;
}
