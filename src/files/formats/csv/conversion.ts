// Windows of rows, turned into the wanted columns. Whatever is no data or cannot be read is passed over or refused here.

import { CUT_OR_DAY } from '../../../dataset/groups.js';
import type { Scanner } from '../../../engine/wasm/scan/scanner.js';
import { AciertoError } from '../../../errors/error.js';
import { show } from '../../../errors/show.js';
import { option, say } from '../../../errors/wording.js';
import { fileError, type Source } from '../../io/source.js';
import { lenientText, NAME_THE_ENCODING, NOT_UTF8 } from '../../io/utf8.js';
import type { Fault } from '../../table.js';
import type { Dialect } from './dialect.js';
import type { Gathering, Oddity, Target } from './gathering.js';
import { type CsvHints, pairsByOrder } from './hints.js';
import { readIds } from './ids.js';
import type { LabelTexts } from './labels.js';
import { type NonData, TOTALS } from './non-data.js';
import { type CellFault, NumberReader, UNCLEAR_MARK } from './numbers.js';
import { glanceAt } from './text.js';
import { OR_SKIP, type Window } from './windows.js';

/** What all the spans of a file share. */
export interface CsvFile {
  scanner: Scanner;
  source: Source;
  dialect: Dialect;
  hints: CsvHints;
  nonData: NonData;
  labels: LabelTexts;
}

/** A target's values in one window, and the rows whose numbers the scanner left. */
interface Filled extends Omit<Target, 'texts'> {
  hard: number[];
}

/** A row that is not plain data is passed over in silence, or is a gap of some kind. */
type Fate = 'dropped' | 'bad' | 'empty';

const UNDECODED: CellFault = { reason: NOT_UTF8, advice: NAME_THE_ENCODING, isBadRow: true };

/** Serves one span. */
export class Conversion {
  readonly numbers: NumberReader;
  private readonly keepsEmptyRows: boolean;
  /** The refusal of a `1.200` that was read as 1.2, should decimal commas turn up after all. */
  private ifCommas: AciertoError | undefined;
  // Of the window in hand.
  private firstLine = 0;
  private rows = 0;
  private lines: Float64Array | undefined;
  private readonly fates = new Map<number, Fate>();

  constructor(
    private readonly file: CsvFile,
    private readonly gathering: Gathering,
  ) {
    const targets = gathering.targets.filter(({ use }) => use !== 'raw');
    this.numbers = new NumberReader(
      file.scanner,
      targets.some(({ use }) => use === 'number') ? file.dialect : { separator: '', sample: [] },
    );
    this.keepsEmptyRows =
      !!file.hints.isMultilabel &&
      targets.every(({ use }) => use === 'label') &&
      !file.nonData.hasFilledColumnBeside(targets.map(({ index }) => index));
  }

  add(window: Window, firstLine: number): void {
    const { gathering, fates } = this;
    const { labels, hints } = this.file;
    if (window.isBadLine) {
      gathering.add(0, firstLine, [], [{ row: 0, kind: 'bad', line: firstLine }]);
      return;
    }
    [this.firstLine, this.rows, this.lines] = [firstLine, window.rows, undefined];
    fates.clear();
    const oddities = this.passRows(window);
    const known = labels.texts.length;
    gathering.raw?.addWindow(this.file.scanner, 0, this.file.scanner.startAt(window.rows, 0));
    const columns = gathering.targets.map((target) => this.fill(target));
    if (this.ifCommas && this.numbers.marks.hasCommas) throw this.ifCommas;
    labels.learn();
    this.findNonData(columns);
    const faults = columns.flatMap((column, wanted) => this.finish(column, wanted));
    if (window.isLast && !hints.hasLabels) this.checkLastRow(columns, known);

    const odd = [...fates].sort(([a], [b]) => a - b);
    for (const [row, kind] of odd) if (kind !== 'dropped') oddities.push({ row, kind, line: this.lineOf(row) });
    const dropped = odd.filter(([, fate]) => fate !== 'empty').map(([row]) => row);
    const lines = window.lines === window.rows - dropped.length ? firstLine : this.numberLines();
    gathering.defer(faults, dropped);
    gathering.add(
      window.rows,
      lines,
      dropped,
      oddities.sort((a, b) => a.line - b.line),
    );
  }

  /** Blank lines, and rows with too few or too many cells. */
  private passRows({ ragged }: Window): Oddity[] {
    const { scanner, source, dialect, hints, nonData } = this.file;
    const oddities: Oddity[] = [];
    for (const { row, start, end, cells } of ragged > 0 || pairsByOrder(hints) ? scanner.passedRows() : []) {
      const line = this.firstLine + scanner.linesBefore(start);
      // Beside R's row names, or rows that end in a separator, a repeated header is a ragged row.
      const texts = (): string[] =>
        lenientText(scanner.text.subarray(start, end)).replaceAll('"', '').split(dialect.separator);
      if (cells > 0 && cells === dialect.header.length && nonData.kindOf(texts()) === 'header') continue;
      if (cells > 0 && !hints.skipBadRows) {
        const reason = `this row has ${cells} ${cells === 1 ? 'cell' : 'cells'}, where ${dialect.width} are expected.`;
        const advice =
          cells > dialect.width
            ? 'Quote any cell that holds the separator; decimal commas need another separator.'
            : 'Complete the row, or remove it.';
        // Passing over such rows would keep only the texts of one length.
        const ifProse =
          dialect.separator === ' '
            ? "If each line ends in free text, as fastText's do, first take the cells before it, as cut -d' ' -f1 does. Otherwise the row is bad. "
            : '';
        throw fileError(source, reason, say`${ifProse}${advice} ${OR_SKIP}`, line);
      }
      if (cells > 0 || pairsByOrder(hints)) oddities.push({ row, kind: cells > 0 ? 'bad' : 'blank', line });
    }
    scanner.wipePassed();
    return oddities;
  }

