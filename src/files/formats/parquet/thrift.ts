// Thrift's compact protocol, walked without allocating. A field starts with [ step to its id | type ], 4 bits each.

const [TRUE, FALSE, BYTE, I16, I32, I64, DOUBLE, BINARY, LIST, STRUCT] = [1, 2, 3, 4, 5, 6, 7, 8, 9, 12];
const MAX_DEPTH = 16;
const IDS = 16;

/** Finds where a struct ends, and keeps the 32-bit integers and booleans of its top two levels. */
export class ThriftWalker {
  private readonly fields = new Float64Array(IDS * IDS);
  private bytes: Uint8Array = new Uint8Array(0);
  private at = 0;
  private end = 0;

  /** Returns the end of the struct at `start`, or -1 if it, or a length that it declares, reaches past `end`. */
  walk(bytes: Uint8Array, start: number, end: number): number {
    this.bytes = bytes;
    this.at = start;
    this.end = end;
    this.fields.fill(Number.NaN);
    this.struct(0, 0);
    return this.at <= end ? this.at : -1;
  }

  /** A field of the last struct, or of the struct in its field `parent`. NaN if it was absent. */
  field(id: number, parent = 0): number {
    return this.fields[parent * IDS + id];
  }

  /** Past the end there are only zeros, which close every struct. */
  private byte(): number {
    return this.at++ < this.end ? this.bytes[this.at - 1] : 0;
  }

  /** Its low 32 bits. */
  private varint(): number {
    let value = 0;
    for (let shift = 0; shift < 70; shift += 7) {
      const byte = this.byte();
      if (shift < 32) value |= (byte & 127) << shift;
      if (byte < 128) return value >>> 0;
    }
    throw new Error('a number in a header does not end');
  }

  private zigzag(): number {
    const folded = this.varint();
    return (folded >>> 1) ^ -(folded & 1);
  }

  private struct(depth: number, parent: number): void {
    for (let id = 0, head = this.byte(); head & 15; head = this.byte()) {
      id = head >> 4 ? id + (head >> 4) : this.zigzag();
      const value = this.value(head & 15, depth + 1, id);
      if (depth <= 1 && id >= 0 && id < IDS && parent < IDS) this.fields[parent * IDS + id] = value;
    }
  }

  private value(type: number, depth: number, id: number): number {
    if (type === TRUE || type === FALSE) return +(type === TRUE);
    if (type === I16 || type === I32 || type === I64) return this.zigzag();
    if (depth > MAX_DEPTH) throw new Error('a header is nested too deeply');
    if (type === STRUCT) this.struct(depth, id);
    else if (type === LIST) this.list(depth);
    else if (type === BINARY) this.skip(this.varint());
    else if (type === BYTE || type === DOUBLE) this.skip(type === BYTE ? 1 : 8);
    else throw new Error('a header holds a field of no known type');
    return 0;
  }

  private skip(length: number): void {
    this.at += length;
  }

  /** Each item takes at least a byte, so a list that is too long soon passes the end. */
  private list(depth: number): void {
    const head = this.byte();
    const type = (head & 15) <= FALSE ? BYTE : head & 15;
    for (let left = head >> 4 === 15 ? this.varint() : head >> 4; left > 0 && this.at <= this.end; left--)
      this.value(type, depth + 1, IDS);
  }
}
