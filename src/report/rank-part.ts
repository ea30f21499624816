// All that is read from a part's scores while they are sorted. Each column is sorted once.

import { type Goal, isGoal } from '../columns/options.js';
import { errorsOf } from '../inference/area-errors.js';
import type { RankingErrors } from '../inference/intervals.js';
import { AveragedErrors, PairwiseErrors, pooledErrors } from '../inference/joint-errors.js';
import type { Settings } from '../inference/settings.js';
import { classSizes, sizeOf, withVariances } from '../inference/tables.js';
import { Areas, areasOf, aucAgainstEach, type Bounds, boundsOf, sweep } from '../metrics/areas.js';
import { type Coverage, meanOfDefined } from '../metrics/averages.js';
import type { Evidence } from '../metrics/metric.js';
import { Thinner } from '../metrics/threshold-table.js';
import { tune } from '../metrics/tuning.js';
import type { Cells } from '../tallies/cells.js';
import type { Ranked } from '../tallies/ranked.js';
import type { Rows } from '../tallies/rows.js';
import type { Part } from '../tallies/summary.js';
import { cellsAt } from '../tallies/two-classes.js';
import type { Frame } from './frame.js';
import type { Curves } from './types.js';

const MAX_PAIRWISE_CLASSES = 100;
const MAX_CURVES = 20;
const CURVE_POINTS = { one: 600, several: 160 };

/** What the sorted scores of a part say. */
export interface Rankings extends Pick<Evidence, 'areas' | 'perClass' | 'pairwiseRocAuc' | 'pooled'> {
  /** Binary scores: the confusion cells at the frame's threshold, and the two classes' weights. */
  cells?: Cells;
  sides?: [number, number];
  tables: Curves['rankings'];
  bounds?: Bounds;
  errors: RankingErrors;
}

/** Whether a part is to be paired, and the settings if it needs the errors of its areas. */
function inferenceFor({ summary, settings, isPaired }: Frame, part: Part): [boolean, Settings | undefined] {
  const paired = isPaired && part === summary.whole;
  return [paired, paired || summary.options.intervals ? settings : undefined];
}

/** Ranking the whole also settles a tuned threshold, so it comes before the groups. */
export function rankPart(frame: Frame, part: Part): Rankings {
  const { kind, width } = frame.summary.form;
  if (width === 0) return { tables: [], errors: {} };
  return kind === 'binary' ? rankBinary(frame, part) : rankColumns(frame, part);
}

function rankBinary(frame: Frame, part: Part): Rankings {
  const { summary, scored, covered } = frame;
  const { options } = summary;
  const isWhole = part === summary.whole;
  const rankings: Rankings = { tables: [], errors: {} };
  const [paired, settings] = inferenceFor(frame, part);
  summary.eachRanking(part, paired, (_, ranked) => {
    rankings.areas = sweepFor(rankings, ranked, frame, scored, isWhole ? CURVE_POINTS.one : 0);
    if (settings) rankings.errors.binary = errorsOf(ranked, rankings.areas, settings, paired);
    rankings.sides = [ranked.negatives, ranked.positives];
    if (options.binned) rankings.bounds = boundsOf(ranked);
    if (!summary.usesThreshold) return;
    frame.threshold ??= tune(
      ranked,
      options.threshold as Goal,
      options,
      covered && [covered[1 - scored], covered[scored]],
    ).threshold;
    rankings.cells = cellsAt(ranked, summary.cutFor(frame.threshold as number), scored, !!settings);
  });
  return rankings;
}

function rankColumns(frame: Frame, part: Part): Rankings {
  const { summary, covered, positive } = frame;
  const { options, form } = summary;
  const isWhole = part === summary.whole;
  const classOfRow =
    form.kind === 'matrix' && form.width <= MAX_PAIRWISE_CLASSES
      ? (part.rows?.truth as Int32Array | undefined)
      : undefined;
  const perClass: NonNullable<Evidence['perClass']> = [];
  const rankings: Rankings = { tables: [], perClass, errors: {} };
  const [paired, settings] = inferenceFor(frame, part);
  const averaged = settings && part.rows && new AveragedErrors(part.rows, settings);
  const pairwise = settings && classOfRow && options.intervals ? pairwiseErrorsOf(frame, part, settings) : undefined;
  const [pairs, bounds, tuned]: [number[], Bounds[], number[]] = [[], [], []];
  summary.eachRanking(part, !!(classOfRow || averaged), (column, ranked) => {
    const points = isWhole && form.width <= MAX_CURVES ? CURVE_POINTS.several : 0;
    const areas = sweepFor(rankings, ranked, frame, column, points);
    perClass.push({ areas, support: ranked.positives });
    if (settings && column === positive) rankings.errors.binary = errorsOf(ranked, areas, settings, paired);
    if (covered?.[column] !== false) averaged?.add(ranked, areas);
    pairwise?.add(column, ranked);
    if (options.binned) bounds.push(boundsOf(ranked));
    if (isWhole && summary.usesThreshold && isGoal(options.threshold))
      tuned.push(tune(ranked, options.threshold, options).threshold);
    if (!classOfRow || covered?.[column] === false) return;
    pairs.push(
      ...aucAgainstEach(ranked, classOfRow, form.width).filter(
        (_, other) => other !== column && covered?.[other] !== false,
      ),
    );
  });
  Object.assign(rankings.errors, averaged?.finish(), { pairwise: pairwise?.finish() });
  if (tuned.length > 0) frame.threshold = tuned;
  if (classOfRow)
    rankings.pairwiseRocAuc = meanOfDefined(
      pairs.length,
      (pair) => pairs[pair],
      () => 1,
    );
  if (positive >= 0) rankings.areas = perClass[positive].areas;
  if (options.binned) rankings.bounds = positive >= 0 ? bounds[positive] : macroBounds(bounds, covered);
  if (form.kind === 'multilabel' && !covered) rankPooled(rankings, frame, part);
  return rankings;
}

function pairwiseErrorsOf({ classes, covered }: Frame, { cells, rows }: Part, settings: Settings): PairwiseErrors {
  const sizes = classSizes(withVariances(cells, settings), classes.keys.length);
  const taking = sizes.map((size, index) => (covered?.[index] === false ? sizeOf(0, 0) : size));
  return new PairwiseErrors(rows as Rows, taking, settings);
}

function rankPooled(rankings: Rankings, { summary, settings }: Frame, part: Part): void {
  const rows = summary.options.intervals ? part.rows : undefined;
  const use = (ranked: Ranked): void => {
    rankings.pooled = areasOf(ranked);
    if (rows && settings) rankings.errors.micro = pooledErrors(ranked, rankings.pooled, rows, settings);
  };
  summary.withPooledRanking(part, use, !!rows);
}

function sweepFor(rankings: Rankings, ranked: Ranked, { classes }: Frame, index: number, points: number): Areas {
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
