import { CLIP } from '../engine/types.js';
import { FIRST_BIN, LOG_LOSS, SQUARED_ERROR, WEIGHT } from '../tally/probabilities.js';

/** Rows whose probability lies in (lower, upper]. */
export interface ReliabilityBin {
  lower: number;
  upper: number;
  /** Their number, or their weight. */
  count: number;
  /** Their mean probability. */
  confidence: number;
  /** The share of them that came true. */
  observed: number;
}

/** The bins of equal width that hold rows. */
export function reliability(sums: Float64Array): ReliabilityBin[] {
  const count = (sums.length - FIRST_BIN) / 3;
  const bins: ReliabilityBin[] = [];
  for (let bin = 0, at = FIRST_BIN; bin < count; bin++, at += 3) {
    if (sums[at] === 0) continue;
    bins.push({
      lower: bin / count,
      upper: (bin + 1) / count,
      count: sums[at],
      confidence: sums[at + 1] / sums[at],
      observed: sums[at + 2] / sums[at],
    });
  }
  return bins;
}

const gap = ({ confidence, observed }: ReliabilityBin): number => Math.abs(confidence - observed);

const sumOver = (bins: readonly ReliabilityBin[], term: (bin: ReliabilityBin) => number): number =>
  bins.reduce((sum, bin) => sum + bin.count * term(bin), 0);

export const ece = (bins: readonly ReliabilityBin[]): number => sumOver(bins, gap) / sumOver(bins, () => 1);

export const maxCalibrationError = (bins: readonly ReliabilityBin[]): number => Math.max(...bins.map(gap));

export const observedToExpected = (bins: readonly ReliabilityBin[]): number =>
  sumOver(bins, ({ observed }) => observed) / (sumOver(bins, ({ confidence }) => confidence) || Number.NaN);

export const logLoss = (sums: Float64Array): number => sums[LOG_LOSS] / sums[WEIGHT];

/** Of the positive class for a binary task; summed over classes otherwise. */
export const brierScore = (sums: Float64Array): number => sums[SQUARED_ERROR] / sums[WEIGHT];

// D² is 1 - loss / the loss of always predicting the classes' shares. It is NaN where truth has one class.

export function d2LogLoss(sums: Float64Array, shares: readonly number[]): number {
  if (shares.filter((share) => share > 0).length < 2) return Number.NaN;
  return 1 - logLoss(sums) / shares.reduce((entropy, share) => entropy - share * Math.log(Math.max(share, CLIP)), 0);
}

export function d2Brier(sums: Float64Array, shares: readonly number[], isBinary: boolean): number {
  if (shares.filter((share) => share > 0).length < 2) return Number.NaN;
  return (
    1 - brierScore(sums) / (shares.reduce((impurity, share) => impurity + share * (1 - share), 0) / (isBinary ? 2 : 1))
  );
}
