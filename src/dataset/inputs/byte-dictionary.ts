// Numbers runs of bytes in order of appearance, so that each distinct one becomes a JavaScript value once.

const HEAD = 3;

/** Four words for each length up to 16, with ones in that many bytes. */
const MASKS = /* @__PURE__ */ new Int32Array(
  new Uint8Array(17 * 16).map((_, at) => (at % 16 < at >> 4 ? 255 : 0)).buffer,
);

export class ByteDictionary {
  readonly values: unknown[] = [];
  /** Entries of [ hash | length | code | the bytes, padded with zeros to 16 or more ], in words. None lies at 0. */
  private words = new Int32Array(256);
  private end = 1;
  /** Where entries lie, by open addressing. At most a quarter are taken. */
  private slots = new Int32Array(256);

  constructor(private readonly spell: (bytes: Uint8Array) => unknown) {}

  get byteLength(): number {
    return 4 * this.end;
  }

  /** The first four words are taken with no branch on the length, which a processor could not predict. */
  codeOf(view: DataView, start: number, length: number): number {
    if (start + length + 16 > view.byteLength) return this.codeOf(padded(view, start, length), 0, length);
    const masks = 4 * Math.min(length, 16);
    const a = view.getInt32(start, true) & MASKS[masks];
    const b = view.getInt32(start + 4, true) & MASKS[masks + 1];
    const c = view.getInt32(start + 8, true) & MASKS[masks + 2];
    const d = view.getInt32(start + 12, true) & MASKS[masks + 3];
    let hash = mix(mix(mix(mix(length, a), b), c), d);
    for (let at = 16; at < length; at += 4) hash = mix(hash, wordAt(view, start, length, at));
    const { words, slots } = this;
    for (let slot = hash; ; slot++) {
      const entry = slots[slot & (slots.length - 1)];
      if (entry === 0) return this.keep(view, start, length, hash);
      const first = entry + HEAD;
      const differences = (words[first] ^ a) | (words[first + 1] ^ b) | (words[first + 2] ^ c) | (words[first + 3] ^ d);
      if (differences | (words[entry] ^ hash) | (words[entry + 1] ^ length)) continue;
      let at = 16;
      while (at < length && words[first + (at >> 2)] === wordAt(view, start, length, at)) at += 4;
      if (at >= length) return words[entry + 2];
    }
  }

  private keep(view: DataView, start: number, length: number, hash: number): number {
    const { end, slots, values } = this;
    this.end += HEAD + Math.max(4, Math.ceil(length / 4));
    if (this.end > this.words.length) {
      const old = this.words;
      this.words = new Int32Array(2 * this.end);
      this.words.set(old);
    }
    const bytes = new Uint8Array(this.words.buffer, 4 * (end + HEAD), length);
    bytes.set(new Uint8Array(view.buffer, view.byteOffset + start, length));
    const code = values.push(this.spell(bytes)) - 1;
    this.words.set([hash, length, code], end);
    if (4 * code > slots.length) {
      this.slots = new Int32Array(4 * slots.length);
      for (const entry of slots) if (entry) this.place(entry);
    }
    this.place(end);
    return code;
  }

  private place(entry: number): void {
    const { slots } = this;
    let slot = this.words[entry];
    while (slots[slot & (slots.length - 1)]) slot++;
    slots[slot & (slots.length - 1)] = entry;
  }
}

function mix(hash: number, word: number): number {
  const product = Math.imul(hash ^ word, 0x9e3779b1);
  return product ^ (product >>> 15);
}

const wordAt = (view: DataView, start: number, length: number, at: number): number =>
  view.getInt32(start + at, true) & MASKS[4 * Math.min(length - at, 4)];

/** For a run so near the end of its buffer that whole words cannot be read there. */
function padded({ buffer, byteOffset }: DataView, start: number, length: number): DataView {
  const bytes = new Uint8Array(length + 16);
  bytes.set(new Uint8Array(buffer, byteOffset + start, length));
  return new DataView(bytes.buffer);
}
