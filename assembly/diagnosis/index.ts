// The kernels that answer questions about some of a dataset's rows.

export { addTerms, binByCuts, countStates, crossCodes, greatestCode, rowsWithin } from './crossing';
export { countBits, keepSorted, packBits } from './masks';
export { ACIERTO } from '../constants';
