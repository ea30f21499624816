// A leaf's entries as a column: lists get their offsets, and missing values their places.

import { BOOLEANS, type Column, flatColumn, type Lists, valueAt } from '../../../dataset/column.js';
import { columnOfHalves } from '../../../dataset/floats.js';
import { ARRAY_TYPES, type NumericArray, U8 } from '../../../engine/arrays.js';
import { type DecodingMemory, Region } from '../../../engine/decode.js';
import type { Wanted } from '../../table.js';
import { itemShapeOf } from './item-shape.js';
import type { Entries, LeafReader } from './leaf.js';
import { pickEntries } from './picking.js';
import { type Route, takesAll } from './schema.js';

/** The places of a column's values. Without `levels` each has a value, and otherwise those whose level is `level`. */
interface Slots {
  count: number;
  values: number;
  levels?: number;
  level: number;
  lists?: Lists;
}

const BOOLEANS_OR_NULL = [...BOOLEANS, null];
const HALF_NAN = 0x7e00;

function arrayAt({ bytes }: DecodingMemory, type: number, address: number, length: number): NumericArray {
  return new ARRAY_TYPES[type](bytes.buffer, address, length);
}

/** A byte for each key of a map: 1 where it is spelt as `text`. */
export function matchKeys({ memory, values: decoder }: LeafReader, entries: Entries, text: string): Uint8Array {
  const { queue, kind, dictionary } = decoder;
  const values = arrayAt(memory, queue.size === 1 ? U8 : kind.array, entries.values, entries.valueCount);
  const isKey = (kind.name === 'booleans' ? BOOLEANS : dictionary?.entries)?.map((key) => `${key}` === text);
  const keys = flatColumn(values, isKey);
  return new Uint8Array(keys.rows).map((_, at) => +(isKey ? (valueAt(keys, at) as boolean) : `${values[at]}` === text));
}

export class ColumnAssembler {
  private readonly memory: DecodingMemory;
  private readonly regions: Record<
    'spread' | 'marks' | 'levels' | 'offsets' | 'hasList' | 'sources' | 'picked',
    Region
  >;
  /** Room for one value, or for a mark for each level. */
  private readonly small: number;
  /** Once small integers have had a null among them: 0, 1, 2 and so on, and then null. */
  private integers: readonly unknown[] | undefined;

  constructor(
    private readonly reader: LeafReader,
    private readonly route: Route,
    private readonly use: Wanted['use'],
    private readonly isOrdered: boolean,
  ) {
    const { memory } = reader;
    const region = (): Region => new Region(memory);
    this.memory = memory;
    this.regions = {
      spread: region(),
      marks: region(),
      levels: region(),
      offsets: region(),
      hasList: region(),
      sources: region(),
      picked: region(),
    };
    this.small = memory.take(256);
  }

  /** The column's arrays are lent until the reader's next entries are taken. */
  assemble(entries: Entries, keyMatches: readonly (Uint8Array | undefined)[]): Column {
    const { steps, leaf } = this.route;
    const all: Slots = {
      count: entries.count,
      values: entries.values,
      levels: entries.definitions,
      level: leaf.definition,
    };
    const slots =
      steps.length === 0 ? all : steps.every(takesAll) ? this.inLists(entries, all) : this.picked(entries, keyMatches);
    const isTensor = steps.length > 1 && steps.every(takesAll);
    const itemShape = isTensor ? itemShapeOf(this.memory.bytes, entries, steps) : undefined;
    return { ...this.valuesIn(slots), rows: entries.rows, lists: slots.lists, ...(itemShape && { itemShape }) };
  }

  /** A list that is empty or missing has an entry, which gets no slot. */
  private inLists({ rows, count, valueCount, rowStarts, definitions }: Entries, all: Slots): Slots {
    const { memory, regions } = this;
    const words = (address: number): Int32Array => new Int32Array(memory.bytes.buffer, address, rows + 1);
    if (!definitions) return { ...all, lists: { offsets: words(rowStarts) } };
    const levels = regions.levels.reserve(count);
    const [offsetsAt, hasListAt] = [regions.offsets.reserve(4 * (rows + 1)), regions.hasList.reserve(rows)];
    const [{ bytes }, starts, offsets] = [memory, words(rowStarts), words(offsetsAt)];
    const validity = bytes.subarray(hasListAt, hasListAt + rows);
    const { definition: withItem } = this.route.steps[0];
    let [dropped, copied] = [0, 0];
    for (let row = 0; row <= rows; row++) {
      const start = starts[row];
      const level = row < rows ? bytes[definitions + start] : -1;
      offsets[row] = start - dropped;
      if (row < rows) validity[row] = +(level >= withItem - 1);
      if (level >= withItem) continue;
      if (copied < start) bytes.copyWithin(levels + copied - dropped, definitions + copied, definitions + start);
      copied = start + 1;
      dropped++;
    }
    const slots = offsets[rows];
    // Damaged levels could give a value to a list that is not there.
    if (memory.decoders.countLevel(levels, slots, all.level, all.level) !== valueCount)
      throw new Error("a list's levels are unsound");
    return { ...all, count: slots, levels: slots > valueCount ? levels : undefined, lists: listsOf(offsets, validity) };
  }

