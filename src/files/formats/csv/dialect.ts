// Working out from the top of a text file how it is laid out: its separator, its header, and where its rows start.

import { MAX_WINDOW, type Scanner } from '../../../engine/wasm/scan/scanner.js';
import { AciertoError } from '../../../errors/error.js';
import { printable, show } from '../../../errors/show.js';
import { option, say } from '../../../errors/wording.js';
import { fillWindow } from '../../io/scanning.js';
import { fileError, type Source } from '../../io/source.js';
import { USUAL_NAMES } from '../../schema/names.js';
import { LINE_TOO_LONG } from '../../table.js';
import { foldName, parseLabel, parseNumber } from '../../values/spelling.js';
import { glanceAt, nameOf } from './text.js';

export interface Hints {
  /** Columns that the caller has named. */
  names: readonly string[];
  header?: boolean;
  /** A file that holds one role may be a bare column or matrix, with no names to find. */
  isOneRole?: boolean;
}

export interface Dialect {
  separator: string;
  /** One for each cell of a row. A column with no name has ''. */
  columns: string[];
  /** The header's own cells, which a row may repeat. */
  header: string[];
  /** Where the rows start. */
  position: number;
  line: number;
  /** The first rows. */
  sample: string[][];
}

interface Line {
  cells: string[];
  start: number;
  end: number;
  line: number;
  nextLine: number;
}

/** In order of preference: a tab or a semicolon is seldom there by chance. */
const SEPARATORS = ['\t', ';', ',', '|', ' '];
const SAMPLE_ROWS = 60;
const SAMPLE_CELLS = 20_000;
const BOM = [0xef, 0xbb, 0xbf];

export const UNCLOSED_QUOTE =
  'a quote opens a cell here and never closes it. Close it, or write a quote inside a quoted cell twice ("").';

/** The first lines that are not empty, as cut by one separator. */
function linesOf(scanner: Scanner, length: number, separator: string): Line[] {
  const { cells } = scanner.findCells(length, separator);
  const lines: Line[] = [];
  for (
    let first = 0, cell = 0;
    cell < cells && lines.length < SAMPLE_ROWS && (first < SAMPLE_CELLS || lines.length < 4);
    cell++
  ) {
    if (!scanner.endsRow(cell)) continue;
    const texts = Array.from({ length: cell + 1 - first }, (_, index) => glanceAt(scanner.bytesOf(first + index)));
    const [start, end] = [scanner.startOf(first), scanner.startOf(cell + 1)];
    if (texts.some(Boolean))
      lines.push({
        cells: texts,
        start,
        end,
        line: scanner.linesBefore(start) + 1,
        nextLine: scanner.linesBefore(end) + 1,
      });
    first = cell + 1;
  }
  return lines;
}

const isNumber = (cell: string): boolean =>
  [parseNumber(cell), parseNumber(cell, ',')].some((value) => value !== undefined && !Number.isNaN(value));
const filled = ({ cells }: Line): number => cells.filter(Boolean).length;

/** One way to read the top of the file. */
interface Reading {
  separator: string;
  lines: Line[];
  /** The commonest number of cells, and the share of lines that have it. */
  width: number;
  regularity: number;
  /** The line with the most known column names, and how many. */
  named: number;
  hits: number;
}

function readAs(separator: string, lines: Line[], isKnown: (name: string) => boolean): Reading {
  const widths = lines.map(({ cells }) => cells.length);
  const times = (width: number): number => widths.filter((other) => other === width).length;
  const width = widths.reduce((best, other) => (times(other) >= times(best) ? other : best), widths[0] ?? 0);
  const hits = lines.map(({ cells }) => new Set(cells.map(nameOf).filter(isKnown)).size);
  // One known name is too little to pass over a line that looks like data: it may be a label.
  const looksLikeData = lines.findIndex((line) => line.cells.length === width && filled(line) === width);
  const counted = hits.map((count, index) => (count < 2 && looksLikeData >= 0 && index > looksLikeData ? 0 : count));
  const most = Math.max(0, ...counted);
  const candidates = lines.map((_, index) => index).filter((index) => counted[index] === most);
  const named = candidates.find((index) => Math.abs(widths[index] - width) <= 1) ?? candidates[0];
  // A title may mention the columns in passing, and labels under a lone name may hold spaces.
  const isProse = separator === ' ' && (Math.abs(widths[named] - width) > 1 || widths[named] < 2);
  return {
    separator,
    lines,
    width,
    regularity: times(width) / lines.length,
    named,
    hits: isProse || width < 2 ? 0 : most,
  };
}

