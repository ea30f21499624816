// All that a report reads from the order of a part's scores.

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
import { Areas, type Bounds, boundsOf } from '../ranking/areas.js';
import { type ColumnSummary, summaryOf } from '../ranking/column-summaries.js';
import { eachRanking, pooledAreas, summarisePart, withPooledRanking } from '../ranking/rank-columns.js';
import { summariseByRanges } from '../ranking/score-ranges.js';
import { cellsAt, cellsOf } from '../ranking/two-classes.js';
import { type Cells, total } from '../tally/cells.js';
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

/** Present if a part needs the errors of its areas. */
interface Inference {
  settings: Settings;
  /** Whether each row's influence is kept. */
  byRow: boolean;
  /** Whether the pairwise and micro areas need errors too. No paired test reads them. */
  ofAllAreas: boolean;
}

function inferenceFor(context: ReportContext, part: Part): Inference | undefined {
  const { ordered, settings, isPaired, keepsInfluences } = context;
  const byRow = keepsInfluences || (isPaired && part === ordered.whole);
  const ofAllAreas = !!(keepsInfluences || ordered.options.intervals);
  return settings && (byRow || ofAllAreas) ? { settings, byRow, ofAllAreas } : undefined;
}

/** Ranking the whole also finds a tuned threshold, so it comes before the groups. */
export function analyseScores(context: ReportContext, part: Part): Rankings {
  const { kind, width } = context.ordered.task;
  if (width === 0) return { tables: [], errors: {} };
  return kind === 'binary' ? (rankOnThreads(context, part) ?? rankBinary(context, part)) : rankColumns(context, part);
}

/** What `rankBinary` gives, where threads can share the sort: no row's place or weight is needed, and the threshold is known. */
function rankOnThreads(context: ReportContext, part: Part): Rankings | undefined {
  const { ordered, classes, scored, threshold } = context;
  const needsOrder = ordered.isTuned || ordered.task.weighted || inferenceFor(context, part);
  const pieces = part === ordered.whole && !part.sorted && !needsOrder && ordered.piecesForJobs(part);
  if (!pieces) return undefined;
  const { cells, samples } = part;
  const scoredClass = ordered.scoredClass();
  const positives = total(cells.rows.filter((_, at) => cells.a[at] === scoredClass));
  const cut = ordered.usesThreshold ? ordered.cutFor(threshold as number) : Infinity;
  const column = {
    pieces,
    extent: ordered.scoreFacts,
    positives,
    negatives: samples - positives,
    points: CURVE_POINTS.one,
    cut,
  };
  const found = summariseByRanges(ordered.engine, column);
  return (
    found && {
      areas: Areas.of(found.areas),
      tables: found.table ? [{ label: classes.labels[scored], ...found.table }] : [],
      sides: [column.negatives, positives],
      errors: {},
      ...(ordered.usesThreshold && { threshold, cells: cellsOf(found.outcomes, found.outcomes, scored) }),
    }
  );
}

function rankBinary(context: ReportContext, part: Part): Rankings {
  const { ordered, scored, covered } = context;
  const { options } = ordered;
  const rankings: Rankings = { tables: [], errors: {} };
  const inference = inferenceFor(context, part);
  eachRanking(ordered, part, !!inference?.byRow, (_, ranked) => {
    const { areas, table } = summaryOf(ranked, part === ordered.whole ? CURVE_POINTS.one : 0);
    rankings.areas = Areas.of(areas);
    if (table) rankings.tables.push({ label: context.classes.labels[scored], ...table });
    if (inference) rankings.errors.binary = errorsOf(ranked, rankings.areas, inference.settings, inference.byRow);
    rankings.sides = [ranked.negatives, ranked.positives];
    if (options.binned) rankings.bounds = boundsOf(ranked);
    if (!ordered.usesThreshold) return;
    rankings.threshold =
      context.threshold ??
      tune(ranked, options.threshold as Goal, options, covered && [covered[1 - scored], covered[scored]]).threshold;
    rankings.cells = cellsAt(ranked, ordered.cutFor(rankings.threshold as number), scored, !!inference);
  });
  return rankings;
}

