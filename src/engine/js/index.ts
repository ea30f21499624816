import type { Engine } from '../engine.js';
import { encode, rowOutcomes, sumIndicators, tabulate } from './counting.js';
import { argmax, binaryLosses, calibrate, extent, matrixLosses, rocAuc, sort, sumLosses } from './scores.js';

/** Plain typed-array loops: the baseline for benchmarks, the reference in tests, and what runs under a strict CSP. */
export const jsEngine: Engine = {
  tabulate,
  encode,
  extent,
  sort,
  rocAuc,
  sumLosses,
  calibrate,
  binaryLosses,
  matrixLosses,
  argmax,
  sumIndicators,
  rowOutcomes,
};
