// The uncertainty of areas that draw on several scores of each row. A row's scores move together, so its influences
// are summed before they are squared. All of these need `ranked.rows`.

import type { EncodedRows } from '../dataset/encoded-rows.js';
import type { FloatArray } from '../engine/arrays.js';
import { type Areas, areasOf } from '../ranking/areas.js';
import { Ranked } from '../ranking/ranked.js';
import { total } from '../tally/cells.js';
import { type AreaErrors, scarcer } from './area-errors.js';
import { eachInfluence, massesOf, sidesOf, unbiasing, variancesOfRows } from './influence.js';
import type { Settings } from './settings.js';
import type { ClassSize } from './tables.js';

/** Adds sorted rows' influences at their places in the input, where `width` neighbours are one row. */
function addAtRows(sums: Float64Array, block: Float64Array, places: Uint32Array, width = 1): void {
  for (let at = 0; at < places.length; at++) {
    const place = 2 * Math.floor(places[at] / width);
    sums[place] += block[2 * at];
    sums[place + 1] += block[2 * at + 1];
  }
}

const placesOf = ({ rows }: Ranked, start: number, count: number): Uint32Array =>
  (rows as Uint32Array).subarray(start, start + count);

/** `scarceRows` are those of each ranking that went into the influences. */
function errorsFrom(
  influences: Float64Array,
  weights: FloatArray | undefined,
  scarceRows: readonly number[],
  settings: Settings,
): AreaErrors {
  const rows = total(scarceRows);
  const fewestRows = scarceRows.reduce((fewest, count) => Math.min(fewest, count), rows);
  const variances = variancesOfRows(influences, massesOf({ weights }, settings));
  return { variances, rows, fewestRows, varianceRows: [rows, rows], influences };
}

/**
 * Each positive counts itself in its own precision p, which among n flagged rows overstates it by (1 - p)/n. The other
 * n - 1 rows estimate 1 - p. `unit` is the weight of one positive.
 */
function precisionBias(ranked: Ranked, unit: number): number {
  let bias = 0;
  ranked.eachSteps(({ count, tp, fp }) => {
    for (let at = 1; at <= count; at++) {
      const found = tp[at] - tp[at - 1];
      if (found > 0 && fp[at] > 0)
        bias += (found * fp[at]) / ((tp[at] + fp[at]) * (Math.max(0, tp[at] - unit) + fp[at]));
    }
  });
  return (bias * unit) / ranked.positives;
}

/** Of the averages of each class against the rest. */
export class AveragedErrors {
  private readonly plain: Float64Array;
  /** For each row, its influence on Σ support·AUC and on Σ support. */
  private readonly bySupport: Float64Array;
  private readonly scarceRows: number[] = [];
  private bias = 0;
  private support = 0;
  private weightedSum = 0;

  constructor(
    private readonly rows: EncodedRows,
    private readonly settings: Settings,
  ) {
    this.plain = new Float64Array(2 * rows.length);
    this.bySupport = new Float64Array(2 * rows.length);
  }

  /** A column without an AUC is left out, as it is from the averages. */
  add(ranked: Ranked, areas: Areas): void {
    const { rocAuc } = areas;
    if (Number.isNaN(rocAuc)) return;
    const { marks, positives } = ranked;
    const { plain, bySupport } = this;
    const sides = sidesOf(ranked, this.settings);
    eachInfluence(ranked, areas, sides, (block, start, count) => {
      const places = placesOf(ranked, start, count);
      addAtRows(plain, block, places);
      for (let at = 0; at < count; at++) {
        const positive = marks[start + at] & 1;
        bySupport[2 * places[at]] += positives * block[2 * at] + positive * rocAuc;
        bySupport[2 * places[at] + 1] += positive;
      }
    });
    this.scarceRows.push(scarcer(sides));
    this.bias += precisionBias(ranked, positives / sides.positives);
    this.support += positives;
    this.weightedSum += positives * rocAuc;
  }

