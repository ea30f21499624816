// Records by the scanner, which builds none of them and converts only the wanted values.

import { type JsonCells, JsonScanner } from '../../../engine/wasm/scan/json.js';
import type { Scanner } from '../../../engine/wasm/scan/scanner.js';
import { AciertoError } from '../../../errors/error.js';
import { lenientText, strictText } from '../../io/utf8.js';
import { RawCells } from '../../raw-cells.js';
import type { Framing, JsonColumn, ReadRecords, RecordReader, Target } from './records.js';
import { EXACT_DIGITS, isGarbled, NOT_TEXT, parseJson } from './values.js';

const QUOTE = 34;
const BYTE_CODES = 256;

/** The number that a word stands for, by its first letter: null, NaN, true and false. */
const WORDS = new Map([
  [110, Number.NaN],
  [78, Number.NaN],
  [116, 1],
  [102, 0],
]);

function valueIn(bytes: Uint8Array): unknown {
  const text = strictText(bytes);
  const value = parseJson(text ?? lenientText(bytes));
  return text === undefined && isGarbled(value) ? NOT_TEXT : value;
}

/** The cell of a path that a record lacks lies outside the window. */
const isAbsent = (start: number): boolean => start < 0;

type Values = Pick<JsonColumn, 'values' | 'dictionary' | 'strays'>;

export class ScanningReader implements RecordReader {
  readonly window: Uint8Array;
  /** The value of each of the scanner's codes. It only grows. */
  private readonly dictionary: unknown[] = [];
  private readonly notText = new Set<number>();

  constructor(
    private readonly scanner: Scanner,
    private readonly file: string,
  ) {
    this.window = scanner.text;
  }

  readerOf(targets: readonly Target[], framing: Framing): ReadRecords {
    const json = new JsonScanner(
      this.scanner,
      targets.map(({ routes }) => routes),
    );
    const raw = targets.some(({ raw }) => raw) ? new RawCells((bytes) => parseJson(lenientText(bytes))) : undefined;
    return (from, to) => {
      const scan = framing === 'lines' ? json.scanLines(from, to) : json.scanArray(from, to, framing === 'objects');
      const { rows, end, badRows, lines = rows, rowLines } = scan;
      const unread = new Map(badRows.map((row) => [row, lenientText(json.bytesOfRow(row))]));
      raw?.addWindow(this.scanner, from, to);
      const columns = targets.map(({ column, use, splitsLists, itemShape }, index): JsonColumn => {
        if (raw && targets[index].raw) {
          const handles = raw.writeHandles(this.scanner, json.select(index, false).column, new Float64Array(rows));
          return { values: handles, raw, rows, strays: new Map() };
        }
        const cells = json.select(index, splitsLists, itemShape);
        const values =
          use === 'label' ? this.labels(cells, column) : use === 'id' ? this.ids(cells) : this.numbers(cells);
        return { ...values, rows, lists: cells.lists, itemShape };
      });
      return { rows, end, places: lines, placeOfRow: rowLines, columns, unread };
    };
  }

  close(): void {
    this.scanner.release();
  }

  private labels({ column, count }: JsonCells, name: string): Values {
    const { scanner, dictionary, notText } = this;
    const codes = scanner.textCount <= BYTE_CODES ? new Uint8Array(count) : new Int32Array(count);
    if (!scanner.codeTexts(column, codes))
      throw new AciertoError(
        'invalid-file',
        'has over a million distinct values, which is the limit.',
        'Check that it holds labels, and not ids or scores.',
        { location: { file: this.file, column: name } },
      );
    if (codes instanceof Uint8Array && scanner.textCount > BYTE_CODES) return this.labels({ column, count }, name);
    while (dictionary.length < scanner.textCount) {
      const value = valueIn(scanner.bytesOfText(dictionary.length));
      if (value === NOT_TEXT) notText.add(dictionary.length);
      dictionary.push(value === NOT_TEXT ? null : value);
    }
    const strays = new Map<number, unknown>();
    for (let at = 0; notText.size > 0 && at < count; at++) if (notText.has(codes[at])) strays.set(at, NOT_TEXT);
    return { values: codes, dictionary, strays };
  }

  private numbers({ column, count }: JsonCells): Values {
    const { scanner } = this;
    const [values, strays] = [new Float64Array(count), new Map<number, unknown>()];
    for (const at of scanner.parseDecimals(column, '.', values)) {
      const start = scanner.startAt(at, column);
      if (isAbsent(start)) continue;
      const value = WORDS.get(scanner.text[start]) ?? valueIn(scanner.bytesAt(at, column));
      if (typeof value === 'number') values[at] = value;
      else strays.set(at, value);
    }
    return { values, strays };
  }

  /** An id in quotes is text, even if it spells a number, and a long one keeps all its digits. */
  private ids({ column, count }: JsonCells): Values {
    const { scanner } = this;
    const [values, strays] = [new Float64Array(count), new Map<number, unknown>()];
    scanner.parseDecimals(column, '.', values);
    for (let at = 0; at < count; at++) {
      const [start, end] = [scanner.startAt(at, column), scanner.startAt(at, column + 1) - 1];
      if (!Number.isNaN(values[at]) && scanner.text[start] !== QUOTE && end - start <= EXACT_DIGITS) continue;
      const value = isAbsent(start) ? null : valueIn(scanner.bytesAt(at, column));
      values[at] = typeof value === 'number' ? value : Number.NaN;
      if (value !== null && typeof value !== 'number') strays.set(at, value);
    }
    return { values, strays };
  }
}
