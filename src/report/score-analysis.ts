// All that is read from a part's scores while they are sorted. Each column is sorted once.

import type { EncodedRows } from '../dataset/encoded-rows.js';
import { errorsOf } from '../inference/area-errors.js';
import type { RankingErrors } from '../inference/intervals/intervals.js';
import { AveragedErrors, PairwiseErrors, pooledErrors } from '../inference/joint-errors.js';
import type { Settings } from '../inference/settings.js';
import { classSizes, sizeOf, withVariances } from '../inference/tables.js';
import { type Coverage, meanOfDefined } from '../metrics/averages.js';
import type { Evidence } from '../metrics/metric.js';
import { tune } from '../metrics/tuning.js';
import type { Goal } from '../options/types.js';
import { isGoal } from '../options/types.js';
import { Areas, areasOf, aucAgainstEach, type Bounds, boundsOf, sweep } from '../ranking/areas.js';
import { eachRanking, withPooledRanking } from '../ranking/rank-columns.js';
import type { Ranked } from '../ranking/ranked.js';
import { Thinner } from '../ranking/threshold-table.js';
import { cellsAt } from '../ranking/two-classes.js';
import type { Cells } from '../tally/cells.js';
import type { Part } from '../tally/ordered-tally.js';
import type { ReportContext } from './context.js';
import type { Curves } from './types.js';

const MAX_PAIRWISE_CLASSES = 100;
const MAX_CURVES = 20;
const CURVE_POINTS = { one: 600, several: 160 };

/** What the sorted scores of a part say. */
export interface Rankings extends Pick<Evidence, 'areas' | 'perClass' | 'pairwiseRocAuc' | 'pooled'> {
  /** The context's, or else the one tuned on this part. */
  threshold?: ReportContext['threshold'];
  /** Binary scores: the confusion cells at that threshold, and the two classes' weights. */
  cells?: Cells;
  sides?: [number, number];
  tables: Curves['rankings'];
  bounds?: Bounds;
  errors: RankingErrors;
}

/** Whether a part is to be paired, and the settings if it needs the errors of its areas. */
function inferenceFor({ ordered, settings, isPaired }: ReportContext, part: Part): [boolean, Settings | undefined] {
  const paired = isPaired && part === ordered.whole;
  return [paired, paired || ordered.options.intervals ? settings : undefined];
}

/** Ranking the whole also finds a tuned threshold, so it comes before the groups. */
export function analyseScores(context: ReportContext, part: Part): Rankings {
  const { kind, width } = context.ordered.task;
  if (width === 0) return { tables: [], errors: {} };
  return kind === 'binary' ? rankBinary(context, part) : rankColumns(context, part);
}

function rankBinary(context: ReportContext, part: Part): Rankings {
  const { ordered, scored, covered } = context;
  const { options } = ordered;
  const isWhole = part === ordered.whole;
  const rankings: Rankings = { tables: [], errors: {} };
  const [paired, settings] = inferenceFor(context, part);
  eachRanking(ordered, part, paired, (_, ranked) => {
    rankings.areas = sweepFor(rankings, ranked, context, scored, isWhole ? CURVE_POINTS.one : 0);
    if (settings) rankings.errors.binary = errorsOf(ranked, rankings.areas, settings, paired);
    rankings.sides = [ranked.negatives, ranked.positives];
    if (options.binned) rankings.bounds = boundsOf(ranked);
    if (!ordered.usesThreshold) return;
    rankings.threshold =
      context.threshold ??
      tune(ranked, options.threshold as Goal, options, covered && [covered[1 - scored], covered[scored]]).threshold;
    rankings.cells = cellsAt(ranked, ordered.cutFor(rankings.threshold as number), scored, !!settings);
  });
  return rankings;
}

