// The tables in which Arrow describes its data. A read past the end throws, and no list is longer than the bytes that hold it.

const decoder = /* @__PURE__ */ new TextDecoder('utf-8', { ignoreBOM: true });

/** Fields are numbered from 0, in the order of Arrow's Schema.fbs, Message.fbs and File.fbs. A union takes two. */
export class FlatTable {
  private constructor(
    readonly view: DataView,
    private readonly start: number,
  ) {}

  static root({ buffer, byteOffset, length }: Uint8Array): FlatTable {
    const view = new DataView(buffer, byteOffset, length);
    return new FlatTable(view, view.getUint32(0, true));
  }

  /** A signed integer of 1, 2, 4 or 8 bytes. */
  integer(field: number, size: number, absent = 0): number {
    const at = this.locate(field);
    return at ? this.integerAt(at, size) : absent;
  }

  integerAt(at: number, size = 8): number {
    const { view } = this;
    if (size === 8) return view.getUint32(at, true) + 2 ** 32 * view.getInt32(at + 4, true);
    return size === 4 ? view.getInt32(at, true) : size === 2 ? view.getInt16(at, true) : view.getInt8(at);
  }

  table(field: number): FlatTable | undefined {
    const at = this.locate(field);
    return at ? this.tableAt(at) : undefined;
  }

  tables(field: number): FlatTable[] {
    return this.list(field, 4, (at) => this.tableAt(at));
  }

  /** `read` is given where each item of `size` bytes lies. */
  list<T>(field: number, size: number, read: (at: number) => T): T[] {
    const [first, length] = this.items(field, size);
    const items: T[] = [];
    for (let index = 0; index < length; index++) items.push(read(first + index * size));
    return items;
  }

  text(field: number): string {
    const [first, length] = this.items(field, 1);
    return decoder.decode(new Uint8Array(this.view.buffer, this.view.byteOffset + first, length));
  }

  private items(field: number, size: number): [first: number, length: number] {
    const at = this.locate(field);
    if (!at) return [0, 0];
    const start = at + this.view.getUint32(at, true);
    const length = this.view.getUint32(start, true);
    if (start + 4 + length * size > this.view.byteLength) throw new Error('a list runs past the end of its message');
    return [start + 4, length];
  }

  private tableAt(at: number): FlatTable {
    const distance = this.view.getUint32(at, true);
    if (distance === 0) throw new Error('a table holds itself');
    return new FlatTable(this.view, at + distance);
  }

  /** 0 if the field is absent. */
  private locate(field: number): number {
    const { view, start } = this;
    const [slots, slot] = [start - view.getInt32(start, true), 4 + 2 * field];
    const offset = slot < view.getUint16(slots, true) ? view.getUint16(slots + slot, true) : 0;
    return offset && start + offset;
  }
}
