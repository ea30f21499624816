// Lists within lists, which must all have one shape.

import { AciertoError } from '../../errors/error.js';
import type { Column, Lists } from '../column.js';
import { productOf } from '../column.js';

export const ONE_SHAPE = 'Only the outermost lists may differ in length. Pad the others, or flatten each row.';

export const unevenLists = (size: number, usual?: number): AciertoError =>
  new AciertoError(
    'invalid-column',
    `A list within a list has ${size} items${usual === undefined ? '' : `, where another has ${usual}`}.`,
    ONE_SHAPE,
  );

/** Rows that each hold some rows of `inner`, as `offsets` say. */
export function listsOfLists(inner: Column, { offsets: own, validity }: Lists, offsets: Int32Array): Column {
  const { itemShape = [] } = inner;
  const each = productOf(itemShape);
  let size = 0;
  for (let item = 0; item < inner.rows; item++) {
    if (validity?.[item] === 0) continue;
    const length = (own[item + 1] - own[item]) / each;
    size ||= length;
    if (length !== size || length === 0) throw unevenLists(length, size || undefined);
  }
  return {
    ...inner,
    rows: offsets.length - 1,
    lists: { offsets: offsets.map((item) => own[item]) },
    itemShape: size > 0 ? [size, ...itemShape] : undefined,
  };
}
