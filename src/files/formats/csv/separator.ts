// Which character splits the top of a text file into a table.

import type { Quoting, Scanner } from '../../../engine/wasm/scan/scanner.js';
import { USUAL_NAMES } from '../../schema/names.js';
import { foldName, parseNumber } from '../../values/spelling.js';
import { type CsvHints, namesIn } from './hints.js';
import { glanceAt, nameOf } from './text.js';

export interface Line {
  cells: string[];
  start: number;
  end: number;
  line: number;
  nextLine: number;
}

/** One way to read the top of the file. */
export interface Reading {
  separator: string;
  /** The first that are not empty. */
  lines: Line[];
  /** The commonest number of cells, and the share of lines that have it. */
  width: number;
  regularity: number;
  /** The index of the line with the most known column names, and how many it has. */
  named: number;
  hits: number;
}

/** The separator of a file that has one column. */
export const UNSPLIT = '\0';

/** In order of preference: a tab or a semicolon is seldom there by chance. */
const SEPARATORS = ['\t', ';', ',', '|', ' '];
const SAMPLE_ROWS = 60;
const SAMPLE_CELLS = 20_000;

export const isNumber = (cell: string): boolean =>
  [parseNumber(cell), parseNumber(cell, ',')].some((value) => value !== undefined && !Number.isNaN(value));
export const filled = ({ cells }: Line): number => cells.filter(Boolean).length;

/** Whether a name is a usual one, or one that the caller gave. A whole number may be a position, and so says nothing. */
export function knownNames(hints: CsvHints): (name: string) => boolean {
  const named = namesIn(hints).filter((name) => !/^#?\d+$/.test(name));
  const known = new Set([...named, ...Object.values(USUAL_NAMES).flat()].map(foldName));
  const prefixes = named.filter((name) => name.indexOf('*') > 0).map((name) => foldName(name.split('*')[0]));
  return (name) => {
    const folded = foldName(name);
    return folded !== '' && (known.has(folded) || prefixes.some((prefix) => folded.startsWith(prefix)));
  };
}

function linesOf(scanner: Scanner, length: number, separator: string, quoting: Quoting | undefined): Line[] {
  const { cells } = scanner.findCells(length, separator, quoting ?? 'double');
  const lines: Line[] = [];
  for (
    let first = 0, cell = 0;
    cell < cells && lines.length < SAMPLE_ROWS && (first < SAMPLE_CELLS || lines.length < 4);
    cell++
  ) {
    if (!scanner.endsRow(cell)) continue;
    const texts = Array.from({ length: cell + 1 - first }, (_, at) => glanceAt(scanner.bytesOf(first + at), quoting));
    const [start, end] = [scanner.startOf(first), scanner.startOf(cell + 1)];
    const [line, nextLine] = [scanner.linesBefore(start) + 1, scanner.linesBefore(end) + 1];
    if (texts.some(Boolean)) lines.push({ cells: texts, start, end, line, nextLine });
    first = cell + 1;
  }
  return lines;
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
  const within = (cells: number): number | undefined => candidates.find((at) => Math.abs(widths[at] - width) <= cells);
  const named = within(0) ?? within(1) ?? candidates[0];
  // A title may mention the columns in passing, and labels under a lone name may hold spaces.
  const isTitle = separator === ' ' && (Math.abs(widths[named] - width) > 1 || widths[named] < 2);
  return {
    separator,
    lines,
    width,
    regularity: times(width) / lines.length,
    named,
    hits: isTitle || width < 2 ? 0 : most,
  };
}

const isTable = ({ width, regularity }: Reading): boolean => width > 1 && regularity >= 0.5;

/** Whether the line with the names is a row of a better table, which holds those words as prose. */
function isProse(reading: Reading, other: Reading): boolean {
  const { line } = reading.lines[reading.named];
  const isBetter = other.separator !== ' ' && (reading.separator === ' ' || other.regularity > reading.regularity);
  return isBetter && isTable(other) && other.lines.some((row) => row.line === line && row.cells.length === other.width);
}

/** A lone name heads a lone column, whatever its cells hold, unless R has numbered the rows. */
function hasLoneName({ lines, named, hits }: Reading, { isOneRole, isMultilabel }: CsvHints): boolean {
  const isNumbered = !isMultilabel && lines.slice(named + 1).every(({ cells }, row) => cells[0] === String(row + 1));
  return !!isOneRole && hits > 0 && lines[named].cells.length === 1 && !isNumbered;
}

/** Labels may hold spaces, and lists any separator. A file of one role is split there only if something else speaks for it. */
function belongsToLabels({ separator, lines, regularity }: Reading, firstLine: string, hints: CsvHints): boolean {
  if (!hints.isOneRole || hints.names.some((name) => foldName(name) !== foldName(firstLine))) return false;
  const [{ cells: first }, ...rest] = lines;
  if (separator === ' ') return !rest.every(({ cells }) => cells.every(isNumber)) && !/^".*" +".*"$/.test(firstLine);
  if (separator === '\t' || !hints.isMultilabel || foldName(first[0]) === 'id') return false;
  return regularity < 1 || !first.some((_, column) => rest.every(({ cells }) => isNumber(cells[column])));
}

/** `0,91` on every line is one number and not two. */
function isOneColumnOfDecimalCommas(lines: Line[]): boolean {
  const cells = lines.slice(1).map(({ cells }) => cells[0]);
  return cells.every((cell) => /^(-?[01](,\d+)?)$/.test(cell)) && cells.some((cell) => /,\d\d/.test(cell));
}

function bestBy(readings: Reading[], key: 'hits' | 'regularity'): Reading | undefined {
  const most = Math.max(...readings.map((reading) => reading[key]));
  return readings.find((reading) => reading[key] === most);
}

/** The separator that reveals the most column names, or else that splits the lines most evenly. */
export function findSeparator(scanner: Scanner, length: number, hints: CsvHints, quoting?: Quoting): Reading {
  const isKnown = hints.header === false ? () => false : knownNames(hints);
  const read = (separator: string): Reading => readAs(separator, linesOf(scanner, length, separator, quoting), isKnown);
  const given = hints.separator && ({ tab: '\t', space: ' ' }[hints.separator] ?? hints.separator);
  if (given) return read(given);

  const text = scanner.text.subarray(0, length);
  const present = SEPARATORS.filter((separator) => text.includes(separator.charCodeAt(0)));
  const readings = present.map(read).filter((one) => !hasLoneName(one, hints));
  const withNames = readings.filter((one) => one.hits > 0 && !readings.some((other) => isProse(one, other)));
  if (withNames.length > 0) return bestBy(withNames, 'hits') as Reading;

  const whole = read(UNSPLIT);
  if (hints.isOneRole && isOneColumnOfDecimalCommas(whole.lines)) return whole;
  const firstLine = whole.lines[0]?.cells[0] ?? '';
  const tables = readings.filter((one) => isTable(one) && !belongsToLabels(one, firstLine, hints));
  return bestBy(tables, 'regularity') ?? whole;
}
