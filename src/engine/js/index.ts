import type { Engine } from '../engine.js';
import { encode, keep, rowOutcomes, sumIndicators, tabulate } from './counting.js';
import {
  addMoments,
  argmax,
  binaryLosses,
  binKeys,
  calibrate,
  extent,
  matrixLosses,
  rocAuc,
  sort,
  sumLosses,
} from './scores.js';
import { JsStepper } from './steps.js';
import { unpackCodes } from './unpack.js';

let stepper: JsStepper | undefined;

/** Plain typed-array loops: the baseline for benchmarks, the reference in tests, and what runs under a strict CSP. */
export const jsEngine: Engine = {
  get stepper() {
    stepper ??= new JsStepper();
    return stepper;
  },
  tabulate,
  encode,
  keep,
  extent,
  sort,
  rocAuc,
  sumLosses,
  calibrate,
  addMoments,
  binKeys,
  binaryLosses,
  matrixLosses,
  argmax,
  sumIndicators,
  rowOutcomes,
  unpackCodes,
};
