// Columns that are worked out from others: cut(amount,10,100), day(ts), week(ts) and month(ts).

import { type Column, flatColumn } from '../../dataset/column.js';
import { groupOrderOf, rangeName } from '../../dataset/groups.js';
import { F32, typeOf } from '../../engine/arrays.js';
import { AciertoError } from '../../errors/error.js';
import { show } from '../../errors/show.js';
import { type Chunks, type Span, type Table, type Wanted, wrapTable } from '../table.js';
import { parseNumber } from '../values/spelling.js';
import { CellMap } from './cell-map.js';
import { checkForm, faultsIn, NOT_A, NUMBERS, TIMES, wantedAs } from './measures.js';
import { DAY, type Period, periodName } from './times.js';

interface Derivation {
  source: string;
  measure: 'number' | 'time';
  /** `values` are the source's cells by that measure. */
  groupsOf(values: Float64Array, source: Column): Column;
}

function byRanges(name: string, [source, ...texts]: string[]): Derivation {
  const cuts = Float64Array.from(texts, (text) => parseNumber(text) ?? Number.NaN);
  if (cuts.length === 0 || !cuts.every((cut, at) => Number.isFinite(cut) && !(cut <= cuts[at - 1])))
    throw new AciertoError(
      'invalid-option',
      `${show(name)} needs a column, and then numbers in rising order.`,
      'Write it as in cut(amount,10,100).',
    );
  const ends = [-Infinity, ...cuts, Infinity];
  const names = [null, ...ends.slice(1).map((end, at) => rangeName(ends[at], end))];
  const groupsOf = (values: Float64Array, { values: stored }: Column): Column => {
    const starts = Float64Array.from(ends.slice(0, -1), typeOf(stored) === F32 ? Math.fround : Number);
    const codes = new Int32Array(values.length);
    // A code is the number of ranges that start at the value or below it, which is 0 for NaN.
    for (let row = 0; row < codes.length; row++) {
      let code = 0;
      for (let at = 0; at < starts.length; at++) code += +(values[row] >= starts[at]);
      codes[row] = code;
    }
    return flatColumn(codes, names);
  };
  return { source: source.trim(), measure: 'number', groupsOf };
}

/** As far as a Date reaches. */
const MAX_DAY = 1e8 - 7;

function byPeriods(period: Period, source: string): Derivation {
  const [names, codeOfDay]: [(string | null)[], Map<number, number>] = [[null], new Map()];
  const codeOf = (day: number): number => {
    if (!(Math.abs(day) <= MAX_DAY)) return 0;
    if (!codeOfDay.has(day | 0)) codeOfDay.set(day | 0, names.push(periodName(period, day)) - 1);
    return codeOfDay.get(day | 0) as number;
  };
  const groupsOf = (times: Float64Array): Column => {
    const codes = new Int32Array(times.length);
    for (let row = 0, before = Number.NaN; row < codes.length; row++) {
      const day = Math.floor(times[row] / DAY);
      codes[row] = day === before ? codes[row - 1] : codeOf(day);
      before = day;
    }
    return flatColumn(codes, names);
  };
  return { source: source.trim(), measure: 'time', groupsOf };
}

function derivationOf(name: string): Derivation | undefined {
  const [order, inside] = [groupOrderOf(name), name.slice(name.indexOf('(') + 1, -1)];
  return order && (order === 'cut' ? byRanges(name, inside.split(',')) : byPeriods(order, inside));
}

/** The column that a name stands for, or is worked out from. */
export const sourceOf = (name: string): string => derivationOf(name)?.source ?? name;

/** `region,cut(amount,10)` as its two names. A choice with no such name stays whole. */
export function splitDerived(choice: string): string[] {
  const names = choice.split(/,(?![^()]*\))/).map((name) => name.trim());
  return names.some(groupOrderOf) ? names : [choice];
}

/** The table with a column for each of these names. Cells that cannot be read are left among the chunks' faults. */
export function withDerived(table: Table, names: readonly string[]): Table {
  const added = [...new Set(names)].filter((name) => !table.columns.includes(name));
  if (added.length === 0) return table;
  const derivations = new Map(
    added.map((name) => {
      const derivation = derivationOf(name) as Derivation;
      return [name, { ...derivation, cells: new CellMap(derivation.measure === 'time' ? TIMES : NUMBERS) }];
    }),
  );
  async function* read(wanted: readonly Wanted[], span?: Span): Chunks {
    const derived = wanted.map(({ column }) => derivations.get(column));
    const sources = derived.map((own, at) => (own ? wantedAs(table, own.source, own.measure) : wanted[at]));
    const chunks = table.read(sources, span);
    for (let next = await chunks.next(); ; next = await chunks.next()) {
      if (next.done) return next.value;
      const chunk = next.value;
      let { faults = [] } = chunk;
      const columns = derived.map((own, at) => {
        if (!own) return chunk.columns[at];
        checkForm(chunk, at, sources[at].column, own.measure);
        const values = own.cells.of(chunk.columns[at]);
        faults = faults.concat(faultsIn(chunk, at, sources[at].column, values, NOT_A[own.measure]));
        return own.groupsOf(values, chunk.columns[at]);
      });
      yield { ...chunk, columns, faults };
    }
  }
  return wrapTable(table, { columns: [...table.columns, ...added], read }, (part) => withDerived(part, names));
}
