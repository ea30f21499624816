import type { Engine } from '../engine.js';
import { beside, wasmCounter } from './counter.js';
import { BINARY } from './generated.js';
import { embedded } from './module.js';
import { addMoments, argmax, binaryLosses, binKeys, calibrate, extent, matrixLosses, sumLosses } from './scores.js';
import { sort } from './sort.js';
import { WasmStepper } from './steps.js';
import { unpackCodes } from './unpack.js';
import { Workspace } from './workspace.js';

export const embeddedKernels = /* @__PURE__ */ embedded(BINARY);

export function wasmEngine(module: WebAssembly.Module): Engine {
  const main = new Workspace(module);
  return {
    ...wasmCounter(main),
    stepper: new WasmStepper(main),
    extent: (values) => extent(beside(values, main), values),
    sort: (...parameters) => sort(main, ...parameters),
    rocAuc: (rows) =>
      sort(main, rows, undefined, ({ marks }, { kernels }) => kernels.shareOfPairsWon(marks.byteOffset, marks.length)),
    sumLosses: (probabilities, truth) => sumLosses(beside(probabilities, main), probabilities, truth),
    calibrate: (...parameters) => main.withTables(() => calibrate(main, ...parameters)),
    addMoments: (...parameters) => addMoments(main, ...parameters),
    binKeys: (...parameters) => binKeys(main, ...parameters),
    binaryLosses: (...parameters) => binaryLosses(main, ...parameters),
    matrixLosses: (...parameters) => matrixLosses(main, ...parameters),
    argmax: (...parameters) => argmax(main, ...parameters),
    unpackCodes: (...parameters) => unpackCodes(main, ...parameters),
  };
}
