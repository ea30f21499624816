// From a part of the rows to the evidence that the catalogue reads. Each score column is sorted once.

import { type Goal, isGoal } from '../columns/options.js';
import { AveragedErrors, errorsOf } from '../inference/area-errors.js';
import type { RankingErrors } from '../inference/intervals.js';
import { type Settings, settingsOf } from '../inference/settings.js';
import { scalePositions } from '../metrics/agreement.js';
import { Areas, areasOf, aucAgainstEach, type Bounds, boundsOf, sweep } from '../metrics/areas.js';
import { type Coverage, coverageOf, meanOfDefined } from '../metrics/averages.js';
import { reliability } from '../metrics/calibration.js';
import type { Evidence } from '../metrics/catalogue.js';
import { Thinner } from '../metrics/threshold-table.js';
import { tune } from '../metrics/tuning.js';
import { type Cells, CellTable, total } from '../tallies/cells.js';
import { classCounts } from '../tallies/class-counts.js';
import type { Classes } from '../tallies/classes.js';
import { fixedThreshold } from '../tallies/form.js';
import { MOMENT_PLACES, momentsAt } from '../tallies/moments.js';
import { multilabelCounts } from '../tallies/multilabel.js';
import { MISFITS } from '../tallies/probabilities.js';
import type { Ranked } from '../tallies/ranked.js';
import { liesInUnitRange } from '../tallies/read-rows.js';
import type { Part, Summary } from '../tallies/summary.js';
import { Sums } from '../tallies/sums.js';
import { againstRest, cellsAt } from '../tallies/two-classes.js';
import type { Curves } from './types.js';

const MAX_PAIRWISE_CLASSES = 100;
const MAX_CURVES = 20;
const CURVE_POINTS = { one: 600, several: 160 };

/** What the whole and every group have in common. */
export interface Frame {
  summary: Summary;
  classes: Classes;
  /** Indexes into `classes`, or -1: the positive class, and the one that binary scores are for. */
  positive: number;
  scored: number;
  covered: Coverage;
  /** Set once the whole has been ranked, if it is tuned. */
  threshold: number | number[] | undefined;
  /** Present if intervals or tests are wanted. */
  settings: Settings | undefined;
  /** Whether the whole will be compared with another model's, row by row. */
  isPaired: boolean;
}

