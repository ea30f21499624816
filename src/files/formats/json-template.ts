// Most JSON Lines files repeat one shape on every line. A pattern made from the first line then checks each line whole
// and captures only the wanted values, several times faster than building every record. JSON.parse still decodes them,
// and reads any window that departs from the shape.

import type { Wanted } from '../table.js';

const STRING = String.raw`"[^"\\\0-\x1f\ufffd]*(?:\\(?:["\\/bfnrt]|u[\da-fA-F]{4})[^"\\\0-\x1f\ufffd]*)*"`;
const SCALAR = String.raw`${STRING}|-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?|true|false|null`;
/** A key with its colon, which is part of the shape, or a value. */
const TOKEN = new RegExp(String.raw`(${STRING}\s*:)|${SCALAR}`, 'g');

/** A longer line takes longer to compile than its pattern saves. */
const MAX_VALUES = 200;
/** Labels repeat; a column that does not is no longer remembered. */
const MAX_REMEMBERED = 2 ** 16;

const literal = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

export class Template {
  private readonly decoded = new Map<string, unknown>();

  private constructor(
    private readonly pattern: RegExp,
    /** The capture that holds each wanted column. */
    private readonly captures: number[],
  ) {}

  /** `pick` finds a column in a record. Undefined unless `line` is a record with a single value for each. */
  static from(
    line: string,
    wanted: readonly Wanted[],
    pick: (record: Record<string, unknown>, column: string) => unknown,
  ): Template | undefined {
    let count = 0;
    let places: unknown[];
    try {
      // With each value replaced by its number, picking a column says which value it is.
      const numbered = line.replace(TOKEN, (_, key?: string) => key ?? ` ${count++} `);
      const record = JSON.parse(numbered);
      places = line[0] === '{' && count <= MAX_VALUES ? wanted.map(({ column }) => pick(record, column)) : [undefined];
    } catch {
      return undefined;
    }
    if (!places.every((place) => typeof place === 'number')) return undefined;

    const captured = [...new Set(places)].sort((a, b) => a - b);
    let [source, end, place] = ['', 0, 0];
    for (const { 0: token, 1: key, index } of line.matchAll(TOKEN)) {
      if (key) continue;
      source += `${literal(line.slice(end, index))}(${captured.includes(place++) ? '' : '?:'}${SCALAR})`;
      end = index + token.length;
    }
    const captures = places.map((wantedPlace) => captured.indexOf(wantedPlace) + 1);
    return new Template(new RegExp(`${source}${literal(line.slice(end))}\\r?\\n`, 'y'), captures);
  }

  /** Appends every line's values to `columns`, and returns how many lines. If one has another shape: nothing, and 0. */
  read(text: string, wanted: readonly Wanted[], columns: unknown[][]): number {
    const { pattern, captures } = this;
    const before = columns[0].length;
    for (pattern.lastIndex = 0; pattern.lastIndex < text.length; ) {
      const match = pattern.exec(text);
      if (!match) {
        for (const column of columns) column.length = before;
        return 0;
      }
      for (let index = 0; index < captures.length; index++) {
        const token = match[captures[index]];
        const number = wanted[index].use === 'label' ? Number.NaN : Number(token);
        columns[index].push(Number.isNaN(number) ? (this.decoded.get(token) ?? this.decode(token)) : number);
      }
    }
    return columns[0].length - before;
  }

  private decode(token: string): unknown {
    const value: unknown = JSON.parse(token);
    // The key is a copy: a slice of the window would keep all of the window in memory.
    if (this.decoded.size < MAX_REMEMBERED) this.decoded.set(JSON.parse(JSON.stringify(token)), value);
    return value;
  }
}
