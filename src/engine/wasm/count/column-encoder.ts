import { ARRAY_TYPES, I32, type NumericArray, typeOf, U8, U32, U64 } from '../../arrays.js';
import type { Axis } from '../../types.js';
import { padded, RESULT } from '../memory/heap.js';
import { type Addresses, INTERNER_SLOT_BITS, WINDOW_ROWS, type Workspace } from '../memory/workspace.js';

/** The kernels turn floats into integers exactly below this size. */
const DIRECT_RANGE = 2 ** 22;
/** A sparse cell has this many bits for each axis. */
export const MAX_CODE_BITS = 21;

export const MAX_INTERNED = 2 ** (INTERNER_SLOT_BITS - 1);

const UNKNOWN = -(2 ** 30);
const NO_IDS = /* @__PURE__ */ new Int32Array(0);

const bitsFor = (greatestCode: number): number => Math.max(1, 32 - Math.clz32(greatestCode));

/** Numbers the distinct values of a column in order of appearance. Its size is fixed; the owner restarts it when full. */
export class Interner {
  count = 0;
  readonly at: Addresses['cellInterner'];
  private readonly workspace: Workspace;
  private readonly slotBits: number;

  constructor(workspace: Workspace, at: Addresses['cellInterner'], rows: number) {
    this.workspace = workspace;
    this.at = at;
    this.slotBits = Math.min(INTERNER_SLOT_BITS, bitsFor(Math.min(rows, 2 ** 30) + 64) + 1);
    workspace.bytes.fill(0, at.slots, at.slots + (16 << this.slotBits));
  }

  get isFull(): boolean {
    return this.count + WINDOW_ROWS > MAX_INTERNED;
  }

  /** Returns the address of the values' numbers. */
  intern(values: number, rows: number, size: number): number {
    const { slots, distinct, codes } = this.at;
    this.count = this.workspace.kernels.intern(size, values, rows, slots, this.slotBits, distinct, this.count, codes);
    return codes;
  }
}

/**
 * Turns one axis into codes of `bits` bits, a window at a time. It starts by assuming 0/1 and widens when a window
 * does not fit. A code is `value - offset` while values are small integers, and an interner's number after that.
 */
export class ColumnEncoder {
  bits = 1;
  offset = 0;
  /** The greatest value that widening has met. */
  private greatest = 0;
  private interner: Interner | undefined;
  /** The id of each code met so far. */
  private ids = NO_IDS;
  private readonly axis: Axis;
  private readonly workspace: Workspace;
  private readonly at: Addresses['axes'][number];
  private type = 0;
  private address = 0;
  private rows = 0;

  constructor(axis: Axis, workspace: Workspace, index: number) {
    this.axis = axis;
    this.workspace = workspace;
    this.at = workspace.at.axes[index];
  }

  get isFull(): boolean {
    return this.interner?.isFull ?? false;
  }

  /** Whether codes are values less `offset`. */
  get isDirect(): boolean {
    return !this.interner;
  }

  /** One more than the greatest code that widening has met. */
  get size(): number {
    return this.interner?.count ?? this.greatest - this.offset + 1;
  }

  /** The address of the window's values, if they are 32-bit integers as they stand. */
  get integers(): number {
    return this.type === I32 ? this.address : 0;
  }

  /** Whether the values are their own byte codes, and so may come in long windows. */
  get isPlainBytes(): boolean {
    return this.type === U8;
  }

  /** Makes some rows the current window. */
  load(values: NumericArray): void {
    this.type = typeOf(values);
    this.rows = padded(values.length);
    this.address = this.workspace.place(values, this.type, this.at.staging);
    this.interner?.intern(this.address, this.rows, values.BYTES_PER_ELEMENT);
  }

  /** The address of the window's codes as bytes, or 0 if they need more bits. Plain bytes pass unchecked. */
  toBytes(): number {
    return this.type === U8 ? this.address : this.toCheckedBytes();
  }

