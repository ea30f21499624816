// The rows of a batch that share a fate.

import { arrayLike, bytesOf, isNumericArray, type NumericArray } from '../engine/arrays.js';
import type { Counter } from '../engine/engine.js';
import { axisOfIds } from './axis.js';
import type { Batch } from './batch.js';
import type { Values } from './inputs.js';
import type { Numbers } from './numbers.js';

export class Selection {
  count = 0;

  constructor(
    private readonly engine: Counter,
    private readonly fates: Uint8Array,
    private readonly fate: number,
  ) {
    // The engine is fastest on two axes.
    engine.tabulate([axisOfIds(fates), axisOfIds(fates)], undefined, {
      add: (found, _b, _c, rows) => {
        if (found === fate) this.count += rows;
      },
    });
  }

  /** From row-major data of any width. If every row is selected, the data itself. */
  of<T extends NumericArray | readonly unknown[]>(data: T): T {
    const { fates, fate, count } = this;
    if (count === fates.length) return data;
    const width = data.length / fates.length;
    // Spreading fills holes, which `filter` would drop.
    if (!isNumericArray(data))
      return [...data].filter((_, at) => fates[Math.floor(at / width)] === fate) as unknown as T;
    const kept = arrayLike(data, count * width);
    if (kept.length > 0) this.engine.keep(bytesOf(data), fates, fate, bytesOf(kept));
    return kept;
  }

  ofColumn<T extends Values | Numbers | undefined>(column: T): T {
    return column && { ...column, rows: this.count, data: this.of(column.data) };
  }

  ofBatch(batch: Batch): Batch {
    return {
      ...batch,
      rows: this.count,
      truth: this.ofColumn(batch.truth),
      predicted: this.ofColumn(batch.predicted),
      scores: this.ofColumn(batch.scores),
      confidence: this.ofColumn(batch.confidence),
      weights: this.ofColumn(batch.weights),
      groups: batch.groups.map((column) => this.ofColumn(column)),
    };
  }
}
