// The kernels that decode the pages of typed files.

export { unpackCodes } from './unpack';
export { ACIERTO } from '../constants';
