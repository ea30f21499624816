// From a part of the rows to the evidence that the catalogue reads.

import type { Dataset } from '../dataset/dataset.js';
import { encodeRows } from '../dataset/encode-rows.js';
import { isOrdered } from '../dataset/labels.js';
import { liesInUnitRange } from '../dataset/numbers.js';
import type { RowSample } from '../inference/by-row/sample.js';
import type { RankingErrors } from '../inference/intervals/intervals.js';
import { scalePositions } from '../metrics/agreement.js';
import { reliability } from '../metrics/calibration.js';
import type { Evidence } from '../metrics/metric.js';
import { oddsOf } from '../metrics/rates.js';
import { quantileBins, recalibrationOf } from '../metrics/recalibration.js';
import type { Bounds } from '../ranking/areas.js';
import { type Cells, CellTable, total } from '../tally/cells.js';
import { classCounts } from '../tally/class-counts.js';
import { MOMENT_PLACES, momentsAt } from '../tally/moments.js';
import { maskedCells, multilabelCounts } from '../tally/multilabel.js';
import type { OrderedTally, Part } from '../tally/ordered-tally.js';
import { MISFITS } from '../tally/probabilities.js';
import type { Sums } from '../tally/sums.js';
import type { ReportContext } from './context.js';
import type { Rankings } from './score-analysis.js';
import type { Curves } from './types.js';

export const sumsOf = ({ ordered, threshold }: ReportContext, part: Part): Sums | undefined =>
  ordered.sumsOf(part, threshold);

/** Whether the scores, over all rows, are probabilities or declared logits. */
export function areProbabilities({ options, scoreFacts }: OrderedTally, sums: Float64Array | undefined): boolean {
  return !!options.logits || (liesInUnitRange(scoreFacts) && scoreFacts.pairsSumToOne && !sums?.[MISFITS]);
}

/** Whether there are labels to count. A default threshold means nothing on scores that are not probabilities. */
export const hasLabels = ({ ordered }: ReportContext, probabilities: boolean): boolean =>
  probabilities || !ordered.usesThreshold || ordered.options.threshold !== undefined;

export interface Measured {
  part: Part;
  /** The part's rows, if the tally holds them. */
  dataset?: Dataset;
  evidence: Evidence;
  /** The cells behind `evidence.counts`: (truth, predicted), or for multilabel (label, outcome). */
  cells?: Cells;
  /** Each class's weight in truth. */
  supports: number[];
  /** How many multilabel cells are masked. */
  masked: number;
  errors: RankingErrors;
  curves?: Curves;
  bounds?: Bounds;
}

export function measure(
  context: ReportContext,
  part: Part,
  rankings: Rankings,
  sums: Sums | undefined,
  probabilities: boolean,
  dataset?: Dataset,
): Measured {
  const { ordered, classes, positive, scored, covered } = context;
  const { options, task } = ordered;
  const { areas, perClass, pairwiseRocAuc, pooled, sides, tables, bounds, errors } = rankings;
  const evidence: Evidence = { options, covered, areas, perClass, pairwiseRocAuc, pooled };

  const cells =
    task.kind === 'multilabel' ? addLabelSets(evidence, context, sums as Sums) : (rankings.cells ?? part.cells);
  const counts = evidence.counts ?? classCounts(cells, classes.keys.length, cells.weight);
  const supports = classes.labels.map((_, index) => counts.classes[index].tp + counts.classes[index].fn);
  if (hasLabels(context, probabilities)) {
    evidence.counts = counts;
    evidence.outcomes = counts.classes[positive];
    if (task.kind !== 'multilabel')
      evidence.matrix = {
        cells,
        positions: options.ordinal && isOrdered(classes.keys, options) ? scalePositions(classes.keys) : undefined,
      };
  } else {
    evidence.counts = evidence.byRow = undefined;
  }

  const vector = sums?.vectors.probabilities;
  if (vector && (task.kind === 'matrix' || task.ranked) && options.topK !== undefined) evidence.topK = vector;
  if (vector && probabilities && !task.ranked) {
    evidence.calibration = reliability(vector);
    if (dataset) addCalibration(evidence, dataset);
    if (typeof context.threshold === 'number' && scored >= 0) evidence.odds = oddsOf(context.threshold, options.logits);
    const shares = (sides ?? supports).map((support) => support / counts.total);
    if (task.kind !== 'confidence') evidence.losses = { sums: vector, shares, isBinary: scored >= 0 };
  }
  const bins = part === ordered.whole ? evidence.calibration : undefined;
  const curves = tables.length > 0 || bins ? { rankings: tables, ...(bins && { reliability: bins }) } : undefined;
  const masked = task.kind === 'multilabel' ? maskedCells(cells) : 0;
  return { part, dataset, evidence, cells: evidence.counts && cells, supports, masked, errors, curves, bounds };
}

function addCalibration(evidence: Evidence, dataset: Dataset): void {
  const { bins, calibration, logits: given } = evidence.options;
  const logits = !!given && dataset.task.kind !== 'confidence';
  const fits = calibration && dataset.task.kind === 'binary';
  if (typeof bins !== 'object' && !fits) return;
  const { rows } = encodeRows(dataset);
  if (typeof bins === 'object') evidence.calibration = quantileBins(dataset.codebook.engine, rows, logits, bins.count);
  if (fits) evidence.recalibration = recalibrationOf(rows, logits);
}

export function sampleOf(context: ReportContext, { evidence, cells, errors }: Measured, dataset: Dataset): RowSample {
  const { ordered, classes, positive, scored, threshold } = context;
  return { dataset, ordered, evidence, cells, errors, classes, positive, scored, threshold };
}

/** Returns the cells of (class index, outcome). */
function addLabelSets(evidence: Evidence, { ordered, classes }: ReportContext, sums: Sums): Cells {
  const cells = new CellTable().absorb(sums.table('byLabel').unsorted(), { a: ordered.indexOfId }).sorted();
  evidence.byRow = sums.table('byRow').sorted();
  const weight = total(evidence.byRow.weight);
  evidence.counts = multilabelCounts(cells, classes.keys.length, cells.weight, weight);
  const { labelRanks } = sums.vectors;
  const square = total(evidence.byRow.square);
  evidence.labelRanks =
    labelRanks && [0, 1, 2].map((index) => momentsAt(labelRanks, index * MOMENT_PLACES, weight, square));
  return cells;
}
