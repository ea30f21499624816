// The tables that stand in for rows. An empty cell would stay empty in every resample, as if it could not happen, so
// each table also gets about two imagined rows, half of them right and half wrong: Jeffreys' prior.

import type { Evidence } from '../metrics/metric.js';
import { type Cells, CellTable, total } from '../tally/cells.js';
import { classCounts, emptyOutcomes, type Outcomes } from '../tally/class-counts.js';
import { IN_TOP_K, SQUARE, WEIGHT } from '../tally/probabilities.js';
import { effectiveRows, type Settings } from './settings.js';

export interface Table {
  /** Imagined cells are those with no `rows`. */
  cells: Cells;
  /** The evidence if the cells held these amounts. */
  evidenceOf(amounts: Float64Array): Evidence;
}

const IMAGINED_ROWS = 0.5;

/** Cells whose `square` is what they add to a variance. */
export const withVariances = (cells: Cells, { frequencyWeights }: Settings): Cells =>
  frequencyWeights ? { ...cells, square: cells.weight } : cells;

/** `amounts` with the imagined cells emptied. */
export const observed = ({ rows }: Cells, amounts: Float64Array): Float64Array =>
  amounts.map((amount, at) => (rows[at] > 0 ? amount : 0));

/** Adds `count` rows that weigh `unit` each. */
export function imagine(table: CellTable, a: number, b: number, c: number, count: number, unit: number): void {
  table.add(a, b, c, 0, count * unit, count * unit * unit);
}

/** A class's weight in truth, its effective number of rows, and the weight of one of them. */
export interface ClassSize {
  weight: number;
  rows: number;
  unit: number;
}

export const sizeOf = (weight: number, square: number): ClassSize => ({
  weight,
  rows: effectiveRows(weight, square),
  unit: square / weight,
});

/** From cells whose first axis is the truth. */
export function classSizes({ a: truth, weight, square }: Cells, classCount: number): ClassSize[] {
  const sums = new Float64Array(2 * classCount);
  for (let at = 0; at < truth.length; at++) {
    sums[2 * truth[at]] += weight[at];
    sums[2 * truth[at] + 1] += square[at];
  }
  return Array.from({ length: classCount }, (_, index) => sizeOf(sums[2 * index], sums[2 * index + 1]));
}

/**
 * Visits each class in truth with its imagined rows of each kind, and a neighbour to mistake it for. Half a row for
 * each of many classes would bias their average, so they share one, and the rarest take most of it.
 */
export function eachImagined(
  sizes: readonly ClassSize[],
  visit: (index: number, neighbour: number, count: number, unit: number) => void,
): void {
  const present = sizes.flatMap(({ rows }, index) => (rows > 0 ? [index] : []));
  const rarity = total(present.map((index) => 1 / sizes[index].rows));
  for (const [place, index] of present.entries()) {
    const { rows, unit } = sizes[index];
    const count = present.length <= 2 ? IMAGINED_ROWS : Math.min(IMAGINED_ROWS, 1 / rows / rarity);
    visit(index, present[place + 1] ?? present[place - 1] ?? (index + 1) % sizes.length, count, unit);
  }
}

/** The evidence of (truth, predicted) cells. `like` gives the options, the classes and their scale. */
export function matrixEvidence(like: Evidence, positive: number, a: Int32Array, b: Int32Array): Table['evidenceOf'] {
  const { options, covered, odds } = like;
  const classCount = like.counts?.classes.length ?? 0;
  const positions = like.matrix?.positions;
  return (weight) => {
    const cells = { a, b, weight };
    const counts = classCounts(cells, classCount, weight);
    const outcomes = positive < 0 ? undefined : counts.classes[positive];
    return { options, covered, odds, counts, outcomes, matrix: { cells, positions } };
  };
}

/** One label a row. */
export function confusionTable(like: Evidence, positive: number, given: Cells, sizes: readonly ClassSize[]): Table {
  const table = new CellTable().absorb(given);
  eachImagined(sizes, (index, neighbour, count, unit) => {
    imagine(table, index, index, 0, count, unit);
    imagine(table, index, neighbour, 0, count, unit);
  });
  const cells = table.unsorted();
  return { cells, evidenceOf: matrixEvidence(like, positive, cells.a, cells.b) };
}