  /** Call once. Only AUC has a weighted average, in which a rare class counts for little. */
  finish(): { macro: AreaErrors; weighted: AreaErrors } {
    const { plain, bySupport, scarceRows, support, rows, settings } = this;
    for (let at = 0; at < plain.length; at++) plain[at] /= scarceRows.length;
    for (let at = 0; at < bySupport.length; at += 2)
      bySupport[at] = (bySupport[at] - (bySupport[at + 1] * this.weightedSum) / support) / support;
    const weighted = errorsFrom(bySupport, rows.weights, scarceRows, settings);
    const classRows = weighted.rows / scarceRows.length;
    // In simulations, influences understate the variance of an AP over n positives by about 5/n.
    const precision = { bias: this.bias / scarceRows.length, shortfall: 1 + 5 / classRows };
    return {
      macro: { ...errorsFrom(plain, rows.weights, scarceRows, settings), precision },
      weighted: { ...weighted, fewestRows: classRows },
    };
  }
}

/** Of Hand and Till's AUC, which is the mean AUC of each class against the rest once every class weighs 1 in all. */
export class PairwiseErrors {
  private readonly influences: Float64Array;
  /** For each class, 1/Σw, or 0 if it takes no part. */
  private readonly scales: number[];

  /** `sizes` has no rows for a class that averages do not cover. */
  constructor(
    private readonly rows: EncodedRows,
    private readonly sizes: readonly ClassSize[],
    private readonly settings: Settings,
  ) {
    this.influences = new Float64Array(2 * rows.length);
    this.scales = sizes.map(({ rows: count, weight }) => (count > 0 ? 1 / weight : 0));
  }

  add(column: number, ranked: Ranked): void {
    const { scales, influences } = this;
    if (scales[column] === 0) return;
    const [classOfRow, places] = [this.rows.truth as Int32Array, ranked.rows as Uint32Array];
    const weights = new Float64Array(places.length);
    for (let at = 0; at < weights.length; at++)
      weights[at] = (ranked.weights?.[at] ?? 1) * scales[classOfRow[places[at]]];
    const balanced = new Ranked(ranked.stepper, { ...ranked, weights });
    eachInfluence(balanced, areasOf(balanced), { positives: Infinity, negatives: Infinity }, (block, start, count) =>
      addAtRows(influences, block, placesOf(ranked, start, count)),
    );
  }

  /** Call once. More weight on a row is less on the rest of its class, so influences are centred within each class. */
  finish(): AreaErrors {
    const { influences, scales, sizes, settings } = this;
    const { length, weights } = this.rows;
    const classOfRow = this.rows.truth as Int32Array;
    const classRows = sizes.map(({ rows }) => rows).filter((rows) => rows > 0);
    const means = new Float64Array(scales.length);
    for (let row = 0; row < length; row++)
      means[classOfRow[row]] += (weights?.[row] ?? 1) * scales[classOfRow[row]] * influences[2 * row];
    const factors = sizes.map(({ rows }, index) => (scales[index] * unbiasing(rows)) / classRows.length);
    for (let row = 0; row < length; row++)
      influences[2 * row] = (influences[2 * row] - means[classOfRow[row]]) * factors[classOfRow[row]];
    return errorsFrom(influences, weights, classRows, settings);
  }
}

/** Of one ranking of all the scores of `rows`. */
export function pooledErrors(ranked: Ranked, areas: Areas, rows: EncodedRows, settings: Settings): AreaErrors {
  const influences = new Float64Array(2 * rows.length);
  const width = (rows.scores as FloatArray).length / rows.length;
  const sides = sidesOf(ranked, settings);
  eachInfluence(ranked, areas, sides, (block, start, count) =>
    addAtRows(influences, block, placesOf(ranked, start, count), width),
  );
  // One row may bring many positives.
  const cellsPerRow = ranked.length / rows.length;
  const independentRows = Math.min(scarcer(sides), (sides.positives + sides.negatives) / cellsPerRow);
  return errorsFrom(influences, rows.weights, [independentRows], settings);
}
