// Numbers runs of bytes in order of appearance, so that each distinct one becomes a JavaScript value once.

const HEAD = 3;

export class ByteDictionary {
  readonly values: unknown[] = [];
  /** Entries of [ hash | length | code | the bytes, padded with zeros ], in words. None lies at 0. */
  private words = new Int32Array(256);
  private end = 1;
  /** Where entries lie, by open addressing. At most a quarter are taken. */
  private slots = new Int32Array(64);

  constructor(private readonly spell: (bytes: Uint8Array) => unknown) {}

  get byteLength(): number {
    return 4 * this.end;
  }

  /** The run is written as the next entry, which is kept only if it is new. */
  codeOf(view: DataView, start: number, length: number): number {
    const { end, slots } = this;
    const size = HEAD + (length >> 2) + 1;
    if (end + size > this.words.length) this.growWords(end + size);
    const { words } = this;
    let hash = length;
    let to = end + HEAD;
    let at = start;
    for (; at + 4 <= start + length; at += 4) {
      words[to] = view.getInt32(at, true);
      hash = mix(hash, words[to++]);
    }
    let last = 0;
    for (let byte = start + length - 1; byte >= at; byte--) last = (last << 8) | view.getUint8(byte);
    words[to] = last;
    hash = mix(hash, last);
    for (let slot = hash; ; slot++) {
      const entry = slots[slot & (slots.length - 1)];
      if (entry === 0) break;
      if (words[entry] !== hash || words[entry + 1] !== length) continue;
      let same = HEAD;
      while (same < size && words[entry + same] === words[end + same]) same++;
      if (same === size) return words[entry + 2];
    }
    return this.keep(hash, length, size);
  }

  private growWords(least: number): void {
    const words = new Int32Array(2 * least);
    words.set(this.words);
    this.words = words;
  }

  private keep(hash: number, length: number, size: number): number {
    const { end, words, slots, values } = this;
    const code = values.push(this.spell(new Uint8Array(words.buffer, 4 * (end + HEAD), length))) - 1;
    words.set([hash, length, code], end);
    if (4 * code > slots.length) {
      this.slots = new Int32Array(4 * slots.length);
      for (const entry of slots) if (entry) this.place(entry);
    }
    this.place(end);
    this.end += size;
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
