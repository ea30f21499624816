// The kernels that sort and sum scores.

export { binKeys } from './bins';
export { binRows } from './calibration';
export { binaryRows, matrixRows, sumLosses, toLogLosses } from './losses';
export { sumMoments } from './moments';
export { shareOfPairsWon } from './pairs';
export { binScores, claimPlaces, fillPlaces, numberRows, planBins, planBuckets } from './partition';
export { prepareSort, sortBucket } from './sort';
export { listSteps, sumSteps } from './steps';
export { ACIERTO } from '../constants';
