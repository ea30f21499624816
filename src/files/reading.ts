// From what was read to a report, with the checks that need all the rows.

import { Codebook } from '../dataset/codebook.js';
import { Dataset } from '../dataset/dataset.js';
import type { Roles } from '../dataset/roles.js';
import { onThreads } from '../parallel/crew.js';
import type { Threads } from '../parallel/pool.js';
import { buildReport } from '../report/build.js';
import type { Report } from '../report/types.js';
import { labelsMetIn } from '../tally/margins.js';
import { labelsMetBy } from '../tally/ordered-tally.js';
import type { Tally } from '../tally/tally.js';
import type { Reading } from './driver/file-set.js';
import { readTally } from './driver/read.js';
import { naming } from './driver/refusals.js';
import type { Plan } from './schema/plan.js';
import { checkGuessedScore, checkLabels } from './values/checks.js';

export function checkTally(tally: Tally, plan: Plan): void {
  if (tally.cells.length > 0) checkLabels(tally.codebook, labelsMetBy(tally), plan.reading);
  checkGuessedScore(tally.codebook, tally.scoreFacts, { ...plan, guessedScore: tally.provenance.guessedScore });
}

/** `threads` share the sorting and sweeping. */
export function reportOnFiles(tally: Tally, plan: Plan, name: string, threads?: Threads): Report {
  return naming(name, () => {
    checkTally(tally, plan);
    const report = onThreads(threads, plan.options.engine, () => buildReport(tally));
    report.notes.push(...plan.notes);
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
  checkLabels(dataset.codebook, met, plan.reading);
  if (counted.rows > 0 && counted.columns.scores) checkGuessedScore(dataset.codebook, counted.extent, plan);
}