function rankColumns(context: ReportContext, part: Part): Rankings {
  const { ordered, covered, positive } = context;
  const { options, task } = ordered;
  const isWhole = part === ordered.whole;
  const classOfRow =
    task.kind === 'matrix' && task.width <= MAX_PAIRWISE_CLASSES
      ? (part.rows?.truth as Int32Array | undefined)
      : undefined;
  const perClass: NonNullable<Evidence['perClass']> = [];
  const rankings: Rankings = { tables: [], perClass, errors: {} };
  const [paired, settings] = inferenceFor(context, part);
  const averaged = settings && part.rows && new AveragedErrors(part.rows, settings);
  const pairwise = settings && classOfRow && options.intervals ? pairwiseErrorsOf(context, part, settings) : undefined;
  const [pairs, bounds, tuned]: [number[], Bounds[], number[]] = [[], [], []];
  eachRanking(ordered, part, !!(classOfRow || averaged), (column, ranked) => {
    const points = isWhole && task.width <= MAX_CURVES ? CURVE_POINTS.several : 0;
    const areas = sweepFor(rankings, ranked, context, column, points);
    perClass.push({ areas, support: ranked.positives });
    if (settings && column === positive) rankings.errors.binary = errorsOf(ranked, areas, settings, paired);
    if (covered?.[column] !== false) averaged?.add(ranked, areas);
    pairwise?.add(column, ranked);
    if (options.binned) bounds.push(boundsOf(ranked));
    if (isWhole && ordered.usesThreshold && isGoal(options.threshold))
      tuned.push(tune(ranked, options.threshold, options).threshold);
    if (!classOfRow || covered?.[column] === false) return;
    pairs.push(
      ...aucAgainstEach(ranked, classOfRow, task.width).filter(
        (_, other) => other !== column && covered?.[other] !== false,
      ),
    );
  });
  Object.assign(rankings.errors, averaged?.finish(), { pairwise: pairwise?.finish() });
  rankings.threshold = tuned.length > 0 ? tuned : context.threshold;
  if (classOfRow)
    rankings.pairwiseRocAuc = meanOfDefined(
      pairs.length,
      (pair) => pairs[pair],
      () => 1,
    );
  if (positive >= 0) rankings.areas = perClass[positive].areas;
  if (options.binned) rankings.bounds = positive >= 0 ? bounds[positive] : macroBounds(bounds, covered);
  if (task.kind === 'multilabel' && !covered) rankPooled(rankings, context, part);
  return rankings;
}

function pairwiseErrorsOf(
  { classes, covered }: ReportContext,
  { cells, rows }: Part,
  settings: Settings,
): PairwiseErrors {
  const sizes = classSizes(withVariances(cells, settings), classes.keys.length);
  const taking = sizes.map((size, index) => (covered?.[index] === false ? sizeOf(0, 0) : size));
  return new PairwiseErrors(rows as EncodedRows, taking, settings);
}

function rankPooled(rankings: Rankings, { ordered, settings }: ReportContext, part: Part): void {
  const rows = ordered.options.intervals ? part.rows : undefined;
  const use = (ranked: Ranked): void => {
    rankings.pooled = areasOf(ranked);
    if (rows && settings) rankings.errors.micro = pooledErrors(ranked, rankings.pooled, rows, settings);
  };
  withPooledRanking(ordered, part, use, !!rows);
}

function sweepFor(
  rankings: Rankings,
  ranked: Ranked,
  { classes }: ReportContext,
  index: number,
  points: number,
): Areas {
  const areas = new Areas(ranked);
  const thinner = points > 0 ? new Thinner(ranked, points) : undefined;
  sweep(ranked, areas, thinner);
  if (thinner) rankings.tables.push({ label: classes.labels[index], ...thinner.table() });
  return areas;
}

function macroBounds(bounds: Bounds[], covered: Coverage): Bounds {
  const mean = (name: keyof Bounds, side: number): number =>
    meanOfDefined(
      bounds.length,
      (index) => bounds[index][name][side],
      (index) => +(covered?.[index] ?? true),
    );
  return {
    rocAuc: [mean('rocAuc', 0), mean('rocAuc', 1)],
    averagePrecision: [mean('averagePrecision', 0), mean('averagePrecision', 1)],
  };
}
