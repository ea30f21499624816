// Rows that belong together, such as those of one patient.

import type { NumericArray } from '../engine/arrays.js';
import type { Engine } from '../engine/engine.js';
import { keyOf } from '../label.js';
import { axisOf, encodeIds } from './axis.js';
import type { Column } from './column.js';
import { ValueDictionary } from './encode-values.js';

export interface Clusters {
  /** Each row's cluster, from 0 up to `size`. Some of those numbers may have no rows. */
  ids: Int32Array;
  size: number;
}

/** There may be as many clusters as rows, so whole numbers that lie close together are their own ids. */
export function clustersOf(engine: Engine, column: Column): Clusters {
  const own = !column.dictionary && closeIntegers(column.values);
  if (own) return own;
  const distinct = new ValueDictionary();
  const ids = encodeIds(
    engine,
    axisOf(column, (value) => distinct.codeOf(keyOf(value) ?? value)),
  );
  return { ids, size: distinct.values.length };
}

function closeIntegers(values: NumericArray): Clusters | undefined {
  const ids = new Int32Array(values.length);
  const first = Number(values[0]);
  let [least, greatest] = [0, 0];
  if (!Number.isSafeInteger(2 * first)) return undefined;
  for (let row = 0; row < ids.length; row++) {
    const offset = Number(values[row]) - first;
    if ((offset | 0) !== offset) return undefined;
    ids[row] = offset;
    if (offset < least) least = offset;
    if (offset > greatest) greatest = offset;
  }
  if (greatest - least > 1024 + 4 * ids.length) return undefined;
  for (let row = 0; least < 0 && row < ids.length; row++) ids[row] -= least;
  return { ids, size: greatest - least + 1 };
}
