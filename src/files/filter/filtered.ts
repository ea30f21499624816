// A table of the rows that meet some conditions. They keep their places, and only their faults count.

import { flatColumn } from '../../dataset/column.js';
import { Selection } from '../../dataset/selection.js';
import { type Engine, selectEngine } from '../../engine/engine.js';
import { LISTED_BAD_ROWS, mergeBadRows } from '../../tally/provenance.js';
import type { OpenHints } from '../open.js';
import type { Partition } from '../partitions.js';
import { type Chunk, type Chunks, type Fault, type Span, type Table, type Wanted, wrapTable } from '../table.js';
import { type Condition, conditionsOf } from './conditions.js';
import { withDerived } from './derived.js';
import { checkForm, faultsIn, isJoined, wantedAs } from './measures.js';
import { Test } from './tests.js';

/** False if a file's folders show that none of its rows can meet the conditions. */
export function mayMatch(partition: Partition, conditions: readonly Condition[]): boolean {
  const marks = Uint8Array.of(1);
  for (const condition of conditions)
    if (Object.hasOwn(partition, condition.column))
      new Test(condition).narrow(flatColumn(new Uint8Array(1), [partition[condition.column]]), marks);
  return marks[0] === 1;
}

/** Refuses the first fault in a row that is still marked, or passes over all such rows and clears their marks. */
function settle(chunk: Chunk, faults: readonly Fault[], marks: Uint8Array, skipsBadRows: boolean): Chunk['badRows'] {
  const bad: Fault[] = [];
  for (const fault of faults.filter(({ row }) => marks[row]).sort((a, b) => a.row - b.row)) {
    if (!marks[fault.row]) continue;
    if (!(skipsBadRows && fault.isBadRow)) throw fault.refusal();
    marks[fault.row] = 0;
    bad.push(fault);
  }
  const locations = bad.slice(0, LISTED_BAD_ROWS).map(({ row, wanted }) => chunk.locate(row, wanted));
  return mergeBadRows(chunk.badRows, bad.length > 0 ? { count: bad.length, locations } : undefined);
}

/** Made apart from the chunk, so that keeping it does not keep the chunk's arrays. */
const locatorOf =
  (locate: Chunk['locate'], selection: Selection): Chunk['locate'] =>
  (row, wanted) =>
    locate(selection.isAll ? row : (selection.rows[row] ?? 0), wanted);

function selected(engine: Engine, { columns, locate }: Chunk, width: number, marks: Uint8Array): Chunk {
  const selection = Selection.byMark(engine, marks)(1);
  return {
    rows: selection.count,
    columns: columns.slice(0, width).map((column) => selection.ofColumn(column)),
    locate: locatorOf(locate, selection),
  };
}

/** The table as the hints ask for it: with the columns that are worked out, and without the rows that are filtered out. */
export function withFilter(given: Table, hints: OpenHints): Table {
  const table = withDerived(given, hints.derived ?? []);
  const tests = conditionsOf(hints).map((condition) => new Test(condition));
  if (table === given && tests.length === 0) return table;
  const engine = selectEngine(hints.engine);
  const defersFaults = tests.length > 0 && !isJoined(table);

  async function* read(wanted: readonly Wanted[], span?: Span): Chunks {
    const tested = tests.map(({ condition: { column, measure }, mayMatch }) => ({
      ...wantedAs(table, column, measure),
      mayMatch,
    }));
    const chunks = table.read([...wanted.map((one) => ({ ...one, defersFaults })), ...tested], span);
    for (let next = await chunks.next(); ; next = await chunks.next()) {
      if (next.done) return next.value;
      const chunk = next.value;
      const marks = new Uint8Array(chunk.rows).fill(1);
      let { faults = [] } = chunk;
      for (const [index, test] of tests.entries()) {
        const [at, { column }] = [wanted.length + index, tested[index]];
        checkForm(chunk, at, column, test.condition.measure);
        const unread = faults.filter((fault) => fault.wanted === at && marks[fault.row]);
        const results = test.narrow(chunk.columns[at], marks);
        if (test.allowsAnyCell) faults = faults.filter((fault) => fault.wanted !== at);
        else {
          // The reader left these as missing, which must not decide their rows.
          for (const { row } of unread) marks[row] = 1;
          faults = faults.concat(faultsIn(chunk, at, column, results, test.fault));
        }
      }
      const badRows = settle(chunk, faults, marks, !!hints.skipBadRows);
      yield { ...selected(engine, chunk, wanted.length, marks), badRows };
    }
  }
  return wrapTable(table, { columns: table.columns, read }, (part) => part);
}
