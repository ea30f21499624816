// The rows behind a cell of the matrix.

import type { Label, Mistake } from 'acierto';
import type { Cell, Listing, Question } from '../types.js';
import type { Analysis } from './analysis.js';
import { type AnyColumn, isMissing, lengthOf, spell, valueAt } from './columns.js';

const ALL = Number.MAX_SAFE_INTEGER;

async function rowsIn(analysis: Analysis, question: Question, cell: Cell, top: number): Promise<Mistake[]> {
  const { truth, predicted, rightIn } = cell;
  const at = analysis.indexOf(cell.model);
  const [data, asked] = await analysis.of(question, at);
  const isRight = truth !== undefined && truth === predicted;
  if (!isRight && rightIn === undefined) return data.errors({ ...asked, truth, predicted, top });

  const where = asked.where?.slice() ?? new Uint8Array(lengthOf(analysis.read.shared.truth)).fill(1);
  if (rightIn !== undefined) {
    const [other, same] = await analysis.of(question, analysis.indexOf(rightIn));
    for (const { row } of other.errors({ ...same, truth, top: ALL })) where[row] = 0;
  }
  if (!isRight) return data.errors({ ...asked, where, truth, predicted, top });
  for (const { row } of data.errors({ ...asked, truth, top: ALL })) where[row] = 0;
  return rowsOfClass(analysis, at, truth, where, top);
}

/** The marked rows of one true class that were counted, in the order of the file. */
function rowsOfClass({ read, plain }: Analysis, at: number, label: Label, where: Uint8Array, top: number): Mistake[] {
  const { truth, weights } = read.shared;
  const { predicted, scores, confidence } = read.outputs[at];
  const { task, positive } = plain[at];
  const needed = [truth, predicted, scores, confidence, weights].filter((column) => column !== undefined);
  // Against one positive class, all the others are one.
  const isRest = task === 'binary' && positive !== undefined && label !== positive;
  const [wanted, ignored] = [spell(isRest ? positive : label), [read.options.ignore ?? []].flat().map(spell)];
  const found: Mistake[] = [];
  for (let row = 0; row < where.length && found.length < top; row++) {
    const value = where[row] ? valueAt(truth, row) : null;
    const own = spell(read.options.names?.[value as number] ?? value);
    if (own === null || (own === wanted) === isRest || ignored.includes(own)) continue;
    if (needed.some((column) => [valueAt(column, row)].flat().some(isMissing)) || (weights && !valueAt(weights, row)))
      continue;
    const score = valueAt(confidence ?? scores ?? [], row);
    found.push({ row, truth: label, predicted: label, score: typeof score === 'number' ? score : undefined });
  }
  return found;
}

function asCell(value: unknown): unknown {
  if (isMissing(value)) return '';
  if (Array.isArray(value) || ArrayBuffer.isView(value)) return Array.from(value as unknown[]).join('|');
  // Single floats print with the digits that they have.
  const isSingle = typeof value === 'number' && !Number.isInteger(value) && Math.fround(value) === value;
  return isSingle
    ? ([7, 8, 9].map((digits) => Number(value.toPrecision(digits))).find((short) => Math.fround(short) === value) ??
        value)
    : value;
}

export async function listRows(analysis: Analysis, question: Question, cell: Cell, top = ALL): Promise<Listing> {
  const { roles, shared } = analysis.read;
  const found = await rowsIn(analysis, question, cell, top);
  const roleColumns = (['weights', 'clusters', 'folds'] as const).flatMap((role) =>
    shared[role] ? [[roles[role]?.[0] ?? role, shared[role]] as [string, AnyColumn]] : [],
  );
  const others = [...Object.entries(await analysis.others()), ...roleColumns];
  const hasScores = found.some(({ score }) => score !== undefined);
  return {
    header: ['row', 'truth', 'predicted', ...(hasScores ? ['score'] : []), ...others.map(([name]) => name)],
    rows: found.map(({ row, truth, predicted, score }) =>
      [
        row + 1,
        truth,
        predicted,
        ...(hasScores ? [score] : []),
        ...others.map(([, column]) => valueAt(column, row)),
      ].map(asCell),
    ),
  };
}
