// The kernels: pointers and lengths in, counts out. src/engine/wasm lays out the memory.

export { appendCodes, integerExtent, mapBytes, pad, toBytes } from './codes';
export { countBinary, countKeys, countPairs, drainCounts, foldPairs, marginKeys, packPairs } from './count';
export { floatExtent, widen } from './floats';
export { rowOutcomes, sumIndicators } from './indicators';
export { intern, joinCodes } from './intern';
export { binaryRows, matrixRows, sumLosses, toLogLosses } from './losses';
export { argmax } from './matrix';
export { shareOfPairsWon } from './pairs';
export { binScores, claimPlaces, fillPlaces, planBins, planBuckets } from './partition';
export { prepareSort, sortBucket } from './sort';
export { drainWeights, weigh } from './weigh';
