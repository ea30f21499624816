// Ids of one or more columns as runs of 32-bit words, so that millions take no objects and compare quickly.
//   a whole number: [ value / 2^32, rounded down | the rest ]
//   text:           [ NARROW or WIDE | length | characters, four or two to a word ]

import { type Column, valueAt } from '../../dataset/column.js';
import { isMissing } from '../../label.js';
import { idOf } from '../values/spelling.js';

/** No whole number that a double holds starts with these. */
const NARROW = 2 ** 30;
const WIDE = NARROW + 1;

function withRoom(array: Int32Array, length: number): Int32Array {
  if (length <= array.length) return array;
  const larger = new Int32Array(Math.max(length, 2 * array.length));
  larger.set(array);
  return larger;
}

export class IdKeys {
  count = 0;
  hashes: Int32Array = new Int32Array(0);
  /** Key k is the words from starts[k] up to starts[k + 1]. */
  private starts: Int32Array = new Int32Array(1);
  private words: Int32Array = new Int32Array(0);
  private size = 0;

  clear(): void {
    this.count = this.size = 0;
  }

  /** Adds a key for each row. Returns the first row with an id that is missing or was not UTF-8, or -1. */
  append(columns: readonly Column[]): number {
    const [{ rows }] = columns;
    this.hashes = withRoom(this.hashes, this.count + rows);
    this.starts = withRoom(this.starts, this.count + rows + 1);
    let flawed = -1;
    for (let row = 0; row < rows; row++) {
      const start = this.size;
      for (let column = 0; column < columns.length; column++)
        if (!this.write(valueAt(columns[column], row)) && flawed < 0) flawed = row;
      let hash = 0;
      for (let at = start; at < this.size; at++) hash = mix(hash ^ this.words[at]);
      this.hashes[this.count++] = hash;
      this.starts[this.count] = this.size;
    }
    return flawed;
  }

  equals(key: number, others: IdKeys, other: number): boolean {
    const [start, otherStart] = [this.starts[key], others.starts[other]];
    const length = this.starts[key + 1] - start;
    if (length !== others.starts[other + 1] - otherStart) return false;
    for (let at = 0; at < length; at++) if (this.words[start + at] !== others.words[otherStart + at]) return false;
    return true;
  }

  /** A key's ids, for a message. */
  idsOf(key: number): unknown[] {
    const { words } = this;
    const ids: unknown[] = [];
    for (let at = this.starts[key]; at < this.starts[key + 1]; ) {
      const [head, tail, first] = [words[at], words[at + 1], at + 2];
      const bits = head === NARROW ? 8 : 16;
      const characterAt = (_: unknown, index: number): string =>
        String.fromCharCode((words[first + ((index * bits) >> 5)] >>> (index * bits)) & (2 ** bits - 1));
      ids.push(head < NARROW ? head * 2 ** 32 + (tail >>> 0) : Array.from({ length: tail }, characterAt).join(''));
      at = first + (head < NARROW ? 0 : Math.ceil((tail * bits) / 32));
    }
    return ids;
  }

  private write(cell: unknown): boolean {
    const id = Number.isSafeInteger(cell) ? cell : idOf(cell);
    if (Number.isSafeInteger(id)) {
      const words = this.roomFor(2);
      words[this.size++] = Math.floor((id as number) / 2 ** 32);
      words[this.size++] = id as number;
      return true;
    }
    const text = isMissing(id) ? '' : String(id);
    const isWide = /[\u0100-\uffff]/.test(text);
    const bits = isWide ? 16 : 8;
    const words = this.roomFor(3 + (text.length >> 1));
    words[this.size++] = isWide ? WIDE : NARROW;
    words[this.size++] = text.length;
    for (let at = 0; at < text.length; ) {
      let word = 0;
      for (let shift = 0; shift < 32 && at < text.length; shift += bits) word |= text.charCodeAt(at++) << shift;
      words[this.size++] = word;
    }
    return text !== '' && !(isWide && text.includes('\ufffd'));
  }

  private roomFor(count: number): Int32Array {
    if (this.size + count > this.words.length) this.words = withRoom(this.words, this.size + count);
    return this.words;
  }
}

/** The last step of MurmurHash3, in which every bit sways every other. */
function mix(word: number): number {
  const first = Math.imul(word ^ (word >>> 16), 0x85ebca6b);
  const second = Math.imul(first ^ (first >>> 13), 0xc2b2ae35);
  return second ^ (second >>> 16);
}

/** Finds keys by open addressing. A slot is a hash, and its key's number plus one. */
export class IdIndex {
  private readonly slots: Int32Array;

  constructor(private readonly keys: IdKeys) {
    this.slots = new Int32Array(2 << Math.ceil(Math.log2(1.5 * keys.count + 1)));
  }

  /** Enters all the keys. Returns the first that repeats another, and that other. */
  fill(): [number, number] | undefined {
    const { keys, slots } = this;
    for (let key = 0; key < keys.count; key++) {
      const slot = this.slotOf(keys, key);
      if (slots[slot + 1] !== 0) return [key, slots[slot + 1] - 1];
      slots[slot] = keys.hashes[key];
      slots[slot + 1] = key + 1;
    }
    return undefined;
  }

  /** The number of the key that equals one of `others`, or -1. */
  find(others: IdKeys, other: number): number {
    return this.slots[this.slotOf(others, other) + 1] - 1;
  }

  private slotOf(others: IdKeys, other: number): number {
    const { keys, slots } = this;
    const hash = others.hashes[other];
    for (let slot = (hash << 1) & (slots.length - 1); ; slot = (slot + 2) & (slots.length - 1)) {
      const key = slots[slot + 1] - 1;
      if (key < 0 || (slots[slot] === hash && keys.equals(key, others, other))) return slot;
    }
  }
}
