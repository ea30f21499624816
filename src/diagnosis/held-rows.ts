import { withDictionary } from '../dataset/axis.js';
import type { NamedColumn } from '../dataset/column.js';
import { isNested } from '../dataset/column.js';
import { copyColumn } from '../dataset/column-rows.js';
import type { Dataset } from '../dataset/dataset.js';
import { mapRoles } from '../dataset/role-rows.js';
import { Selection } from '../dataset/selection.js';
import { KEPT, SKIPPED } from '../dataset/validate-rows.js';
import { sharedStatus } from '../tally/models.js';
import type { Tally } from '../tally/tally.js';
import { checkOneValueARow, type Mask, maskOf, readMask } from './mask.js';

/** The same rows in arrays of their own. Wide labels become codes, which are bytes for up to 255 classes. */
function copyOf(dataset: Dataset): Dataset {
  const { columns, codebook } = dataset;
  const copy = (column: NamedColumn): NamedColumn => {
    const { values, dictionary, type } = column;
    const isWideLabel = (column === columns.truth || column === columns.predicted) && values.BYTES_PER_ELEMENT > 1;
    if (isWideLabel && !isNested(column) && !type) return withDictionary(codebook.engine, column);
    return { ...column, ...copyColumn(column), dictionary: dictionary?.slice() };
  };
  return dataset.with(mapRoles(columns, copy));
}

/** Some of the input's rows, as the rows that count and those that are reported as skipped. */
export interface Chosen {
  counted: Mask;
  skipped?: Selection;
}

/** A copy of a caller's rows, parted into those that count and the rest. Masks and features cover all of them. */
export class HeldRows {
  readonly counted: Dataset;
  private readonly inputRows: number;
  /** Absent if every row counts. */
  private readonly leftOut?: { rowsWith: (status: number) => Selection; skipped: Dataset };

  constructor(given: Dataset) {
    this.inputRows = given.rows;
    const status = sharedStatus([given]);
    const rowsWith = status && Selection.byMark(given.codebook.engine, status);
    this.counted = copyOf(rowsWith ? given.select(rowsWith(KEPT)) : given);
    this.leftOut = rowsWith && { rowsWith, skipped: copyOf(given.select(rowsWith(SKIPPED))) };
  }

  choose(where: NamedColumn): Chosen {
    const { engine } = this.counted.codebook;
    const mask = readMask(engine, where, this.inputRows);
    if (!this.leftOut) return { counted: mask };
    const { rowsWith } = this.leftOut;
    const [counted, skipped] = [KEPT, SKIPPED].map((status) => maskOf(engine, rowsWith(status).of(mask.bytes)));
    return { counted, skipped: skipped.selection };
  }

  /** Tells a tally of the rows that were skipped, or of a selection of them. */
  addSkipped(tally: Tally, selection?: Selection): void {
    if (!this.leftOut) return;
    const all = this.leftOut.skipped.with({}, tally.codebook);
    const skipped = selection ? all.select(selection) : all;
    tally.add(skipped, new Uint8Array(skipped.rows).fill(SKIPPED));
  }

  /** A column beside the input, cut down to the rows that count. */
  countedPartOf(column: NamedColumn): NamedColumn {
    checkOneValueARow(column, this.inputRows);
    return this.leftOut ? this.leftOut.rowsWith(KEPT).ofColumn(column) : column;
  }

  /** For each row that counts, its number in the input. Undefined if those are the same. */
  placesInInput(): Uint32Array | undefined {
    return this.leftOut?.rowsWith(KEPT).rows;
  }
}
