// The kernels that decode the pages of Parquet files. They may read and write up to 64 bytes past the end of their data.

export { unpackBits, unpackRuns } from './unpack';
export { countLevel, findRowStarts, spreadValues } from './levels';
export { gatherEntries, joinStreams, narrowIntegers } from './values';
export { joinPrefixes, sumDeltas } from './deltas';
export { lookUpCells } from './cells';
export { decodeSnappy } from './snappy';
export { ACIERTO } from '../constants';
