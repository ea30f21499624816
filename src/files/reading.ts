// From what was read to a report, with the checks that need all the rows.

import { Codebook } from '../dataset/codebook.js';
import { Dataset } from '../dataset/dataset.js';
import { groupOrderOf } from '../dataset/groups.js';
import type { Roles } from '../dataset/roles.js';
import { show, showCount } from '../errors/show.js';
import { option, say } from '../errors/wording.js';
import { onThreads } from '../parallel/crew.js';
import type { Threads } from '../parallel/pool.js';
import { buildReport } from '../report/build.js';
import { noteOf } from '../report/note.js';
import type { Note, Report } from '../report/types.js';
import { labelsMetIn } from '../tally/margins.js';
import { labelsMetBy } from '../tally/ordered-tally.js';
import type { Tally } from '../tally/tally.js';
import type { Reading } from './driver/file-set.js';
import { readTally } from './driver/read.js';
import { naming } from './driver/refusals.js';
import type { CellRule } from './filter/cell-map.js';
import { NUMBERS, TIMES, UNREADABLE } from './filter/measures.js';
import type { Plan } from './schema/plan.js';
import { checkGuessedScore, checkLabels } from './values/checks.js';

export function checkTally(tally: Tally, plan: Plan): void {
  if (tally.cells.length > 0) checkLabels(tally.codebook, labelsMetBy(tally), plan);
  checkGuessedScore(tally.codebook, tally.scoreFacts, { ...plan, guessedScore: tally.provenance.guessedScore });
}

/** So many groups are seldom meant, where their values are amounts or times. */
const MANY_VALUES = 1000;

function notesOnGroups({ groups }: Codebook): Note[] {
  if (groups.size < MANY_VALUES) return [];
  const rows = Array.from({ length: groups.size }, (_, group) => groups.valuesOf(group));
  return groups.names.flatMap((name, index) => {
    const values = [...new Set(rows.flatMap((row) => row[index] ?? []))];
    const areAll = ({ ofCell }: CellRule): boolean => values.every((value) => ofCell(value) !== UNREADABLE);
    if (values.length < MANY_VALUES || groupOrderOf(name)) return [];
    const better = areAll(NUMBERS) ? `cut(${name},10,100)` : areAll(TIMES) && `day(${name})`;
    const message = say`Column ${show(name)} has ${showCount(values.length)} values, and each is a group. For fewer, try ${option('by')} ${show(better)}.`;
    return better ? [noteOf('many-values', message)] : [];
  });
}

/** `threads` share the sorting and sweeping. */
export function reportOnFiles(tally: Tally, plan: Plan, name: string, threads?: Threads): Report {
  return naming(name, () => {
    checkTally(tally, plan);
    const report = onThreads(threads, plan.options.engine, () => buildReport(tally));
    report.notes.push(...plan.notes, ...notesOnGroups(tally.codebook));
    return report;
  });
}

export async function readReport(reading: Reading): Promise<Report> {
  const { tally, plan, name } = await readTally(reading);
  return reportOnFiles(tally, plan, name, reading.threads);
}

/** Refuses in whole columns what reading them into a report would. */
export function checkWhole(roles: Roles, plan: Plan): void {
  const dataset = Dataset.of(roles, new Codebook(plan.options));
  const { met, counted } = labelsMetIn(dataset);
  checkLabels(dataset.codebook, met, plan);
  if (counted.rows > 0 && counted.columns.scores) checkGuessedScore(dataset.codebook, counted.extent, plan);
}
