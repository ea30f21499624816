// The uncertainty of AUC and AP and of their averages, gathered while each score column is sorted.

import type { FloatArray } from '../engine/arrays.js';
import type { Areas } from '../metrics/areas.js';
import type { Ranked } from '../tallies/ranked.js';
import { addVariances, eachInfluence, massesOf, type Sides, sidesOf, variancesOfRows } from './influence.js';
import { aroundOnLogits, type Estimate, LEAST_ROWS, reachOf } from './means.js';
import { around, type Interval, type Omission, type Settings } from './settings.js';

/** Of AUC and AP, in that order: of one ranking, or of an average over several. */
export interface AreaErrors {
  variances: Float64Array;
  /** The effective rows on the scarcer side, summed over the rankings, and the fewest that any one has. */
  rows: number;
  fewestRows: number;
  /** Each input row's pair of influences, if they were kept. */
  influences?: Float64Array;
}

const scarcer = ({ positives, negatives }: Sides): number => Math.min(positives, negatives);

/** `keepInfluences` needs `ranked.rows`. */
export function errorsOf(ranked: Ranked, areas: Areas, settings: Settings, keepInfluences: boolean): AreaErrors {
  const sides = sidesOf(ranked, settings);
  const masses = massesOf(ranked, settings);
  const variances = new Float64Array(2);
  const influences = keepInfluences ? new Float64Array(2 * ranked.marks.length) : undefined;
  eachInfluence(ranked, areas, sides, (block, start, count) => {
    addVariances(variances, block, masses, start, count);
    if (influences) scatter(block, ranked.rows as Uint32Array, start, count, influences);
  });
  return { variances, rows: scarcer(sides), fewestRows: scarcer(sides), influences };
}

/** Adds sorted rows' influences at their places in the input. */
function scatter(block: Float64Array, rows: Uint32Array, start: number, count: number, sums: Float64Array): void {
  for (let at = 0; at < count; at++) {
    const place = 2 * rows[start + at];
    sums[place] += block[2 * at];
    sums[place + 1] += block[2 * at + 1];
  }
}

/** The columns of a row move together, so a row's influences are summed over the columns before they are squared. */
export class AveragedErrors {
  private readonly plain: Float64Array;
  /** For each row, its influence on Σ support·AUC and on Σ support. */
  private readonly bySupport: Float64Array;
  private readonly scarceRows: number[] = [];
  private support = 0;
  private weightedSum = 0;

  constructor(
    length: number,
    private readonly weights: FloatArray | undefined,
    private readonly settings: Settings,
  ) {
    this.plain = new Float64Array(2 * length);
    this.bySupport = new Float64Array(2 * length);
  }

  /** Needs `ranked.rows`. A column without an AUC is left out, as it is from the averages. */
  add(ranked: Ranked, areas: Areas): void {
    const { rocAuc } = areas;
    if (Number.isNaN(rocAuc)) return;
    const { marks, positives } = ranked;
    const [rows, { bySupport }] = [ranked.rows as Uint32Array, this];
    const sides = sidesOf(ranked, this.settings);
    eachInfluence(ranked, areas, sides, (block, start, count) => {
      scatter(block, rows, start, count, this.plain);
      for (let at = 0; at < count; at++) {
        const positive = marks[start + at] & 1;
        bySupport[2 * rows[start + at]] += positives * block[2 * at] + positive * rocAuc;
        bySupport[2 * rows[start + at] + 1] += positive;
      }
    });
    this.scarceRows.push(scarcer(sides));
    this.support += positives;
    this.weightedSum += positives * rocAuc;
  }

  /** Call once. Only AUC has a weighted average. */
  finish(): { macro: AreaErrors; weighted: AreaErrors } {
    const { plain, bySupport, scarceRows, support } = this;
    for (let at = 0; at < plain.length; at++) plain[at] /= scarceRows.length;
    for (let at = 0; at < bySupport.length; at += 2)
      bySupport[at] = (bySupport[at] - (bySupport[at + 1] * this.weightedSum) / support) / support;
    const masses = massesOf({ weights: this.weights }, this.settings);
    const rows = scarceRows.reduce((sum, count) => sum + count, 0);
    const fewestRows = scarceRows.reduce((fewest, count) => Math.min(fewest, count), rows);
    return {
      macro: { variances: variancesOfRows(plain, masses), rows, fewestRows, influences: plain },
      weighted: { variances: variancesOfRows(bySupport, masses), rows, fewestRows: rows / scarceRows.length },
    };
  }
}

/** DeLong's symmetric interval holds while the scarcer class has about this many rows' worth of misranked pairs. */
const LEAST_MISRANKED = 7;

export function rocAucInterval(value: number, errors: AreaErrors, { z }: Settings): Interval | Omission {
  if (errors.rows < LEAST_ROWS / 2 || errors.fewestRows < 2) return 'few-rows';
  const estimate: Estimate = { value, variance: errors.variances[0], rows: errors.rows };
  const isSymmetric = errors.rows * Math.min(value, 1 - value) >= LEAST_MISRANKED;
  return (isSymmetric ? around : aroundOnLogits)(value, reachOf(estimate, z));
}

export function averagePrecisionInterval(value: number, errors: AreaErrors, { z }: Settings): Interval | Omission {
  if (errors.fewestRows < LEAST_ROWS) return 'few-rows';
  return aroundOnLogits(value, reachOf({ value, variance: errors.variances[1], rows: errors.rows }, z));
}
