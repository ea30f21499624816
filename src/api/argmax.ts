import { placeOfValue, productOf } from '../dataset/column.js';
import { readColumn } from '../dataset/inputs/read.js';
import type { ColumnInput, MatrixInput } from '../dataset/inputs/types.js';
import { asMatrix } from '../dataset/nesting.js';
import { asNumbers } from '../dataset/numbers.js';
import { highestColumns, highestPlanes } from '../engine/count.js';
import { selectEngine } from '../engine/engine.js';
import { AciertoError } from '../errors/error.js';
import { guarded } from '../errors/guard.js';
import { option, say } from '../errors/wording.js';
import { checkOptions } from '../options/check.js';
import { OPTION_RULES } from '../options/rules.js';
import type { Options } from '../options/types.js';

export interface ArgmaxOptions extends Pick<Options, 'engine'> {
  /** The axis of a tensor that its classes lie along, from 0, or from the end if negative. A matrix's is its columns. */
  classAxis?: number;
}

/** Each row's first highest column; or for a tensor, each element's first highest class, in row-major order. */
export function argmax(scores: ColumnInput | MatrixInput, options: ArgmaxOptions = {}): Int32Array {
  return guarded(() => {
    const { engine: choice, classAxis } = checkOptions(options, {
      engine: OPTION_RULES.engine,
      classAxis: OPTION_RULES.classAxis,
    });
    const given = asMatrix(readColumn(scores, 'scores', 'number'));
    const { rows, width = 1, itemShape = [] } = given;
    const sizes = [rows, width / productOf(itemShape), ...itemShape];
    const axis =
      classAxis === undefined ? (sizes.length === 2 ? 1 : Number.NaN) : classAxis + (classAxis < 0 ? sizes.length : 0);
    if (sizes[axis] === undefined) {
      throw new AciertoError(
        'invalid-option',
        `scores has shape [${sizes.join(', ')}].`,
        say`Say which of those axes has the classes with ${option('classAxis')}, counting from 0.`,
      );
    }
    if (sizes[axis] === 1 && rows > 0)
      throw new AciertoError(
        'invalid-column',
        'argmax needs a matrix of two or more columns: { data, shape }, or an array of rows.',
      );
    const column = asNumbers({ ...given, itemShape: undefined });
    const [engine, plane] = [selectEngine(choice), productOf(sizes.slice(axis + 1))];
    const found =
      plane === 1
        ? highestColumns(engine, column.values, sizes[axis])
        : highestPlanes(engine, column.values, sizes[axis], plane);
    if (found) return found;
    throw new AciertoError(
      'missing-value',
      'is NaN, so its row has no highest column.',
      'Fill it in, or drop the row.',
      {
        place: placeOfValue(column, column.values.findIndex(Number.isNaN)),
      },
    );
  });
}