export function frameOf(summary: Summary, isPaired = false): Frame {
  const { options, form } = summary;
  let { classes } = summary;
  let positive = form.kind === 'multilabel' && options.positive === undefined ? -1 : classes.positive(options.positive);
  let scored = form.kind === 'binary' ? summary.scoredClass() : -1;
  if (scored >= 0 && summary.usesThreshold && classes.keys.length !== 2) {
    classes = againstRest(classes, scored);
    positive = scored = 1;
  }
  if (options.costs && positive < 0) throw classes.positiveNeeded('`costs`', false);
  const fixed = summary.usesThreshold ? fixedThreshold(options) : undefined;
  return {
    summary,
    classes,
    positive,
    scored,
    covered: coverageOf(classes, options),
    threshold: typeof fixed === 'object' ? [...fixed] : fixed,
    settings: options.intervals || isPaired ? settingsOf(options) : undefined,
    isPaired,
  };
}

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
  const averaged = settings && part.rows && new AveragedErrors(part.rows.length, part.rows.weights, settings);
  const [pairs, bounds, tuned]: [number[], Bounds[], number[]] = [[], [], []];
  summary.eachRanking(part, !!(classOfRow || averaged), (column, ranked) => {
    const points = isWhole && form.width <= MAX_CURVES ? CURVE_POINTS.several : 0;
    const areas = sweepFor(rankings, ranked, frame, column, points);
    perClass.push({ areas, support: ranked.positives });
    if (settings && column === positive) rankings.errors.binary = errorsOf(ranked, areas, settings, paired);
    if (covered?.[column] !== false) averaged?.add(ranked, areas);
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
  Object.assign(rankings.errors, averaged?.finish());
  if (tuned.length > 0) frame.threshold = tuned;
  if (classOfRow)
    rankings.pairwiseRocAuc = meanOfDefined(
      pairs.length,
      (pair) => pairs[pair],
      () => 1,
    );
  if (positive >= 0) rankings.areas = perClass[positive].areas;
  if (options.binned) rankings.bounds = positive >= 0 ? bounds[positive] : macroBounds(bounds, covered);
  if (form.kind === 'multilabel' && !covered) rankings.pooled = summary.withPooledRanking(part, areasOf);
  return rankings;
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

/** Kept rows are summed only now, when the thresholds are known. */
export function sumsOf({ summary, threshold }: Frame, part: Part): Sums | undefined {
  return part.rows ? new Sums().add(summary, part.rows, threshold) : part.sums;
}

/** Whether the scores, over all rows, are probabilities or declared logits. */
export function areProbabilities({ options, scoreFacts }: Summary, whole: Sums | undefined): boolean {
  return (
    !!options.logits ||
    (liesInUnitRange(scoreFacts) && scoreFacts.pairsSumToOne && !whole?.vectors.probabilities?.[MISFITS])
  );
}

/** Whether there are labels to count. A default threshold means nothing on scores that are not probabilities. */
export const hasLabels = ({ summary }: Frame, probabilities: boolean): boolean =>
  probabilities || !summary.usesThreshold || summary.options.threshold !== undefined;

export interface Measured {
  part: Part;
  evidence: Evidence;
  /** The cells behind `evidence.counts`: (truth, predicted), or for multilabel (label, outcome). */
  cells?: Cells;
  /** Each class's weight in truth. */
  supports: number[];
  errors: RankingErrors;
  curves?: Curves;
  bounds?: Bounds;
}

export function measure(
  frame: Frame,
  part: Part,
  rankings: Rankings,
  sums: Sums | undefined,
  probabilities: boolean,
): Measured {
  const { summary, classes, positive, scored, covered } = frame;
  const { options, form } = summary;
  const { areas, perClass, pairwiseRocAuc, pooled, sides, tables, bounds, errors } = rankings;
  const evidence: Evidence = { options, covered, areas, perClass, pairwiseRocAuc, pooled };

  const cells =
    form.kind === 'multilabel' ? addLabelSets(evidence, frame, sums as Sums) : (rankings.cells ?? part.cells);
  const counts = evidence.counts ?? classCounts(cells, classes.keys.length, cells.weight);
  const supports = counts.classes.map(({ tp, fn }) => tp + fn);
  if (hasLabels(frame, probabilities)) {
    evidence.counts = counts;
    evidence.outcomes = counts.classes[positive];
    if (form.kind !== 'multilabel')
      evidence.matrix = { cells, positions: options.ordinal ? scalePositions(classes.keys) : undefined };
  } else {
    evidence.counts = evidence.byRow = undefined;
  }

  const vector = sums?.vectors.probabilities;
  if (vector && form.kind === 'matrix' && options.topK !== undefined) evidence.topK = vector;
  if (vector && probabilities) {
    evidence.calibration = vector;
    const shares = (sides ?? supports).map((support) => support / counts.total);
    if (form.kind !== 'confidence') evidence.losses = { sums: vector, shares, isBinary: scored >= 0 };
  }
  const bins = evidence.calibration && part === summary.whole ? reliability(evidence.calibration) : undefined;
  const curves = tables.length > 0 || bins ? { rankings: tables, ...(bins && { reliability: bins }) } : undefined;
  return { part, evidence, cells: evidence.counts && cells, supports, errors, curves, bounds };
}

/** Returns the cells of (class index, outcome). */
function addLabelSets(evidence: Evidence, { summary, classes }: Frame, sums: Sums): Cells {
  const cells = new CellTable().absorb(sums.table('byLabel').unsorted(), { a: summary.indexOfId }).sorted();
  evidence.byRow = sums.table('byRow').sorted();
  const weight = total(evidence.byRow.weight);
  evidence.counts = multilabelCounts(cells, classes.keys.length, cells.weight, weight);
  const [{ labelRanks }, square] = [sums.vectors, total(evidence.byRow.square)];
  evidence.labelRanks =
    labelRanks && [0, 1, 2].map((index) => momentsAt(labelRanks, index * MOMENT_PLACES, weight, square));
  return cells;
}
