import type { EncodedRows } from '../dataset/encoded-rows.js';
import { take } from '../dataset/take.js';
import type { FloatArray } from '../engine/arrays.js';
import { allocateOrder, areaOfMarks, keepSorted } from '../engine/diagnosis.js';
import type { Engine } from '../engine/engine.js';
import { sortRows, stepperOf } from '../engine/rank.js';
import { type Extent, POSITIVE, type SortedRows } from '../engine/types.js';
import { type Areas, areasOf } from '../ranking/areas.js';
import { Ranked } from '../ranking/ranked.js';
import type { Mask } from './mask.js';

/** The order of binary scores, found once. Any selection's order is then one pass over it. */
export class ScoreOrder {
  /** From the highest score to the lowest:   [ row | 2 bits of mark ] */
  private readonly entries: Uint32Array;
  private readonly marks: Uint8Array;

  constructor(
    private readonly engine: Engine,
    private readonly rows: EncodedRows,
    extent: Extent,
  ) {
    [this.entries, this.marks] = allocateOrder(engine, rows.length);
    const scored = { scores: rows.scores as FloatArray, truth: rows.truth as Uint8Array, extent };
    sortRows(engine, scored, 'rows', (sorted) => joinMarks(sorted.rows as Uint32Array, sorted.marks, this.entries));
  }

  /** For rows without weights, of which at least one is selected. */
  rocAuc({ bits, selection }: Mask): number {
    const marks = this.marks.subarray(0, selection.count);
    keepSorted(this.engine, this.entries, bits, marks);
    return areaOfMarks(this.engine, marks);
  }

  /** Areas need no scores, which saves gathering them. */
  areas(mask: Mask): Areas {
    const { order: _, ...sorted } = this.inOrder(mask);
    return areasOf(new Ranked(stepperOf(this.engine), { ...sorted, scores: new Float32Array(0) }));
  }

  /** A selection's rows in order, or all rows. `keepRows` asks for each one's place in the selection. */
  sorted(mask: Mask | undefined, keepRows: boolean): SortedRows {
    const { order, ...sorted } = this.inOrder(mask);
    const scores = withoutNegativeZeros(take(this.rows.scores as FloatArray, order));
    return { ...sorted, scores, rows: keepRows ? (mask ? take(placesIn(mask.bytes), order) : order) : undefined };
  }

  private inOrder(mask: Mask | undefined): Omit<SortedRows, 'scores'> & { order: Uint32Array } {
    const order = mask ? new Uint32Array(mask.selection.count) : this.entries.slice();
    if (mask) keepSorted(this.engine, this.entries, mask.bits, order);
    const marks = new Uint8Array(order.length);
    const positives = splitMarks(order, marks);
    return { order, marks, positives, weights: this.rows.weights && take(this.rows.weights, order) };
  }
}

function joinMarks(rows: Uint32Array, marks: Uint8Array, entries: Uint32Array): void {
  for (let at = 0; at < entries.length; at++) entries[at] = (rows[at] << 2) | marks[at];
}

/** Leaves the rows in `entries`. Returns how many are positive. */
function splitMarks(entries: Uint32Array, marks: Uint8Array): number {
  let positives = 0;
  for (let at = 0; at < entries.length; at++) {
    positives += entries[at] & POSITIVE;
    marks[at] = entries[at] & 3;
    entries[at] >>>= 2;
  }
  return positives;
}

/** As a sort leaves them, so that no threshold is -0. */
function withoutNegativeZeros(sorted: FloatArray): FloatArray {
  for (let at = sorted.length - 1; sorted[at] <= 0; at--) sorted[at] += 0;
  return sorted;
}

function placesIn(selected: Uint8Array): Uint32Array {
  const places = new Uint32Array(selected.length);
  for (let row = 0, place = 0; row < places.length; place += selected[row++]) places[row] = place;
  return places;
}
