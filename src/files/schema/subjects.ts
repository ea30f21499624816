// Rows of one patient or question are not independent, and intervals that take them so are too narrow. So where a file
// names such things and they repeat, the command asks.

import { type Column, isNested, valueAt } from '../../dataset/column.js';
import { sliceColumn } from '../../dataset/column-rows.js';
import { AciertoError } from '../../errors/error.js';
import { option, say } from '../../errors/wording.js';
import { isMissing } from '../../label.js';
import type { FileBatch } from '../batches.js';
import type { Reading } from '../driver/file-set.js';
import { IdKeys } from '../join/id-keys.js';
import type { Table } from '../table.js';
import { foldName, idOf } from '../values/spelling.js';
import { isShared } from './models.js';
import type { Plan } from './plan.js';

/** These need no `id` after them. */
const SUBJECTS = 'patient|subject|subj|participant|person|user|speaker|question';
const ITEMS =
  'customer|client|account|member|student|author|household|donor|animal|case|study|encounter|admission|stay|session|conversation|dialogue|document|doc|prompt|query|problem|task|item|example|sample|image|video|slide|recording|cluster';
const SUBJECT = new RegExp(
  `^(${SUBJECTS}|mrn|usubjid|qid)$|(^| )(${SUBJECTS}|${ITEMS}) ?(id|idx|uu?id|key|no|nbr|number)$`,
);

/** `patient_id`, `PatientID` and `meta.user`, but not `user_age`. */
const namesSubjects = (column: string): boolean =>
  SUBJECT.test(
    column
      .slice(column.lastIndexOf('.') + 1)
      .replace(/(?<=[a-z])(?=[A-Z])|[\s_-]+/g, ' ')
      .trim()
      .toLowerCase(),
  ) || SUBJECT.test(foldName(column));

const ARGUMENT = 'subject ';

/** Has the plan read the columns that may name subjects. Returns whether there are any. */
export function addSubjects({ fields }: Plan, { columns }: Table): boolean {
  // A subject may be the very thing that is predicted, as a speaker is.
  const used = fields.filter(({ role }) => role === 'truth' || !isShared(role)).flatMap((field) => field.columns);
  const subjects = [...new Set(columns)].filter((column) => namesSubjects(column) && !used.includes(column));
  for (const column of subjects) fields.push({ role: 'key', argument: ARGUMENT + column, columns: [column] });
  return subjects.length > 0;
}

const MOST_WATCHED = 2 ** 20;
const ROWS_AT_ONCE = 2 ** 16;

/** Past a million ids it watches a sample of them, chosen by their hashes, so that its memory is bounded. */
class RepeatFinder {
  private readonly keys = new IdKeys();
  private readonly hashes = new Map<unknown, number>();
  /** An id is watched if its hash has none of these bits. */
  private mask = 0;

  /** The first row whose id was met before, or -1. */
  find(column: Column): number {
    const { keys, hashes } = this;
    for (let start = 0; start < column.rows; start += ROWS_AT_ONCE) {
      keys.clear();
      keys.append([sliceColumn(column, start, Math.min(column.rows, start + ROWS_AT_ONCE))]);
      for (let row = 0; row < keys.count; row++) {
        if (keys.hashes[row] & this.mask) continue;
        const id = idOf(valueAt(column, start + row));
        if (hashes.has(id)) return start + row;
        if (!isMissing(id) && id !== '') hashes.set(id, keys.hashes[row]);
      }
      if (hashes.size > MOST_WATCHED) this.thin();
    }
    return -1;
  }

  private thin(): void {
    this.mask = 2 * this.mask + 1;
    for (const [id, hash] of this.hashes) if (hash & this.mask) this.hashes.delete(id);
  }
}

/** Returns what takes the batches in turn, and refuses at the first subject that comes twice. */
export function watchSubjects({ fields }: Plan): (batch: FileBatch) => void {
  const watched = fields.flatMap(({ argument, columns: [column] }, field) =>
    argument.startsWith(ARGUMENT) ? [{ field, column, finder: new RepeatFinder() }] : [],
  );
  return (batch) => {
    for (const { field, column, finder } of watched) {
      const ids = batch.fields[field];
      const row = isNested(ids) ? -1 : finder.find(ids);
      if (row < 0) continue;
      throw new AciertoError(
        'ambiguous-file',
        'as in an earlier row. Rows that share it are seldom independent, and intervals and tests that take them so are too sure.',
        say`Set ${option('clusters', column)} to allow for that, or ${option('clusters', 'none')} if the rows are independent.`,
        { location: { ...batch.locate(row, field), column }, value: idOf(valueAt(ids, row)) },
      );
    }
  };
}

/** The same reading, which refuses repeated subjects unless the caller has said what the clusters are. */
export function asksForClusters(reading: Reading): Reading {
  if (reading.request.roles.clusters !== undefined) return reading;
  return { ...reading, amend: (plan, table) => (addSubjects(plan, table) ? watchSubjects(plan) : undefined) };
}
