import type { NumericArray } from '../arrays.js';
import type { Axis, Engine } from '../engine.js';
import { homeOf } from './allocate.js';
import { encode } from './encode.js';
import { rowOutcomes, sumIndicators } from './indicators.js';
import { argmax, binaryLosses, extent, matrixLosses, sumLosses } from './scores.js';
import { sort } from './sort.js';
import { Tabulation } from './tabulate.js';
import { WINDOW_ROWS, Workspace } from './workspace.js';

export function wasmEngine(module: WebAssembly.Module): Engine {
  const main = new Workspace(module);
  // Columns from `allocate` are read by the workspace that they live in.
  const beside = (array: NumericArray): Workspace => (array.length > WINDOW_ROWS && homeOf(array)) || main;
  const besideAxis = (axis: Axis): Workspace => (axis.length > WINDOW_ROWS && homeOf(axis.read(0, 1))) || main;
  return {
    tabulate: (axes, weights, sink) => new Tabulation(besideAxis(axes[0]), axes, weights, sink).run(),
    encode: (axis, ids) => encode(besideAxis(axis), axis, ids),
    extent: (values) => extent(beside(values), values),
    sort: (...parameters) => sort(main, ...parameters),
    rocAuc: (rows) =>
      sort(main, rows, false, ({ marks }, { kernels }) => kernels.shareOfPairsWon(marks.byteOffset, marks.length)),
    sumLosses: (probabilities, truth) => sumLosses(beside(probabilities), probabilities, truth),
    binaryLosses: (...parameters) => binaryLosses(main, ...parameters),
    matrixLosses: (...parameters) => matrixLosses(main, ...parameters),
    argmax: (...parameters) => argmax(main, ...parameters),
    sumIndicators: (...parameters) => sumIndicators(main, ...parameters),
    rowOutcomes: (...parameters) => rowOutcomes(main, ...parameters),
  };
}
