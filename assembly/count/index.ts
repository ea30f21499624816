// The kernels that check and count labels. Every instance of the engine starts with these.

export { appendCodes, integerExtent, mapBytes, pad, toBytes } from './codes';
export { countBinary, countKeys, countPairs, drainCounts, foldPairs, interleave, marginKeys, packPairs } from './count';
export { floatExtent, widen } from './floats';
export { hasKnownCellInEachRow, rowOutcomes, sumIndicators } from './indicators';
export { intern, joinCodes } from './intern';
export { keepRows } from './keep';
export { joinLanes } from './lanes';
export { argmax } from './matrix';
export { listMistakes, sortMistakes } from './mistakes';
export { drainWeights, foldWeightPairs, weigh } from './weigh';
export { ACIERTO } from '../constants';
export { raiseHighest } from './planes';
