// From a part of the rows to the evidence that the catalogue reads.

import type { RankingErrors } from '../inference/intervals.js';
import { scalePositions } from '../metrics/agreement.js';
import type { Bounds } from '../metrics/areas.js';
import { reliability } from '../metrics/calibration.js';
import type { Evidence } from '../metrics/metric.js';
import { type Cells, CellTable, total } from '../tallies/cells.js';
import { classCounts } from '../tallies/class-counts.js';
import { MOMENT_PLACES, momentsAt } from '../tallies/moments.js';
import { multilabelCounts } from '../tallies/multilabel.js';
import { MISFITS } from '../tallies/probabilities.js';
import { liesInUnitRange } from '../tallies/read-rows.js';
import type { Part, Summary } from '../tallies/summary.js';
import { Sums } from '../tallies/sums.js';
import type { Frame } from './frame.js';
import type { Rankings } from './rank-part.js';
import type { Curves } from './types.js';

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
