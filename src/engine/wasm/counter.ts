import type { NumericArray } from '../arrays.js';
import type { Axis, Counter } from '../engine.js';
import { encode } from './encode.js';
import { rowOutcomes, sumIndicators } from './indicators.js';
import { keep } from './keep.js';
import { Tabulation } from './tabulate.js';
import { homes, WINDOW_ROWS, type Workspace } from './workspace.js';

/** Columns from `allocate` are read by the workspace that they live in. */
export const beside = (array: NumericArray, main: Workspace): Workspace =>
  (array.length > WINDOW_ROWS && homes.get(array.buffer)) || main;

export function wasmCounter(main: Workspace): Counter {
  const besideAxis = (axis: Axis): Workspace =>
    (axis.length > WINDOW_ROWS && homes.get(axis.read(0, 1).buffer)) || main;
  return {
    tabulate: (axes, weights, sink) => {
      const workspace = besideAxis(axes[0]);
      return workspace.withTables(() => new Tabulation(workspace, axes, weights, sink).run());
    },
    encode: (axis, ids) => encode(besideAxis(axis), axis, ids),
    keep: (...parameters) => keep(main, ...parameters),
    sumIndicators: (...parameters) => sumIndicators(main, ...parameters),
    rowOutcomes: (...parameters) => rowOutcomes(main, ...parameters),
  };
}
