// Whether a text file has a header, and on which line.

import { AciertoError } from '../../../errors/error.js';
import { printable, show } from '../../../errors/show.js';
import { option, say } from '../../../errors/wording.js';
import { fileError, type Source } from '../../io/source.js';
import { parseLabel, parseNumber } from '../../values/spelling.js';
import { type CsvHints, namesIn } from './hints.js';
import { filled, isNumber, knownNames, type Line, type Reading } from './separator.js';
import { nameOf } from './text.js';

export interface Header {
  /** One for each cell of a row. A column with no name has ''. */
  columns: string[];
  /** The header's own cells, where a row that repeats them can only be the header again. */
  header: string[];
  /** Where the rows start. */
  position: number;
  line: number;
  /** The first rows. */
  sample: string[][];
  guesses: string[];
  /** A lone column's first line, where the guess holds only if that label recurs further down, or only if it does not. */
  doubt?: { first: string; mustRecur: boolean };
}

/** Among fewer rows, a label that comes once is nothing strange. */
const MANY_ROWS = 20;

const HEADER_OR_NOT = say`If it is a header, set ${option('header', true)}; if not, set ${option('header', false)}`;

export function firstLineUnclear({ name }: Source, first: string): AciertoError {
  const alone = `To say that only this file has one, name it as ${printable(name)}:${printable(first.slice(0, 60))}.`;
  return new AciertoError(
    'ambiguous-file',
    `${show(first)} may be a header or a label.`,
    say`${HEADER_OR_NOT}. ${alone}`,
    {
      location: { file: name, line: 1 },
    },
  );
}

export function findHeader(source: Source, reading: Reading, hints: CsvHints): Header {
  if (hints.header === false) return withoutHeader(reading, []);
  if (hints.header) return withHeader(reading, 0);
  return reading.width > 1 ? severalColumns(source, reading, hints) : oneColumn(reading, hints);
}

/** From the very top, since in a lone column a blank line may be a row. */
function withoutHeader({ lines }: Reading, guesses = ['no header']): Header {
  const columns = lines[0].cells.map((_, column) => String(column + 1));
  return { columns, header: [], position: 0, line: 1, sample: lines.map(({ cells }) => cells), guesses };
}

function withHeader({ separator, lines, width }: Reading, index: number): Header {
  const { cells, end, line, nextLine } = lines[index];
  const sample = lines.slice(index + 1).map((row) => row.cells);
  const header = (cells[0] === '#' && cells.length > width ? cells.slice(1) : cells).map(nameOf);
  const allHave = (count: number): boolean => sample.length > 0 && sample.every((row) => row.length === count);
  const guesses = index > 0 ? [`header on line ${line}`] : [];
  let columns = header;
  if (header.at(-1) === '' && allHave(header.length - 1)) columns = header.slice(0, -1);
  else if (allHave(header.length + 1) && sample.every((row) => row.at(-1) === '')) columns = [...header, ''];
  else if (allHave(header.length + 1) && startWithRowNames(sample, separator)) {
    columns = ['', ...header];
    guesses.push('rows start with their names');
  }
  return { columns, header: isAllValues(cells) ? [] : header, position: end, line: nextLine, sample, guesses };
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

/** Numbers and missing values. A header may start with the empty name of an index. */
export const isAllValues = (cells: string[]): boolean =>
  cells[0] !== '' && cells.every((cell) => isNumber(cell) || parseNumber(cell) !== undefined);

/**
 * Numbers are names if the caller named one that is no position. So are `0`, `0,1` and so on, which pandas writes by
 * default, unless a row beneath is written like them. Nothing that serves as a row of data counts up to 2.
 */
function numbersAreNames([{ cells }, ...rest]: Line[], hints: CsvHints): boolean {
  const isPosition = (name: string): boolean => /^[1-9]\d*$/.test(name) && Number(name) <= cells.length;
  if (namesIn(hints).some((name) => cells.includes(name) && !isPosition(name))) return true;
  if (!hints.isOneRole || !cells.every((cell, column) => cell === String(column))) return false;
  return cells.length > 2 || (rest.length > 0 && !rest.some((row) => row.cells.every((cell) => /^-?\d+$/.test(cell))));
}

const NUMBERED_HEADER = 'the numbers on the first line are a header';

function severalColumns(source: Source, reading: Reading, hints: CsvHints): Header {
  const { lines, width, named, hits } = reading;
  // A title is narrower than the table, or fills only its first cell.
  const isTitle = (line: Line): boolean =>
    line.cells.length < Math.max(2, width - 1) || (filled(line) === 1 && line.cells[0] !== '');
  const index =
    hits > 0
      ? named
      : Math.max(
          0,
          lines.findIndex((line) => !isTitle(line)),
        );
  const found = withHeader(reading, index);
  const lost = lines.slice(0, index).find(({ cells }) => isLikeRows(cells, found.sample));
  const advice = say`If there is no header, set ${option('header', false)} and name the columns by number, from 1.`;
  if (lost) {
    const reason = `this line looks like a row, but line ${lines[index].line} looks like the header.`;
    throw fileError(
      source,
      reason,
      say`${advice} If the first line is the header, set ${option('header', true)}.`,
      lost.line,
    );
  }
  if (hits > 0 || !isAllValues(lines[index].cells)) return found;
  if (numbersAreNames(lines.slice(index), hints)) return { ...found, guesses: [...found.guesses, NUMBERED_HEADER] };
  if (hints.isOneRole) return withoutHeader(reading);
  const reason = 'the first row holds numbers and not names.';
  throw fileError(source, reason, say`${advice} If they are names, set ${option('header', true)}.`, lines[index].line);
}

/** Whether most cells are numbers or labels as those beneath them are. */
function isLikeRows(cells: string[], rows: string[][]): boolean {
  const isLike = (cell: string, column: number): boolean =>
    cell !== '' && rows.some((row) => row[column] === cell || (isNumber(cell) && isNumber(row[column] ?? '')));
  return cells.length === rows[0]?.length && cells.filter(isLike).length > cells.length / 2;
}

function oneColumn(reading: Reading, hints: CsvHints): Header {
  const [first, ...rest] = reading.lines.map(({ cells }) => cells[0]);
  const name = nameOf(first, 0);
  const recurs = rest.some((cell) => parseLabel(cell) === parseLabel(first));
  if (!hints.isOneRole || (hints.names.includes(name) && name !== '1')) return withHeader(reading, 0);
  if (isAllValues([first])) {
    if (numbersAreNames(reading.lines, hints)) {
      const doubt = rest.some(isNumber) ? undefined : { first, mustRecur: false };
      return { ...withHeader(reading, 0), guesses: [NUMBERED_HEADER], doubt };
    }
    const mayBeHeader = first === '0' && !recurs && rest.length >= MANY_ROWS;
    return { ...withoutHeader(reading), doubt: mayBeHeader ? { first, mustRecur: true } : undefined };
  }
  if (knownNames(hints)(name)) return withHeader(reading, 0);
  if (recurs) return withoutHeader(reading);
  if (rest.length > 0 && rest.every(isNumber)) return withHeader(reading, 0);
  return { ...withoutHeader(reading), doubt: { first, mustRecur: true } };
}