function rankColumns(context: ReportContext, part: Part): Rankings {
  const { ordered, classes, covered, positive, threshold } = context;
  const { options, task } = ordered;
  const summaries = summarisePart(ordered, part, {
    points: part === ordered.whole && task.width <= MAX_CURVES ? CURVE_POINTS.several : 0,
    pairwise: hasPairwiseAreas(ordered),
  });
  const perClass = summaries.map(({ areas }) => ({ areas: Areas.of(areas), support: areas.positives }));
  const tables = summaries.flatMap(({ table }, column) => (table ? [{ label: classes.labels[column], ...table }] : []));
  const rankings: Rankings = { tables, perClass, threshold, areas: perClass[positive]?.areas, errors: {} };
  if (hasPairwiseAreas(ordered)) rankings.pairwiseRocAuc = meanOfPairs(summaries, covered);

  const inference = inferenceFor(context, part);
  const tunes = part === ordered.whole && ordered.isTuned;
  if (inference || tunes || options.binned) readSortedColumns(rankings, context, part, tunes);
  if (task.kind !== 'multilabel' || covered) return rankings;

  const pooled = pooledAreas(ordered, part);
  const rows = inference?.ofAllAreas ? part.rows : undefined;
  if (inference && rows)
    rankings.errors.micro = withPooledRanking(
      ordered,
      part,
      (ranked) => pooledErrors(ranked, pooled, rows, inference.settings),
      true,
    );
  return { ...rankings, pooled };
}

const hasPairwiseAreas = ({ task, options }: ReportContext['ordered']): boolean =>
  task.kind === 'matrix' && task.width <= MAX_PAIRWISE_CLASSES && !options.binned;

/** Hand and Till's AUC. */
function meanOfPairs(summaries: readonly ColumnSummary[], covered: Coverage): number {
  const counts = (column: number): boolean => covered?.[column] !== false;
  const pairs = summaries.flatMap(({ againstEach = [] }, column) =>
    counts(column) ? againstEach.filter((_, other) => other !== column && counts(other)) : [],
  );
  return meanOfDefined(
    pairs.length,
    (pair) => pairs[pair],
    () => 1,
  );
}

/** Adds what needs every row in order: errors, tuned thresholds and the bounds of bins. */
function readSortedColumns(rankings: Rankings, context: ReportContext, part: Part, tunes: boolean): void {
  const { ordered, covered, positive } = context;
  const { options } = ordered;
  const inference = inferenceFor(context, part);
  const averaged = inference && part.rows && new AveragedErrors(part.rows, inference.settings);
  const pairwise =
    inference?.ofAllAreas && hasPairwiseAreas(ordered)
      ? pairwiseErrorsOf(context, part, inference.settings)
      : undefined;
  const [bounds, tuned]: [Bounds[], number[]] = [[], []];
  eachRanking(ordered, part, !!averaged, (column, ranked) => {
    const areas = rankings.perClass?.[column].areas as Areas;
    if (inference && column === positive)
      rankings.errors.binary = errorsOf(ranked, areas, inference.settings, inference.byRow, part.samples);
    if (covered?.[column] !== false) averaged?.add(ranked, areas);
    pairwise?.add(column, ranked);
    if (options.binned) bounds.push(boundsOf(ranked));
    if (tunes) tuned.push(tune(ranked, options.threshold as Goal, options).threshold);
  });
  Object.assign(rankings.errors, averaged?.finish(), { pairwise: pairwise?.finish() });
  if (tunes) rankings.threshold = tuned;
  if (options.binned) rankings.bounds = positive >= 0 ? bounds[positive] : macroBounds(bounds, covered);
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
