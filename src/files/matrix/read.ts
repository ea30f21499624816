// A saved confusion matrix as a tally.

import { flatColumn } from '../../dataset/column.js';
import { showList } from '../../errors/show.js';
import { option, say } from '../../errors/wording.js';
import { keyOf, type Label } from '../../label.js';
import { tallyOfMatrix } from '../../tally/saved-matrix.js';
import type { Tally } from '../../tally/tally.js';
import { naming } from '../driver/refusals.js';
import type { Source } from '../io/source.js';
import type { Request } from '../options.js';
import { namingsOf } from '../schema/class-names.js';
import { addGuesses } from '../schema/findings.js';
import { type Plan, planOf } from '../schema/plan.js';
import { CellRules } from '../values/cell-rules.js';
import { checkSimilar } from '../values/checks.js';
import { readGrid } from './grid.js';
import { layOut, notAMatrix, type SavedMatrix } from './layout.js';

/** Rows and columns may each have a frame of their own, as `true_cat` and `pred_cat` do. */
function unframed(rows: unknown[], columns: unknown[]): unknown[][] {
  const [ours, theirs] = [rows, columns].map((labels) => namingsOf(labels.map(String)));
  const pairs = ours.flatMap((naming) => theirs.map((other) => [naming, other]));
  const isPlain = rows.some((label) => columns.includes(label));
  return (!isPlain && pairs.findLast(([a, b]) => a.some((label) => b.includes(label)))) || [rows, columns];
}

/** The class of each row, and of each column. */
function classesOf({ counts, rowLabels, columnLabels }: SavedMatrix, plan: Plan): Label[][] {
  const [height, width] = [counts.length, counts[0].length];
  if (!(rowLabels && columnLabels) && height !== width)
    throw notAMatrix(
      `the matrix has ${height} rows and ${width} columns.`,
      'Give it a row and a column for each class, and none for totals; or label both.',
    );
  const named = rowLabels ?? columnLabels;
  if (!named) {
    const labels = plan.options.labels ?? counts.map((_, label) => label);
    if (labels.length === height) return [[...labels], [...labels]];
    throw notAMatrix(
      say`the matrix has ${height} rows, but ${option('labels')} has ${labels.length}.`,
      'Name each row.',
    );
  }
  const rules = new CellRules(plan);
  return unframed(named, columnLabels ?? named).map((cells) => {
    const labels = rules.labels(flatColumn(new Uint8Array(0), cells)).dictionary as Label[];
    if (new Set(cells).size === cells.length && labels.every((label) => keyOf(label) !== undefined)) return labels;
    throw notAMatrix(`a label is missing or comes twice: ${showList(cells)}.`, 'Name each class once.');
  });
}

function tallyOf(matrix: SavedMatrix, plan: Plan): Tally {
  const [rows, columns] = classesOf(matrix, plan);
  const [inRows, inColumns] = [rows, columns].map((labels) => new Set(labels.map(keyOf)));
  if (!rows.some((label) => inColumns.has(keyOf(label))))
    throw notAMatrix(
      `the rows (${showList(rows)}) and the columns (${showList(columns)}) have no label in common.`,
      say`Write both the same way, or respell some with ${option('map')}.`,
    );
  const met = [...new Map([...rows, ...columns].map((label) => [keyOf(label), label])).values()];
  if (!plan.reading.similarLabels) checkSimilar([...inRows, ...inColumns] as string[], 'labels');
  const labels = plan.options.labels ?? met;
  const placeOf = new Map(labels.map((label, place) => [keyOf(label), place]));
  const unlisted = met.filter((label) => !placeOf.has(keyOf(label)));
  if (unlisted.length > 0)
    throw notAMatrix(say`it has classes that ${option('labels')} lacks: ${showList(unlisted)}.`, 'List them all.');
  const [rowPlaces, columnPlaces] = [rows, columns].map((side) =>
    side.map((label) => placeOf.get(keyOf(label)) as number),
  );
  const width = labels.length;
  const values = new Float64Array(width * width);
  for (const [row, counts] of matrix.counts.entries())
    for (const [column, count] of counts.entries()) values[rowPlaces[row] * width + columnPlaces[column]] += count;
  plan.options = { ...plan.options, labels };
  addGuesses(plan.findings, matrix.guesses);
  return tallyOfMatrix({ argument: 'matrix', rows: width, width, values }, plan.options);
}

/** Closing the source is left to the caller. */
export async function readMatrix(source: Source, request: Request): Promise<{ tally: Tally; plan: Plan }> {
  const [grid, plan] = [await readGrid(source, request), planOf([], request)];
  return { plan, tally: naming(source.name, () => tallyOf(layOut(grid), plan)) };
}
