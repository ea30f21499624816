// Cutting JSON text into windows of whole records.

import { CR, LF, SCAN_WINDOW } from '../../io/scanning.js';
import { fileError, readBytes, type Source } from '../../io/source.js';
import { lenientText } from '../../io/utf8.js';
import { LINE_TOO_LONG, MAX_LINE } from '../../table.js';
import { arrayFault } from './faults.js';
import type { Records } from './records.js';

/** A line at the limit, with its CRLF. */
const LONGEST = MAX_LINE + 2;
/** With fewer in a window, the work for each window weighs more than the cache that a longer one would lose. */
const FEW_LINES = 1024;

const [QUOTE, COMMA, OPEN_LIST, BACKSLASH, OPEN_OBJECT, CLOSE_OBJECT] = [34, 44, 91, 92, 123, 125];
export const CLOSE_LIST = 93;

/** The offset of the next line break, or the length. */
export function endOfLine(bytes: Uint8Array, from: number): number {
  let at = from;
  while (at < bytes.length && bytes[at] !== LF && bytes[at] !== CR) at++;
  return at;
}

/** The offset of the comma or bracket that ends an item of an array, or the length. */
export function endOfItem(bytes: Uint8Array, from: number): number {
  for (let at = from, depth = 0, isQuoted = false; at < bytes.length; at++) {
    const byte = bytes[at];
    if (byte === QUOTE) isQuoted = !isQuoted;
    else if (isQuoted) at += +(byte === BACKSLASH);
    else if (depth <= 0 && (byte === COMMA || byte === CLOSE_LIST)) return at;
    else if (byte === OPEN_LIST || byte === OPEN_OBJECT) depth++;
    else if (byte === CLOSE_LIST || byte === CLOSE_OBJECT) depth--;
  }
  return bytes.length;
}

type Read<T> = (from: number, to: number) => T;
type Progress = Pick<Records, 'end' | 'places'>;

/** Moves through a source. A window grows to hold the longest record that it has met. */
export class Cursor {
  constructor(
    private readonly source: Source,
    private readonly window: Uint8Array,
    private size: number,
    public position: number,
    /** The number of the next line, or in an array of the next record. */
    public place: number,
  ) {}

  /** Goes on to the start of the next line. */
  async skipLine(): Promise<void> {
    this.position += await this.fillWithLines(1);
  }

  /** The lines that start before `end`. The cursor moves past each lot when the next is asked for. */
  async *lines<T extends Progress>(read: Read<T>, end: number): AsyncGenerator<T> {
    while (this.position < end) {
      const [length, first] = [await this.fillWithLines(end - this.position), this.place];
      if (length === 0) return;
      for (let from = 0; from < length; ) {
        const records = read(from, length);
        yield records;
        this.place += records.places;
        from = records.end;
      }
      this.position += length;
      if (this.place - first < FEW_LINES && this.size < 4 * SCAN_WINDOW) this.grow();
    }
  }

  /** The records of an array, from its opening bracket on. */
  async *items<T extends Progress>(read: Read<T>): AsyncGenerator<T> {
    const { source, window } = this;
    for (let from = -1; ; from = 0) {
      const length = await source.read(window.subarray(0, this.size), this.position);
      if (from < 0) from = window.indexOf(OPEN_LIST) + 1;
      for (let records = read(from, length); records.places > 0; records = read(from, length)) {
        yield records;
        this.place += records.places;
        from = records.end;
        if (window[from - 1] === CLOSE_LIST) return await this.checkEnd(this.position + from);
      }
      this.position += from;
      if (from > 0) continue;
      const end = endOfItem(window.subarray(0, length), 0);
      if (end === length && length === this.size && this.size < LONGEST) this.grow();
      else throw await arrayFault(source, this, window.subarray(0, end), end < length);
    }
  }

  private grow(): void {
    this.size = Math.min(4 * this.size, LONGEST);
  }

  /** Fills the window with the whole lines among `wanted` bytes, or if there is none, with one line. Returns their length. */
  private async fillWithLines(wanted: number): Promise<number> {
    const { source, window } = this;
    for (; ; this.grow()) {
      let length = await source.read(window.subarray(0, this.size), this.position);
      if (length > 0 && length < this.size && window[length - 1] !== LF) window[length++] = LF;
      // The LF of a last CR may be yet to come.
      const bytes = window.subarray(0, length - +(window[length - 1] === CR));
      const last = bytes.lastIndexOf(LF, wanted - 1);
      const end = last >= 0 ? last : wanted > length ? bytes.lastIndexOf(CR) : endOfLine(bytes, wanted - 1);
      if (length === 0) return 0;
      if (end >= 0 && end < bytes.length) return end + (window[end] === CR && window[end + 1] === LF ? 2 : 1);
      if (this.size === LONGEST) throw fileError(source, LINE_TOO_LONG, '', this.place);
    }
  }

  private async checkEnd(start: number): Promise<void> {
    for (let position = start; ; position += this.size) {
      const bytes = await readBytes(this.source, position, this.size);
      if (bytes.length === 0) return;
      if (lenientText(bytes).trim() !== '')
        throw fileError(
          this.source,
          'this is not valid JSON (more follows the end of the array).',
          'Write all the records as one array, or as JSON Lines with an object on each line.',
        );
    }
  }
}
