// The uncertainty of AUC and AP, gathered while the scores are sorted.

import type { PairSource } from '../engine/types.js';
import type { Areas } from '../ranking/areas.js';
import type { Ranked } from '../ranking/ranked.js';
import {
  addStepVariances,
  addVariances,
  eachInfluence,
  eachStepInfluence,
  massesOf,
  type Sides,
  sidesOf,
} from './influence.js';
import { aroundOnLogits, type Estimate, LEAST_ROWS, reachOf } from './means.js';
import { around, type Interval, type Omission, type Settings } from './settings.js';

/** Of one ranking, or of an average over several. Pairs are (AUC, AP). */
export interface AreaErrors {
  variances: Float64Array;
  /** The effective rows that each variance rests on. */
  varianceRows: [number, number];
  /** The effective rows on the scarcer side, summed over the rankings, and the fewest that any one has. */
  rows: number;
  fewestRows: number;
  /** For a mean of APs, in which small errors add up: what it overstates, and the factor that its variance lacks. */
  precision?: { bias: number; shortfall: number };
  /** Each input row's pair of influences, if they were kept. */
  influences?: Float64Array;
  /** The same in order of score, for one ranking of every row. Reading this saves laying them out. */
  sortedInfluences?: PairSource;
}

export const scarcer = ({ positives, negatives }: Sides): number => Math.min(positives, negatives);

function variancesOf(ranked: Ranked, areas: Areas, sides: Sides, settings: Settings): Float64Array {
  const [masses, variances] = [massesOf(ranked, settings), new Float64Array(2)];
  if (!ranked.weights || settings.frequencyWeights)
    eachStepInfluence(ranked, areas, sides, (ofSteps, steps) => addStepVariances(variances, ofSteps, steps));
  else
    eachInfluence(ranked, areas, sides, (block, start, count) => addVariances(variances, block, masses, start, count));
  return variances;
}

/**
 * `keepInfluences` needs `ranked.rows`. It keeps the order, and what is read from that is worked out when first asked for.
 * The input has `inputRows`, of which a label's ranking lacks those that are masked. They have no influence.
 */
export function errorsOf(
  ranked: Ranked,
  areas: Areas,
  settings: Settings,
  keepInfluences: boolean,
  inputRows = ranked.length,
): AreaErrors {
  const sides = sidesOf(ranked, settings);
  if (!keepInfluences) return { ...rowsBehind(ranked, sides), variances: variancesOf(ranked, areas, sides, settings) };
  const order = ranked.copyOrder();
  const sortedInfluences: PairSource = (use) =>
    eachInfluence(order, areas, sides, (block, start, count) =>
      use(block, (order.rows as Uint32Array).subarray(start, start + count)),
    );
  let [variances, influences]: (Float64Array | undefined)[] = [];
  return {
    ...rowsBehind(ranked, sides),
    sortedInfluences: inputRows === ranked.length ? sortedInfluences : undefined,
    get variances() {
      variances ??= variancesOf(order, areas, sides, settings);
      return variances;
    },
    get influences() {
      influences ??= inInputOrder(sortedInfluences, inputRows);
      return influences;
    },
  };
}

function rowsBehind(ranked: Ranked, sides: Sides): Pick<AreaErrors, 'varianceRows' | 'rows' | 'fewestRows'> {
  const { positives, negatives } = sides;
  const rows = scarcer(sides);
  // Welch's count for a sum of two classes' variances.
  const aucRows = (1 / positives + 1 / negatives) ** 2 / (positives ** -3 + negatives ** -3);
  // Where negatives weigh more, AP hangs on the few of them that weigh as much as all the positives.
  const apRows = Math.min(rows, Math.fround((ranked.positives / ranked.negatives) * negatives));
  return { varianceRows: [Math.fround(aucRows), apRows], rows, fewestRows: rows };
}

function inInputOrder(source: PairSource, length: number): Float64Array {
  const ordered = new Float64Array(2 * length);
  source((pairs, rows) => {
    for (let at = 0; at < rows.length; at++) {
      ordered[2 * rows[at]] = pairs[2 * at];
      ordered[2 * rows[at] + 1] = pairs[2 * at + 1];
    }
  });
  return ordered;
}

/** Undefined if the rows are too few. `variances` may be those of a difference. */
export function estimateArea(
  area: 'rocAuc' | 'averagePrecision',
  value: number,
  { varianceRows, rows, fewestRows, precision }: AreaErrors,
  variances: Float64Array,
): Estimate | undefined {
  const isAuc = area === 'rocAuc';
  const isEnough = isAuc
    ? rows >= LEAST_ROWS / 2 && fewestRows >= 2
    : Math.min(fewestRows, varianceRows[1]) >= LEAST_ROWS;
  const variance = isAuc ? variances[0] : variances[1] * (precision?.shortfall ?? 1);
  return isEnough ? { value, variance, rows: varianceRows[+!isAuc] } : undefined;
}

/** DeLong's symmetric interval holds while the scarcer class has about this many rows' worth of misranked pairs. */
const LEAST_MISRANKED = 7;

/** In standard errors. Past this, what is left after correcting a bias is itself too much. */
const MOST_BIAS = 2.5;

export function areaInterval(
  area: 'rocAuc' | 'averagePrecision',
  value: number,
  errors: AreaErrors,
  { z }: Settings,
): Interval | Omission {
  const estimate = estimateArea(area, value, errors, errors.variances);
  if (!estimate) return 'few-rows';
  if (!(estimate.variance > 1e-28)) return 'zero-width';
  const reach = reachOf(estimate, z);
  if (area === 'rocAuc' && errors.rows * Math.min(value, 1 - value) >= LEAST_MISRANKED) return around(value, reach);
  const bias = area === 'rocAuc' ? 0 : (errors.precision?.bias ?? 0);
  if (bias > Math.min(value, MOST_BIAS * Math.sqrt(estimate.variance))) return 'few-rows';
  const [low, high] = aroundOnLogits(value - bias, reach);
  const drop = area === 'rocAuc' ? (value - 0.5) / errors.rows : dropInPrecision(errors);
  if (drop === 0) return [low, high];
  // The variance knows nothing of a bad row that the sample happened to miss. One is allowed for, as one more error.
  return drop > 0 ? [value - Math.hypot(value - low, drop), high] : [low, value + Math.hypot(high - value, drop)];
}

/**
 * A negative of weight v·P ranked first costs AP up to v·ln(1 + 1/v). That is the worst place for one, so a sixth of
 * what a negative weighs beyond a positive is enough to hold the level in simulations.
 */
function dropInPrecision({ rows, varianceRows }: AreaErrors): number {
  const share = (1 / varianceRows[1] - 1 / rows) / 6;
  return share > 0 ? share * Math.log1p(1 / share) : 0;
}