const OUTCOMES = ['tn', 'fp', 'fn', 'tp'] as const;

/** Each class against the rest, as if the classes had rows of their own. Cells are (class, 2·truth + predicted). */
export function outcomeTable(
  { options }: Evidence,
  weights: readonly Outcomes[],
  squares: readonly Outcomes[],
  covered?: Evidence['covered'],
): Table {
  const table = new CellTable();
  for (const [index, outcomes] of weights.entries()) {
    for (const [code, name] of OUTCOMES.entries())
      if (outcomes[name] > 0) table.add(index, code, 0, 1, outcomes[name], squares[index][name] || outcomes[name] ** 2);
  }
  for (const code of [0, 2]) {
    const side = (outcomes: Outcomes): number => outcomes[OUTCOMES[code]] + outcomes[OUTCOMES[code + 1]];
    const sizes = weights.map((outcomes, index) => sizeOf(side(outcomes), side(squares[index])));
    eachImagined(sizes, (index, _neighbour, count, unit) => {
      imagine(table, index, code, 0, count, unit);
      imagine(table, index, code + 1, 0, count, unit);
    });
  }
  const cells = table.unsorted();
  const evidenceOf = (amounts: Float64Array): Evidence => {
    const classes = emptyOutcomes(weights.length);
    for (let at = 0; at < amounts.length; at++) classes[cells.a[at]][OUTCOMES[cells.b[at]]] += amounts[at];
    return { options, covered, counts: { classes, total: total(amounts) / classes.length }, outcomes: classes[0] };
  };
  return { cells, evidenceOf };
}

/** Multilabel rows by their own (tp, fp, fn). That keeps a row's labels together, and gives their pooled counts too. */
export function labelSetTable({ options, covered, counts: like }: Evidence, byRow: Cells, labelCount: number): Table {
  const table = new CellTable().absorb(byRow);
  const unit = total(byRow.square) / total(byRow.weight);
  imagine(table, 1, 0, 0, IMAGINED_ROWS, unit);
  imagine(table, 0, 1, 1, IMAGINED_ROWS, unit);
  const cells = table.unsorted();
  const others = emptyOutcomes(labelCount - 1);
  const evidenceOf = (weight: Float64Array): Evidence => {
    const pooled = { tp: 0, fp: 0, fn: 0, tn: 0 };
    for (let at = 0; at < weight.length; at++) {
      pooled.tp += weight[at] * cells.a[at];
      pooled.fp += weight[at] * cells.b[at];
      pooled.fn += weight[at] * cells.c[at];
    }
    const counts = { classes: [pooled].concat(others), total: total(weight), maskedPerRow: like?.maskedPerRow };
    return { options, covered, counts, byRow: { ...cells, weight } };
  };
  return { cells, evidenceOf };
}

/** Rows whose class is among the top k (a = 1), and the others. */
export function topKTable({ options }: Evidence, sums: Float64Array, { frequencyWeights }: Settings): Table {
  const [square, squareInTop] = frequencyWeights ? [sums[WEIGHT], sums[IN_TOP_K]] : [sums[SQUARE], sums[IN_TOP_K + 1]];
  const table = new CellTable();
  table.add(1, 0, 0, 1, sums[IN_TOP_K], squareInTop);
  table.add(0, 0, 0, 1, sums[WEIGHT] - sums[IN_TOP_K], square - squareInTop);
  for (const inTop of [1, 0]) imagine(table, inTop, 0, 0, IMAGINED_ROWS, square / sums[WEIGHT]);
  const evidenceOf = (amounts: Float64Array): Evidence => {
    const topK = new Float64Array(IN_TOP_K + 1);
    topK[WEIGHT] = total(amounts);
    topK[IN_TOP_K] = amounts[0] + amounts[2];
    return { options, topK };
  };
  return { cells: table.unsorted(), evidenceOf };
}
