import type { Engine } from '../engine/engine.js';
import type { Axis } from '../engine/types.js';
import { AciertoError } from '../errors/error.js';
import { show, showCount } from '../errors/show.js';
import { compareKeys, isMissing, keyOf, type Label } from '../label.js';
import { axisOf, encodeIds } from './axis.js';
import type { Column } from './column.js';

const MAX_GROUPS = 100_000;

export const CUT_OR_DAY = 'In a file, cut(amount,10,100) groups numbers by ranges, and day(ts) groups times by days.';

/** A group's value in one column. Unlike a class it may be a fraction, or null for rows that have none. */
export type GroupValue = Label | null;

/** One column's values, numbered. */
class Factor {
  readonly values: GroupValue[] = [];
  private readonly ids = new Map<unknown, number>();

  constructor(readonly name: string) {}

  readonly idOf = (value: unknown): number => {
    const key = isMissing(value) ? null : (keyOf(value) ?? value);
    if (key !== null && typeof key !== 'number' && keyOf(key) === undefined) {
      throw new AciertoError(
        'invalid-column',
        `The group column ${show(this.name)} holds ${show(value)}.`,
        'Group by text, numbers or booleans.',
      );
    }
    let id = this.ids.get(key);
    if (id === undefined) {
      if (this.values.length === MAX_GROUPS) throw tooMany([this.name]);
      id = this.values.push(key as GroupValue) - 1;
      this.ids.set(key, id);
    }
    if (typeof value === 'boolean') this.values[id] = value;
    return id;
  };

  /** Returns a function that forgets later values, and a later `true` or `false` that renamed 1 or 0. */
  checkpoint(): () => void {
    const size = this.values.length;
    const bits = [0, 1].flatMap((key) => this.ids.get(key) ?? []).map((id) => ({ id, value: this.values[id] }));
    return () => {
      for (const value of this.values.splice(size)) this.ids.delete(keyOf(value) ?? value);
      for (const { id, value } of bits) this.values[id] = value;
    };
  }
}

function tooMany(names: readonly string[]): AciertoError {
  const by = names.map(show).join(' and ');
  return new AciertoError(
    'limit-exceeded',
    `Grouping by ${by} makes more than ${showCount(MAX_GROUPS)} groups, which is the limit.`,
    `Group by a column with fewer values, not an id. ${CUT_OR_DAY}`,
  );
}

/** Numbers the pairs of an earlier crossing's id and one more column's id. */
class Crossing {
  readonly pairs: number[] = [];
  private readonly ids = new Map<number, number>();

  constructor(private readonly names: readonly string[]) {}

  /** `pair` is earlier * MAX_GROUPS + id. */
  readonly idOf = (pair: number | bigint): number => {
    let id = this.ids.get(pair as number);
    if (id === undefined) {
      if (this.pairs.length === MAX_GROUPS) throw tooMany(this.names);
      id = this.pairs.push(pair as number) - 1;
      this.ids.set(pair as number, id);
    }
    return id;
  };

  checkpoint(): () => void {
    const size = this.pairs.length;
    return () => {
      for (const pair of this.pairs.splice(size)) this.ids.delete(pair);
    };
  }
}

/** Numbers the combinations of some group columns. With no columns, every row is in group 0. */
export class GroupDictionary {
  private readonly factors: Factor[];
  private readonly crossings: Crossing[];

  constructor(readonly names: readonly string[]) {
    this.factors = names.map((name) => new Factor(name));
    this.crossings = names.slice(1).map(() => new Crossing(names));
  }

  get size(): number {
    return this.crossings.at(-1)?.pairs.length ?? this.factors[0]?.values.length ?? 1;
  }

  /** The rows' group ids, from one column for each name. */
  axis(engine: Engine, columns: readonly Column[]): Axis {
    return this.crossings.reduce(
      (earlier, crossing, index) => crossed(engine, earlier, columns[index + 1], this.factors[index + 1], crossing),
      axisOf(columns[0], this.factors[0].idOf),
    );
  }

  idOf(values: readonly GroupValue[]): number {
    const ids = values.map((value, index) => this.factors[index].idOf(value));
    return this.crossings.reduce(
      (earlier, crossing, index) => crossing.idOf(earlier * MAX_GROUPS + ids[index + 1]),
      ids[0] ?? 0,
    );
  }

  valuesOf(group: number): GroupValue[] {
    const values: GroupValue[] = [];
    let id = group;
    for (let index = this.crossings.length; index > 0; index--) {
      const pair = this.crossings[index - 1].pairs[id];
      values.unshift(this.factors[index].values[pair % MAX_GROUPS]);
      id = Math.floor(pair / MAX_GROUPS);
    }
    return this.factors.length ? [this.factors[0].values[id], ...values] : [];
  }

  /** Returns a function that forgets whatever was learnt after this call. */
  checkpoint(): () => void {
    const undoes = [...this.factors, ...this.crossings].map((part) => part.checkpoint());
    return () => {
      for (const undo of undoes) undo();
    };
  }
}

/** The engine cannot be called from inside an axis that it is reading, so both columns are encoded beforehand. */
function crossed(engine: Engine, earlier: Axis, column: Column, factor: Factor, crossing: Crossing): Axis {
  const [left, right] = [earlier, axisOf(column, factor.idOf)].map((axis) => encodeIds(engine, axis));
  // Pairs are numbered densely while they are counted, so that the engine can index a table by them.
  const span = factor.values.length;
  let window = new Float64Array(0);
  return {
    length: left.length,
    idOf: (pair) => crossing.idOf(Math.floor(Number(pair) / span) * MAX_GROUPS + (Number(pair) % span)),
    read(start, end) {
      if (window.length !== end - start) window = new Float64Array(end - start);
      return pairUp(left, right, span, start, window);
    },
  };
}

function pairUp(left: Int32Array, right: Int32Array, span: number, start: number, pairs: Float64Array): Float64Array {
  for (let at = 0; at < pairs.length; at++) pairs[at] = left[start + at] * span + right[start + at];
  return pairs;
}

/** What the values of a group column are, if they have an order of their own. */
export type GroupOrder = 'day' | 'week' | 'month' | 'cut';

/** By the column's name, such as `day(ts)`, which lasts through threads and saved states. */
export const groupOrderOf = (name: string): GroupOrder | undefined =>
  /^(day|week|month|cut)\(.+\)$/s.exec(name)?.[1] as GroupOrder | undefined;

/** The value of the group with `from <= x < to`. */
export const rangeName = (from: number, to: number): string => `[${from}, ${to})`.replaceAll('Infinity', 'inf');

/** NaN unless the value is a range's name. */
function startOfRange(value: Label): number {
  const start = typeof value === 'string' && value[0] === '[' && /^\[(\S+), \S+\)$/.exec(value)?.[1];
  return start ? Number(start.replace('inf', 'Infinity')) : Number.NaN;
}

/** Ranges come by their start, before any other value. */
function compareRanges(a: Label, b: Label): number {
  const [left, right] = [startOfRange(a), startOfRange(b)];
  return +Number.isNaN(left) - +Number.isNaN(right) || left - right;
}

/** Column by column as labels sort, with ranges in their order and null last. */
export function compareGroups(a: readonly GroupValue[], b: readonly GroupValue[]): number {
  for (const [index, left] of a.entries()) {
    const right = b[index];
    if (left === right) continue;
    if (left === null || right === null) return left === null ? 1 : -1;
    const order =
      compareRanges(left, right) || compareKeys(keyOf(left) ?? (left as number), keyOf(right) ?? (right as number));
    if (order) return order;
  }
  return 0;
}
