// The kernels: pointers and lengths in, counts out. src/engine/wasm lays out the memory.

export { binKeys } from './bins';
export { binRows } from './calibration';
export * from './counting';
export { floatExtent } from './floats';
export { binaryRows, matrixRows, sumLosses, toLogLosses } from './losses';
export { argmax } from './matrix';
export { sumMoments } from './moments';
export { shareOfPairsWon } from './pairs';
export { binScores, claimPlaces, fillPlaces, numberRows, planBins, planBuckets } from './partition';
export { prepareSort, sortBucket } from './sort';
export { listSteps, sumSteps } from './steps';
export { unpackCodes } from './unpack';