  private fill(target: Target): Filled {
    const { scanner, source, dialect, hints } = this.file;
    const { index, use } = target;
    const values = this.gathering.roomIn(target, this.rows);
    if (use === 'raw') this.gathering.raw?.writeHandles(scanner, index, values as Float64Array);
    else if (use === 'id') readIds(scanner, index, values as Float64Array, target.texts, hints.quote);
    else if (use !== 'label') {
      const { hard, assumed } = this.numbers.parse(index, values as Float64Array);
      if (assumed)
        this.ifCommas ??= this.refusal(this.lineOf(assumed.row), index, { ...UNCLEAR_MARK, value: assumed.value });
      return { index, use, values, hard };
    } else if (!scanner.codeTexts(index, values as Uint8Array | Int32Array)) {
      const reason = `column ${show(dialect.columns[index])} has over a million distinct values, which is the limit.`;
      throw fileError(source, reason, `Check that it holds labels, and not ids or scores. ${CUT_OR_DAY}`);
    } else if (values instanceof Uint8Array && scanner.textCount > 256) {
      target.values = new Int32Array(target.values);
      return this.fill(target);
    }
    return { index, use, values, hard: [] };
  }

  private findNonData(columns: readonly Filled[]): void {
    const { labels } = this.file;
    const coded = columns.filter(({ use }) => use === 'label');
    const candidates = coded[0]
      ? labels.rowsWith('suspect', coded[0].values)
      : columns.find(({ use }) => use === 'number')?.hard;
    for (const row of candidates ?? []) {
      const fate = coded.every(({ values }) => labels.has('suspect', values[row])) && this.fateOf(row);
      if (fate) this.fates.set(row, fate);
    }
  }

  private fateOf(row: number): Fate | undefined {
    const { scanner, source, dialect, hints, nonData } = this.file;
    const kind = nonData.kindOf(this.cellsOf(row));
    if (kind === 'moved header') {
      const reason = 'the header comes again here, with its columns in another order.';
      throw fileError(source, reason, 'Pass the parts as separate files.', this.lineOf(row));
    }
    if (!kind) return undefined;
    if (kind === 'header' && nonData.mayBeLabel) {
      if (hints.hasLabels) return undefined;
      const advice = say`If the file has no header, set ${option('header', false)}. If it has one, remove this line; or if this is a label, list every class in ${option('labels')}.`;
      throw fileError(
        source,
        'this line is the same as the first, which was taken for a header.',
        advice,
        this.lineOf(row),
      );
    }
    // In a lone column, `""` is a missing value.
    if (dialect.width === 1 && kind === 'empty' && lenientText(scanner.bytesAt(row, 0)).trim()) return undefined;
    if (kind === 'header') return 'dropped';
    if (pairsByOrder(hints)) return 'empty';
    return this.keepsEmptyRows ? undefined : 'dropped';
  }

  /** Reads the hard numbers, and finds the cells that cannot be read. Returns those that are deferred. */
  private finish({ index, use, values, hard }: Filled, wanted: number): Fault[] {
    const faults: Fault[] = [];
    for (const row of use === 'label' ? this.file.labels.rowsWith('undecoded', values) : hard) {
      if (this.fates.has(row)) continue;
      const value = use === 'label' ? UNDECODED : this.numbers.parseHard(row, index);
      if (typeof value === 'number') values[row] = value;
      else if (this.gathering.targets[wanted].defersFaults) {
        const line = this.lineOf(row);
        faults.push({ row, wanted, isBadRow: value.isBadRow, refusal: () => this.refusal(line, index, value) });
      } else if (value.isBadRow && this.file.hints.skipBadRows) this.fates.set(row, 'bad');
      else throw this.refusal(this.lineOf(row), index, value);
    }
    return faults;
  }

  /** Refuses a last row that is called "Total" and would bring a class of its own. `known` codes were met before. */
  private checkLastRow(columns: readonly Filled[], known: number): void {
    const { texts } = this.file.labels;
    let row = this.rows - 1;
    while (this.fates.has(row)) row--;
    const first = (row >= 0 && this.cellsOf(row).find(Boolean)) || '';
    if (!TOTALS.test(first)) return;
    const coded = columns.filter(({ use }) => use === 'label').map(({ values }) => values);
    const isNew = (text: string): boolean =>
      text !== '' &&
      texts.indexOf(text) >= known &&
      coded.every((codes) => codes.subarray(0, row).every((code) => texts[code] !== text));
    if (!coded.some((codes) => isNew(texts[codes[row]]))) return;
    throw fileError(
      this.file.source,
      `the last row, ${show(first)}, looks like a row of totals and would add a class.`,
      say`Remove it; or if it is data, list every class in ${option('labels')}.`,
      this.lineOf(row),
    );
  }

  private refusal(line: number, column: number, { reason, advice, value, isBadRow }: CellFault): AciertoError {
    const { source, dialect } = this.file;
    const location = { file: source.name, line, column: dialect.columns[column] };
    return new AciertoError('invalid-file', reason, isBadRow ? say`${advice} ${OR_SKIP}` : advice, { location, value });
  }

  private cellsOf(row: number): string[] {
    const { scanner, dialect, hints } = this.file;
    return dialect.columns.map((_, column) => glanceAt(scanner.bytesAt(row, column), hints.quote));
  }

  private lineOf(row: number): number {
    return this.numberLines()[row];
  }

  private numberLines(): Float64Array {
    if (!this.lines) {
      this.lines = new Float64Array(this.rows);
      this.file.scanner.numberLines(this.firstLine, this.lines);
    }
    return this.lines;
  }
}
