import { axisOfIds } from '../dataset/axis.js';
import type { EncodedRows } from '../dataset/encoded-rows.js';
import type { LabelLists, LabelSets } from '../dataset/label-sets.js';
import { areLists, eachLabel } from '../dataset/label-sets.js';
import type { FloatArray } from '../engine/arrays.js';
import { rowOutcomes, sumIndicators, tabulate } from '../engine/count.js';
import type { Engine } from '../engine/engine.js';
import { type CellSink, type IndicatorSums, isMasked, type RowOutcomes } from '../engine/types.js';
import type { Cells } from './cells.js';
import { type ClassCounts, emptyOutcomes, withNegatives } from './class-counts.js';
import { IN_PREDICTED, IN_TRUTH } from './classes.js';

/** An outcome is 2·truth + predicted. True negatives are not stored. */
export const FP = 1;
export const FN = 2;
const TP = 3;
/** In place of an outcome, for cells whose truth is masked. */
export const UNKNOWN = 4;

/** `tidy` is called between cells, now and then. */
export type SetSink = CellSink & { tidy?(): void };

/** Multilabel rows with their predictions. `sums` are those of the indicators, if they are already known. */
interface PredictedSets extends Pick<EncodedRows, 'length' | 'weights'> {
  truth: LabelSets;
  predicted: LabelSets;
  sums?: IndicatorSums;
}

/** Adds cells of (label, outcome) to `byLabel`, and cells of a row's own (tp, fp, fn) to `byRow`. */
export function countLabelSets(
  engine: Engine,
  { length, truth, predicted, weights, sums }: PredictedSets,
  labelCount: number,
  byLabel: SetSink,
  byRow: SetSink | undefined,
): void {
  let outcomes: RowOutcomes | undefined;
  if (areLists(truth)) {
    outcomes = countLists(truth, predicted as LabelLists, labelCount, weights, byLabel);
  } else {
    const [given, width] = [predicted as Uint8Array, truth.length / length];
    if (weights) weighIndicators(truth, given, width, weights, byLabel);
    else addIndicatorSums(sums ?? sumIndicators(engine, truth, given, width, 0), length, byLabel);
    outcomes = byRow && rowOutcomes(engine, truth, given, width);
  }
  if (byRow && outcomes) tabulate(engine, [outcomes.tp, outcomes.fp, outcomes.fn].map(axisOfIds), weights, byRow);
  byLabel.tidy?.();
  byRow?.tidy?.();
}

function addIndicatorSums(
  { inTruth, inPredicted, inBoth, known }: IndicatorSums,
  length: number,
  byLabel: SetSink,
): void {
  const add = (label: number, outcome: number, rows: number): void =>
    void (rows > 0 && byLabel.add(label, outcome, 0, rows, rows, rows));
  for (let label = 0; label < inBoth.length; label++) {
    add(label, TP, inBoth[label]);
    add(label, FP, inPredicted[label] - inBoth[label]);
    add(label, FN, inTruth[label] - inBoth[label]);
    add(label, UNKNOWN, length - known[label]);
  }
}

const BLOCK = 4096;

function weighIndicators(
  truth: Uint8Array,
  predicted: Uint8Array,
  width: number,
  weights: FloatArray,
  byLabel: SetSink,
): void {
  const sums = new Float64Array(15 * width);
  for (let start = 0; start < weights.length; start += BLOCK) {
    for (let row = start, at = start * width; row < Math.min(weights.length, start + BLOCK); row++) {
      const weight = weights[row];
      for (let place = 0; place < sums.length; place += 15, at++) {
        const cell = place + 3 * (isMasked(truth[at]) ? UNKNOWN : 2 * truth[at] + predicted[at]);
        sums[cell]++;
        sums[cell + 1] += weight;
        sums[cell + 2] += weight * weight;
      }
    }
    for (let cell = 0; cell < 5 * width; cell++) {
      if (cell % 5 && sums[3 * cell])
        byLabel.add(Math.floor(cell / 5), cell % 5, 0, sums[3 * cell], sums[3 * cell + 1], sums[3 * cell + 2]);
    }
    sums.fill(0);
    byLabel.tidy?.();
  }
}

function countLists(
  truth: LabelLists,
  predicted: LabelLists,
  labelCount: number,
  weights: FloatArray | undefined,
  byLabel: SetSink,
): RowOutcomes {
  const [tp, fp, fn] = [0, 1, 2].map(() => new Int32Array(truth.ranges.length / 2));
  eachLabel(truth, predicted, labelCount, (row, label, inTruth, inPredicted) => {
    const weight = weights ? weights[row] : 1;
    byLabel.add(label, 2 * +inTruth + +inPredicted, 0, 1, weight, weight * weight);
    (inTruth ? (inPredicted ? tp : fn) : fp)[row]++;
    byLabel.tidy?.();
  });
  return { tp, fp, fn };
}

/** Where each label id was met, from cells of (label, outcome). */
export function labelsMet({ a: labels, b: outcomes }: Cells, labelCount: number): number[] {
  const met = new Array<number>(labelCount).fill(0);
  for (let at = 0; at < labels.length; at++)
    met[labels[at]] |= (outcomes[at] & FN && IN_TRUTH) | (outcomes[at] & FP && IN_PREDICTED);
  return met;
}

/** From cells of (class index, outcome). `amounts` may be another column than their weights. */
export function multilabelCounts(
  byLabel: Pick<Cells, 'a' | 'b'>,
  classCount: number,
  amounts: ArrayLike<number>,
  total: number,
): ClassCounts {
  const [classes, masked] = [emptyOutcomes(classCount), new Array<number>(classCount).fill(0)];
  for (const [at, label] of byLabel.a.entries()) {
    if (byLabel.b[at] === UNKNOWN) masked[label] += amounts[at];
    else classes[label][byLabel.b[at] === TP ? 'tp' : byLabel.b[at] === FP ? 'fp' : 'fn'] += amounts[at];
  }
  return withNegatives(classes, total, masked);
}

/** How many cells are masked, from cells of (label, outcome). */
export const maskedCells = ({ b: outcomes, rows }: Cells): number =>
  rows.reduce((sum, count, at) => (outcomes[at] === UNKNOWN ? sum + count : sum), 0);