/** Without names to go by, spaces separate only numbers: in a column of labels they belong to the labels. */
function isTable({ separator, lines, width, regularity }: Reading): boolean {
  return (
    width > 1 && regularity >= 0.5 && (separator !== ' ' || lines.slice(1).every(({ cells }) => cells.every(isNumber)))
  );
}

export async function findDialect(scanner: Scanner, source: Source, hints: Hints): Promise<Dialect> {
  const named = hints.names.flatMap((name) => [name, ...name.split(',')]);
  const known = new Set([...named, ...Object.values(USUAL_NAMES).flat()].map(foldName));
  const prefixes = named.filter((name) => name.indexOf('*') > 0).map((name) => foldName(name.split('*')[0]));
  const isKnown = (name: string): boolean =>
    name !== '' && (known.has(foldName(name)) || prefixes.some((prefix) => foldName(name).startsWith(prefix)));

  for (let size = 2 ** 15; ; size = Math.min(size * 8, MAX_WINDOW - 1)) {
    const { length, isLast } = await fillWindow(scanner, source, 0, size);
    const skipped = BOM.every((byte, at) => at < length && scanner.text[at] === byte) ? BOM.length : 0;
    scanner.text.copyWithin(0, skipped, length);
    const text = scanner.text.subarray(0, length - skipped);
    const whole = linesOf(scanner, text.length, '\0');
    if (whole.length < 4 && !isLast && size < MAX_WINDOW - 1) continue;
    const readings = SEPARATORS.filter((separator) => text.includes(separator.charCodeAt(0))).map((separator) =>
      readAs(separator, linesOf(scanner, text.length, separator), isKnown),
    );
    if (whole.length === 0 && readings.every(({ lines }) => lines.length === 0)) {
      if (scanner.findCells(text.length, ',').endsInQuotes) throw fileError(source, UNCLOSED_QUOTE, '', 1);
      throw isLast
        ? fileError(source, 'the file is empty.', 'Check that the program that wrote it finished.')
        : fileError(source, LINE_TOO_LONG, '', 1);
    }
    const byNames = readings.reduce(
      (best: Reading | undefined, other) => (other.hits > (best?.hits ?? 0) ? other : best),
      undefined,
    );
    const byShape = readings
      .filter(isTable)
      .reduce(
        (best: Reading | undefined, other) => (other.regularity > (best?.regularity ?? 0) ? other : best),
        undefined,
      );
    const table = byNames ?? (hints.isOneRole && isOneColumnOfDecimalCommas(whole) ? undefined : byShape);
    const dialect = table ? severalColumns(source, table, hints) : oneColumn(source, whole, hints, isKnown);
    return { ...dialect, position: dialect.position + skipped };
  }
}

/** `0,91` on every line is one number and not two. */
function isOneColumnOfDecimalCommas(lines: Line[]): boolean {
  const cells = lines.slice(1).map(({ cells }) => cells[0]);
  return cells.every((cell) => /^(-?[01](,\d+)?)$/.test(cell)) && cells.some((cell) => /,\d\d/.test(cell));
}

const numbered = (width: number): string[] => Array.from({ length: width }, (_, column) => String(column + 1));

function withoutHeader(separator: string, lines: Line[], first: number): Dialect {
  const { cells, start, line } = lines[first];
  return {
    separator,
    columns: numbered(cells.length),
    header: [],
    position: start,
    line,
    sample: lines.slice(first).map((row) => row.cells),
  };
}

