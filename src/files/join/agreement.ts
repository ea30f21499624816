// Models that are stored apart each bring the truth, and perhaps weights or groups. Those must be the same for all.

import { type Column, isNested, startOfRow, valueAt } from '../../dataset/column.js';
import { AciertoError, showLocation } from '../../errors/error.js';
import { show } from '../../errors/show.js';
import { option, say } from '../../errors/wording.js';
import { isMissing } from '../../label.js';
import { isMultilabel } from '../../options/types.js';
import type { FileBatch } from '../batches.js';
import { argumentIn } from '../schema/models.js';
import type { Plan } from '../schema/plan.js';
import { idOf } from '../values/spelling.js';

/** One file may have a weight in single precision, and another in double. */
const isSameFraction = (a: unknown, b: unknown): boolean =>
  typeof a === 'number' && typeof b === 'number' && !Number.isInteger(a) && Math.fround(a) === Math.fround(b);

const isSame = (a: unknown, b: unknown): boolean =>
  a === b || (isMissing(a) && isMissing(b)) || idOf(a) === idOf(b) || isSameFraction(a, b);

function valuesOfRow(column: Column, row: number): unknown[] {
  const start = startOfRow(column, row);
  return Array.from({ length: startOfRow(column, row + 1) - start }, (_, at) => valueAt(column, start + at));
}

/** -1 if there is none. With `areSets`, the order within a row does not matter. */
function firstDisagreement(a: Column, b: Column, areSets: boolean): number {
  const isFlat = !isNested(a) && !isNested(b);
  for (let row = 0; row < a.rows; row++) {
    if (isFlat ? isSame(valueAt(a, row), valueAt(b, row)) : haveSameRow(a, b, row)) continue;
    if (isFlat || !areSets) return row;
    const [ours, theirs] = [a, b].map((column) => new Set(valuesOfRow(column, row).map(idOf)));
    if (ours.size !== theirs.size || [...ours].some((label) => !theirs.has(label))) return row;
  }
  return -1;
}

function haveSameRow(a: Column, b: Column, row: number): boolean {
  const [start, otherStart] = [startOfRow(a, row), startOfRow(b, row)];
  const length = startOfRow(a, row + 1) - start;
  if (length !== startOfRow(b, row + 1) - otherStart) return false;
  for (let at = 0; at < length; at++) if (!isSame(valueAt(a, start + at), valueAt(b, otherStart + at))) return false;
  return true;
}

const showRow = (column: Column, row: number): string =>
  isNested(column) ? `[${valuesOfRow(column, row).map(show).join(', ')}]` : show(idOf(valueAt(column, row)));

/** Refuses the first of the models' copies of a shared column that differs from it. */
export function checkAgreement({ fields, options, reading }: Plan, whole: FileBatch, models: readonly string[]): void {
  const indexes = new Map(fields.map(({ argument }, field) => [argument, field]));
  for (const [field, { role, argument }] of fields.entries()) {
    for (const copy of role === 'key' ? [] : models.flatMap((name) => indexes.get(argumentIn(name, argument)) ?? [])) {
      const [first, other] = [whole.fields[field], whole.fields[copy]];
      const holdsLabels = !!options.labelLists || typeof first.dictionary?.find(Boolean) === 'string';
      const row = firstDisagreement(first, other, isMultilabel(options) && !!first.lists && holdsLabels);
      if (row < 0) continue;
      const pairing =
        reading.id === undefined
          ? say`If the rows are in different orders, pair them with ${option('id')}; if not, correct one.`
          : 'Correct one.';
      throw new AciertoError(
        'invalid-file',
        `is ${showRow(other, row)}, but ${showLocation(whole.locate(row, field))} has ${showRow(first, row)}.`,
        say`Models are compared on the same rows, so they must agree on the ${role}. ${pairing}`,
        { location: { ...whole.locate(row, copy), column: fields[copy].columns.join() } },
      );
    }
  }
}
