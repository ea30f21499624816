// The kernels that count labels. They are also embedded alone, so that a page that needs only f1() carries no more.

export { appendCodes, integerExtent, mapBytes, pad, toBytes } from './codes';
export { countBinary, countKeys, countPairs, drainCounts, foldPairs, interleave, marginKeys, packPairs } from './count';
export { widen } from './floats';
export { rowOutcomes, sumIndicators } from './indicators';
export { intern, joinCodes } from './intern';
export { keepRows } from './keep';
export { joinLanes } from './lanes';
export { drainWeights, foldWeightPairs, weigh } from './weigh';