function severalColumns(source: Source, { separator, lines, width, named, hits }: Reading, hints: Hints): Dialect {
  if (hints.header === false) return withoutHeader(separator, lines, 0);
  // A title is narrower than the table, or fills only its first cell.
  const isTitle = (line: Line): boolean =>
    line.cells.length < Math.max(2, width - 1) || (filled(line) === 1 && line.cells[0] !== '');
  const first =
    hits > 0
      ? named
      : Math.max(
          0,
          lines.findIndex((line) => !isTitle(line)),
        );
  const { cells, end, nextLine, line } = lines[first];
  const sample = lines.slice(first + 1).map((row) => row.cells);
  if (hits === 0 && cells.every(isNumber)) {
    if (hints.isOneRole && (cells.length < 3 || !cells.every((cell, column) => cell === String(column))))
      return withoutHeader(separator, lines, 0);
    if (!hints.isOneRole)
      throw fileError(
        source,
        'the first row holds numbers and not names.',
        say`If there is no header, set ${option('header', false)} and name the columns by number, from 1.`,
        line,
      );
  }
  const header = (cells[0] === '#' && cells.length > width ? cells.slice(1) : cells).map(nameOf);
  const isOneShort = sample.length > 0 && sample.every((row) => row.length === header.length + 1);
  const endsInSeparator = isOneShort && sample.every((row) => row.at(-1) === '');
  const columns = endsInSeparator
    ? [...header, '']
    : isOneShort && startWithRowNames(sample, separator)
      ? ['', ...header]
      : header;
  const onlyHeaderEndsInSeparator =
    header.at(-1) === '' && sample.length > 0 && sample.every((row) => row.length === header.length - 1);
  return {
    separator,
    columns: onlyHeaderEndsInSeparator ? header.slice(0, -1) : columns,
    header,
    position: end,
    line: nextLine,
    sample,
  };
}

/** R's row names are distinct. A decimal comma among commas also gives each row one cell more, and is refused with the row. */
function startWithRowNames(sample: string[][], separator: string): boolean {
  const splitsDecimal = (column: number): boolean =>
    sample.every((row) => /^-?[01]$/.test(row[column]) && /^\d+$/.test(row[column + 1] ?? '')) &&
    sample.some((row) => /^\d\d|^[2-9]/.test(row[column + 1]));
  return (
    new Set(sample.map(([name]) => name)).size === sample.length &&
    !(separator === ',' && sample[0].some((_, column) => splitsDecimal(column)))
  );
}

function oneColumn(source: Source, lines: Line[], hints: Hints, isKnown: (name: string) => boolean): Dialect {
  const [first, ...rest] = lines.map(({ cells }) => cells[0]);
  const name = nameOf(first, 0);
  const recurs = rest.some((cell) => parseLabel(cell) === parseLabel(first));
  const isHeader =
    hints.header ??
    (!hints.isOneRole ||
      (isKnown(name) && (!recurs || hints.names.includes(name))) ||
      (!isNumber(first) && !recurs && rest.length > 0 && rest.every(isNumber)));
  if (isHeader)
    return {
      separator: '\0',
      columns: [name],
      header: [name],
      position: lines[0].end,
      line: lines[0].nextLine,
      sample: rest.map((cell) => [cell]),
    };
  if (hints.header === false || isNumber(first) || recurs) return withoutHeader('\0', lines, 0);
  throw new FirstLineUnclear(source, first, withoutHeader('\0', lines, 0));
}

/** The first line of a one-column file may be a header or a label. If it recurs further down, it is `asData`. */
export class FirstLineUnclear extends AciertoError {
  constructor(
    source: Source,
    readonly first: string,
    readonly asData: Dialect,
  ) {
    const name = printable(source.name);
    super(
      'ambiguous-file',
      say`${name}, line 1: ${show(first)} may be a header or a label. If it is a header, name the file as ${name}:${printable(first.slice(0, 60))}; if not, set ${option('header', false)}.`,
    );
  }
}
