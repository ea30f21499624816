// From a part of the rows to the evidence that the catalogue reads.

import type { RankingErrors } from '../inference/intervals.js';
import { type Settings, settingsOf } from '../inference/settings.js';
import { scalePositions } from '../metrics/agreement.js';
import type { Bounds } from '../metrics/areas.js';
import { type Coverage, coverageOf } from '../metrics/averages.js';
import { reliability } from '../metrics/calibration.js';
import type { Evidence } from '../metrics/metric.js';
import { type Cells, CellTable, total } from '../tallies/cells.js';
import { classCounts } from '../tallies/class-counts.js';
import type { Classes } from '../tallies/classes.js';
import { fixedThreshold } from '../tallies/form.js';
import { MOMENT_PLACES, momentsAt } from '../tallies/moments.js';
import { multilabelCounts } from '../tallies/multilabel.js';
import { MISFITS } from '../tallies/probabilities.js';
import { liesInUnitRange } from '../tallies/read-rows.js';
import type { Part, Summary } from '../tallies/summary.js';
import { Sums } from '../tallies/sums.js';
import { againstRest } from '../tallies/two-classes.js';
import type { Rankings } from './rank-part.js';
import type { Curves } from './types.js';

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

/** Kept rows are summed only now, when the thresholds are known. */
export function sumsOf({ summary, threshold }: Frame, part: Part): Sums | undefined {
  const pieces = part.pieces ?? (part.rows && [part.rows]);
  return pieces ? pieces.reduce((sums, rows) => sums.add(summary, rows, threshold), new Sums()) : part.sums;
}

/** Whether the scores, over all rows, are probabilities or declared logits. */
export function areProbabilities({ options, scoreFacts }: Summary, sums: Float64Array | undefined): boolean {
  return !!options.logits || (liesInUnitRange(scoreFacts) && scoreFacts.pairsSumToOne && !sums?.[MISFITS]);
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
  const { labelRanks } = sums.vectors;
  const square = total(evidence.byRow.square);
  evidence.labelRanks =
    labelRanks && [0, 1, 2].map((index) => momentsAt(labelRanks, index * MOMENT_PLACES, weight, square));
  return cells;
}