  toCheckedBytes(): number {
    const { kernels } = this.workspace;
    const seen = this.interner
      ? kernels.toBytes(I32, this.interner.at.codes, this.rows, 0, this.at.codes)
      : kernels.toBytes(this.type, this.address, this.rows, this.offset, this.at.codes);
    return seen >>> this.bits ? 0 : this.at.codes;
  }

  /** keys = prefixes << bits | codes. Returns `keys`, or 0 if the codes need more bits. */
  appendTo(prefixes: number, keys = this.at.codes): number {
    const { kernels } = this.workspace;
    const seen = this.interner
      ? kernels.appendCodes(I32, this.interner.at.codes, this.rows, 0, this.bits, prefixes, keys)
      : kernels.appendCodes(this.type, this.address, this.rows, this.offset, this.bits, prefixes, keys);
    return seen >>> this.bits ? 0 : keys;
  }

  /** Widens the coding until the current window fits. Earlier codes may change their meaning. */
  widen(): void {
    if (!this.interner && !this.widenRange()) {
      this.restart();
      this.interner = new Interner(this.workspace, this.at.interner, this.axis.length);
      this.interner.intern(this.address, this.rows, ARRAY_TYPES[this.type].BYTES_PER_ELEMENT);
    }
    if (this.interner) this.bits = bitsFor(this.interner.count - 1);
  }

  /** Forgets all codes. */
  restart(): void {
    this.interner = undefined;
    this.ids = NO_IDS;
    this.offset = 0;
    this.greatest = 0;
    this.bits = 1;
  }

  idOf(code: number): number {
    return this.knownId(code) ?? this.learn(code);
  }

  knownId(code: number): number | undefined {
    return code < this.ids.length && this.ids[code] !== UNKNOWN ? this.ids[code] : undefined;
  }

  /** Replaces codes by their ids. */
  toIds(codes: Int32Array): Int32Array {
    let { ids } = this;
    for (let row = 0; row < codes.length; row++) {
      const code = codes[row];
      if (code >= ids.length || ids[code] === UNKNOWN) {
        this.learn(code);
        ids = this.ids;
      }
      codes[row] = ids[code];
    }
    return codes;
  }

  private learn(code: number): number {
    if (code >= this.ids.length) {
      const known = this.ids;
      this.ids = new Int32Array(1 << Math.max(this.bits, bitsFor(code))).fill(UNKNOWN);
      this.ids.set(known);
    }
    const values = this.workspace.views[this.type];
    const value = this.interner
      ? values[this.interner.at.distinct / values.BYTES_PER_ELEMENT + code]
      : code + this.offset;
    const id = this.axis.idOf(value);
    this.ids[code] = id;
    return id;
  }

  /** Offsets and sizes are powers of two that only grow, so a column is widened a few times at most. */
  private widenRange(): boolean {
    const { kernels, doubles, at } = this.workspace;
    kernels.appendCodes(this.type, this.address, this.rows, -DIRECT_RANGE, 0, at.zeros, this.at.codes);
    kernels.integerExtent(this.at.codes, this.rows, RESULT);
    const least = Math.min(doubles[RESULT / 8] - DIRECT_RANGE, this.offset);
    const greatest = Math.max(doubles[RESULT / 8 + 1] - DIRECT_RANGE, this.greatest);
    const wrapped = least < 0 && (this.type === U32 || this.type === U64);
    if (wrapped || greatest - least >= 1 << (MAX_CODE_BITS - 1)) return false;

    const offset = least < 0 ? -(1 << (32 - Math.clz32(-least - 1))) : 0;
    const bits = Math.max(this.bits, bitsFor(greatest - offset));
    const scattered = 1 << bits > 256 + 8 * this.axis.length;
    if (scattered && ARRAY_TYPES[this.type].BYTES_PER_ELEMENT >= 4) return false;
    if (offset !== this.offset) this.ids = NO_IDS;
    this.offset = offset;
    this.greatest = greatest;
    this.bits = bits;
    return true;
  }
}
