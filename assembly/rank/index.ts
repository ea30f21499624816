// The kernels that sort and sum scores.

export { binKeys } from './bins';
export { binRows } from './calibration';
export { claimGroupPlaces, flagAtCutoffs, listOnes, logSoftmax, transpose } from './columns';
export { dealPairs, orderPairs, spreadInfluences, stepInfluences, sumPulls, sumSquaredGaps } from './influences';
export { keepRange } from './range';
export { rankLabels } from './label-ranks';
export { findSlots, indexPivots, keepSlots, listCorners, listPivots, sumPairsLost, weighSlots } from './lookup';
export { maskScores } from './masks';
export { rankRows, sumRows } from './matrix-rows';
export { binaryRows, lossGaps, sumLosses, toLogLosses } from './losses';
export { sumMoments } from './moments';
export { shareOfPairsWon } from './pairs';
export { binScores, claimPlaces, fillPlaces, numberRows, planBins, planBuckets } from './partition';
export { prepareSort, sortBucket } from './sort';
export { listSteps, sumClasses, sumSteps, weighSteps } from './steps';
export { ACIERTO } from '../constants';
