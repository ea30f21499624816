// What a workbook's XML says about a sheet beyond the values of its cells, which is all that the library gives.

import { strFromU8, type Unzipped } from 'fflate';

/** Counted from 0. */
export interface Cell {
  row: number;
  column: number;
}

export interface Layout {
  /** The first and last cell of each merged range. */
  merges: Cell[][];
  /** The rows that a table declares to be its totals. */
  totalRows: number[];
  /** The formulas whose results were never calculated. */
  uncalculated: Cell[];
}

/** The opening tags of one name, with any namespace prefix. */
const tagsIn = (xml: string, name: string): string[] =>
  xml.match(new RegExp(`<(?:\\w+:)?${name}\\s[^<>]*>`, 'g')) ?? [];

const attributeOf = (tag: string, name: string): string =>
  new RegExp(`[\\s:]${name}=(["'])(.*?)\\1`).exec(tag)?.[2] ?? '';

/** Of a reference such as `B2` or `A2:A97`. */
const cellsOf = (reference: string): Cell[] =>
  Array.from(reference.matchAll(/([A-Z]{1,3})(\d+)/g), ([, letters, digits]) => ({
    row: Number(digits) - 1,
    column: [...letters].reduce((sum, letter) => 26 * sum + letter.charCodeAt(0) - 64, 0) - 1,
  }));

/** A cell that has a formula: its opening tag, and its saved result if it has one. */
const FORMULA = /(<(?:\w+:)?c\s[^<>]*>)\s*<(?:\w+:)?f\b[^<>]*>(?:[^<]*<\/(?:\w+:)?f>)?\s*(?:<(?:\w+:)?v>([^<]*))?/g;

/** A program that cannot calculate saves no result, or 0 for each, and asks that they be calculated on opening. */
function uncalculatedIn(sheet: string): Cell[] {
  const cells: Cell[] = [];
  for (const [, tag, result] of sheet.matchAll(FORMULA)) {
    if (result && result !== '0') return [];
    cells.push(...cellsOf(attributeOf(tag, 'r')));
  }
  return cells;
}

/** Of the sheet at this place in the workbook's order. */
export function layoutOf(parts: Unzipped, place: number): Layout {
  const textOf = (path: string): string => (parts[path] ? strFromU8(parts[path]) : '');
  /** The paths of the parts that one refers to, by their ids. */
  const linksOf = (path: string): Map<string, string> =>
    new Map(
      tagsIn(textOf(path.replace(/[^/]*$/, '_rels/$&.rels')), 'Relationship').map((tag) => [
        attributeOf(tag, 'Id'),
        new URL(attributeOf(tag, 'Target').replace(/^(?!\/\w)/, './'), `file:///${path}`).pathname.slice(1),
      ]),
    );
  const workbook = textOf('xl/workbook.xml');
  const path = linksOf('xl/workbook.xml').get(attributeOf(tagsIn(workbook, 'sheet')[place], 'id')) ?? '';
  const [sheet, links] = [textOf(path), linksOf(path)];
  const tables = tagsIn(sheet, 'tablePart').flatMap((tag) =>
    tagsIn(textOf(links.get(attributeOf(tag, 'id')) ?? ''), 'table'),
  );
  const awaitsCalculation = tagsIn(workbook, 'calcPr').some((tag) =>
    /^(1|true)$/.test(attributeOf(tag, 'fullCalcOnLoad')),
  );
  return {
    merges: tagsIn(sheet, 'mergeCell')
      .map((tag) => cellsOf(attributeOf(tag, 'ref')))
      .filter(({ length }) => length === 2),
    totalRows: tables.flatMap((tag) =>
      Number(attributeOf(tag, 'totalsRowCount')) > 0 ? (cellsOf(attributeOf(tag, 'ref')).at(-1)?.row ?? []) : [],
    ),
    uncalculated: awaitsCalculation ? uncalculatedIn(sheet) : [],
  };
}
