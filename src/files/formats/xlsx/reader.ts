// A sheet is read as the CSV that it would export, so that titles, headers and empty rows follow the same rules.

import { NANOSECONDS, spellTime } from '../../../dataset/inputs/spell.js';
import { AciertoError } from '../../../errors/error.js';
import { show, showList } from '../../../errors/show.js';
import { option, say } from '../../../errors/wording.js';
import { blobSource, fileError, type Source } from '../../io/source.js';
import type { OpenHints } from '../../open.js';
import { columnIndex, USUAL_NAMES } from '../../schema/names.js';
import type { Table } from '../../table.js';
import { foldName } from '../../values/spelling.js';
import { openCsv } from '../csv/reader.js';
import type { Cell, Layout } from './layout.js';
import { type LaidOutSheet, readSheets } from './workbook.js';

/** A header is looked for in this many rows. */
const TOP_ROWS = 60;

/** Undefined for a ZIP archive that is no workbook. */
export async function openXlsx(source: Source, hints: OpenHints): Promise<Table | undefined> {
  const sheets = await readSheets(source);
  if (!sheets) return undefined;
  const { sheet, data, layout } = chooseSheet(source, sheets, hints);
  const { merges, totalRows, uncalculated } = layout();
  fillMerged(data, merges);
  for (const row of totalRows) data[row]?.fill(null);
  const formulas = uncalculated.filter(({ row }) => !totalRows.includes(row));
  const lines = data.map((cells) => `${cells.map(spellCell).join(',')}\n`);
  const text = blobSource(new Blob(lines), source.name);
  const asExported: OpenHints = { ...hints, separator: ',', quote: 'double' };
  const csv = await openCsv(text, asExported);
  return {
    name: source.name,
    format: 'xlsx',
    columns: csv.columns,
    guesses: [
      ...(sheets.length > 1 ? [`sheet ${show(sheet)}`] : []),
      ...totalRows.map((row) => `totals in row ${row + 1} passed over`),
      ...(csv.guesses ?? []),
    ],
    async *read(wanted) {
      const used = new Set(wanted.map(({ column }) => columnIndex(csv.columns, column)));
      const needed = formulas.filter(({ column }) => used.has(column));
      for await (const chunk of csv.read(wanted)) {
        const rowAt = (row: number, index: number): number => rowOfLine(lines, chunk.locate(row, index).line ?? 0);
        // One in a title does no harm.
        const first = needed.length > 0 && chunk.rows > 0 ? rowAt(0, 0) : Infinity;
        const formula = needed.find(({ row }) => row + 1 >= first);
        if (formula) throw notCalculated(source, formula, csv.columns);
        yield { ...chunk, locate: (...at) => ({ file: source.name, row: rowAt(...at) }) };
      }
      return undefined;
    },
    close: () => csv.close?.(),
  };
}

/** A cell merged down a column holds for each of its rows. One with no value of its own only makes the row above taller. */
function fillMerged(data: LaidOutSheet['data'], merges: Layout['merges']): void {
  const hasValues = data.map((cells) => cells.some((cell) => cell !== null));
  for (const [{ row: top, column }, { row: bottom }] of merges)
    for (let row = top + 1; row <= bottom && row < data.length; row++)
      if (hasValues[row] && column < data[row].length) data[row][column] = data[top][column];
}

const notCalculated = ({ name }: Source, { row, column }: Cell, columns: readonly string[]): AciertoError =>
  new AciertoError(
    'invalid-file',
    `column ${show(columns[column])} has a formula that was saved without its result.`,
    'Open the workbook in a spreadsheet, recalculate it and save it; or write values in place of formulas.',
    { location: { file: name, row: row + 1 } },
  );

/** The one named, or the only one that holds anything, or the only one with a column that is asked for. */
function chooseSheet(source: Source, sheets: LaidOutSheet[], hints: OpenHints): LaidOutSheet {
  const listed = (some: LaidOutSheet[]): string => showList(some.map(({ sheet }) => sheet));
  if (hints.sheet !== undefined) {
    const named = sheets.find(({ sheet }) => sheet === hints.sheet);
    if (named) return named;
    throw fileError(source, `there is no sheet ${show(hints.sheet)}.`, `The sheets are ${listed(sheets)}.`);
  }
  const filled = sheets.filter(({ data }) => data.some((cells) => cells.some((cell) => cell !== null)));
  if (filled.length === 0) throw fileError(source, 'the workbook is empty.');
  const known = new Set([...hints.names, ...Object.values(USUAL_NAMES).flat()].map(foldName));
  const headed = filled.filter(({ data }) =>
    data.slice(0, TOP_ROWS).some((cells) => cells.some((cell) => known.has(foldName(String(cell))))),
  );
  const candidates = headed.length > 0 ? headed : filled;
  if (candidates.length === 1) return candidates[0];
  throw new AciertoError(
    'ambiguous-file',
    `the rows could be in any of the sheets ${listed(candidates)}.`,
    say`Name one with ${option('sheet')}.`,
    { location: { file: source.name } },
  );
}

function spellCell(cell: unknown): string {
  // Days are stored as fractions, which the library rounds down: 12:30 may come a millisecond early.
  if (cell instanceof Date) return spellTime(+cell + +(cell.getUTCMilliseconds() === 999), NANOSECONDS.milli);
  const text = String(cell ?? '');
  return /[",\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** The sheet's own number for a row. A cell that holds line breaks takes several lines. */
function rowOfLine(rows: readonly string[], line: number): number {
  let row = 0;
  for (let passed = 0; passed < line; row++) passed += rows[row].split(/\r\n?|\n/).length - 1;
  return row;
}
