// Two evaluations may list the same classes in different orders, as when their files' score columns were.

import { scoredColumn } from '../../dataset/encode-rows.js';
import type { EncodedRows } from '../../dataset/encoded-rows.js';
import { mapRoles } from '../../dataset/role-rows.js';
import { take } from '../../dataset/take.js';
import type { FloatArray, NumericArray } from '../../engine/arrays.js';
import type { Label, LabelKey } from '../../label.js';
import { keyOf } from '../../label.js';
import { renumbered } from '../cells.js';
import type { SumsState } from '../sums.js';
import type { Saved } from './container.js';

/** The same rows with their classes in the order of `labels`. Anything else is returned as it is, for the merge to judge. */
export function inLabelOrder(saved: Saved, labels: readonly Label[] | undefined): Saved {
  const { options, state } = saved;
  const keys = labels?.map(keyOf) as LabelKey[] | undefined;
  if (!keys || !options.labels || options.ordinal || keys.length !== state.labels.length) return saved;
  const newIdOf = new Map(keys.map((key, id) => [key, id]));
  const ids = state.labels.map((key) => newIdOf.get(key) ?? -1);
  if (ids.includes(-1) || ids.every((id, old) => id === old)) return saved;

  const { kind, width = 0 } = state.task ?? {};
  // Of two columns only the scored one is kept, and with no positive class that is whichever came second.
  if (
    kind === 'binary' &&
    width === 2 &&
    keys[scoredColumn(keys, options)] !== state.labels[scoredColumn(state.labels, options)]
  )
    return saved;
  const order = new Uint32Array(ids.length);
  for (const [old, id] of ids.entries()) order[id] = old;
  const { threshold } = options;
  const cellIds = kind === 'multilabel' ? {} : { a: ids, b: ids };
  return {
    options: {
      ...options,
      labels,
      ...(Array.isArray(threshold) && { threshold: Array.from(order, (old) => threshold[old]) }),
    },
    state: {
      ...state,
      labels: keys,
      cells: renumbered(state.cells, cellIds),
      held: state.held.map((roles) =>
        mapRoles(roles, (column) =>
          column.width === order.length ? { ...column, values: byColumn(column.values, order) } : column,
        ),
      ),
      sums: state.sums.map((sums) => sums && (kind === 'binary' ? sums : reorderSums(sums, ids))),
      rows: kind === 'binary' ? state.rows : state.rows.map((rows) => reorderRows(rows, ids, order)),
    },
  };
}

function reorderSums({ tables, vectors }: SumsState, ids: readonly number[]): SumsState {
  const { bins, byLabel } = tables;
  return {
    vectors,
    tables: {
      ...tables,
      ...(bins && { bins: renumbered(bins, { a: ids }) }),
      ...(byLabel && { byLabel: renumbered(byLabel, { a: ids }) }),
    },
  };
}

function byColumn<T extends NumericArray>(matrix: T, order: Uint32Array): T {
  const width = order.length;
  return take(
    matrix,
    new Uint32Array(matrix.length).map((_, at) => at - (at % width) + order[at % width]),
  );
}

function reorderRows(rows: EncodedRows, ids: readonly number[], order: Uint32Array): EncodedRows {
  const truth = rows.truth as Uint8Array | Int32Array;
  return {
    ...rows,
    truth: truth.length === rows.length ? truth.map((id) => ids[id]) : byColumn(truth, order),
    predicted: rows.predicted && byColumn(rows.predicted as Uint8Array, order),
    scores: byColumn(rows.scores as FloatArray, order),
  };
}