  private picked(entries: Entries, keyMatches: readonly (Uint8Array | undefined)[]): Slots {
    const { memory, regions, route } = this;
    const { rows, count, valueCount } = entries;
    const { size } = this.reader.values.queue;
    const hasLists = route.steps.some(takesAll);
    const most = hasLists ? count : rows;
    const [levels, sourcesAt] = [regions.levels.reserve(most), regions.sources.reserve(4 * most)];
    const [offsetsAt, hasListAt] = [regions.offsets.reserve(4 * (rows + 1)), regions.hasList.reserve(rows)];
    const values = regions.picked.reserve(most * size);
    const { buffer } = memory.bytes;
    const [offsets, hasList] = [new Int32Array(buffer, offsetsAt, rows + 1), new Uint8Array(buffer, hasListAt, rows)];
    const [slots, filled] = pickEntries(memory.bytes, entries, route, keyMatches, {
      isFilled: new Uint8Array(buffer, levels, most),
      sources: new Int32Array(buffer, sourcesAt, most),
      offsets,
      hasList,
    });
    if (!memory.decoders.gatherEntries(sourcesAt, 4, filled, entries.values, valueCount, size, values))
      throw new Error("a list's levels are unsound");
    const lists = hasLists ? listsOf(offsets, hasList) : undefined;
    return { count: slots, values, levels: filled < slots ? levels : undefined, level: 1, lists };
  }

  /** A missing value is NaN among floats, and one more code in a dictionary. Only other integers need a `validity`. */
  private valuesIn(slots: Slots): Omit<Column, 'rows'> {
    const { kind, queue, dictionary, greatest, keepsOrder } = this.reader.values;
    const hasGaps = slots.levels !== undefined;
    if (dictionary) {
      const values = this.spread(slots, hasGaps ? dictionary.codeOfMissing() : 0);
      return { values, dictionary: dictionary.entries, type: this.isOrdered && keepsOrder ? 'ordered' : undefined };
    }
    if (kind.name === 'halves') return columnOfHalves(this.spread(slots, HALF_NAN) as Uint16Array);
    if (kind.name === 'floats' || kind.name === 'converted')
      return {
        values: this.spread(slots, Number.NaN),
        type: kind.name === 'converted' && kind.isTime ? 'time' : undefined,
      };
    if (this.use !== 'number' && kind.name === 'booleans')
      return { values: this.spread(slots, BOOLEANS.length), dictionary: BOOLEANS_OR_NULL };
    if (this.use === 'label' && queue.size === 1 && !slots.lists && (hasGaps || this.integers)) {
      if (this.integers?.length !== greatest + 2) this.integers = [...Array(greatest + 1).keys(), null];
      return { values: this.spread(slots, greatest + 1), dictionary: this.integers };
    }
    return { values: this.spread(slots, 0), validity: this.validityOf(slots) };
  }

  private spread({ count, values, levels, level }: Slots, blank: number): NumericArray {
    const { memory, small } = this;
    const { kind, queue } = this.reader.values;
    const type = queue.size === 1 ? U8 : kind.array;
    if (levels === undefined) return arrayAt(memory, type, values, count);
    const spread = this.regions.spread.reserve(count * queue.size);
    memory.bytes.fill(0, small, small + 8);
    if (blank !== 0) arrayAt(memory, type, small, 1)[0] = blank;
    memory.decoders.spreadValues(levels, count, level, values, queue.size, small, spread);
    return arrayAt(memory, type, spread, count);
  }

  /** Looks each level up in a table that marks the one with a value. */
  private validityOf({ count, levels, level }: Slots): Uint8Array | undefined {
    if (levels === undefined) return undefined;
    const { memory, small } = this;
    const marks = this.regions.marks.reserve(count);
    memory.bytes.fill(0, small, small + level)[small + level] = 1;
    memory.decoders.gatherEntries(levels, 1, count, small, level + 1, 1, marks);
    return memory.bytes.subarray(marks, marks + count);
  }
}

const listsOf = (offsets: Int32Array, hasList: Uint8Array): Lists => ({
  offsets,
  validity: hasList.includes(0) ? hasList : undefined,
});
