// From a tally to its report. A prevalence and folds each turn the tally's rows into other rows, which are then reported on as any are.

import type { Tally } from '../tally/tally.js';
import type { Analysis } from './analyse-tally.js';
import { analyseTally } from './analyse-tally.js';
import type { RowNeeds } from './context.js';
import { analyseFolds } from './folds.js';
import { statePrevalence, weighedForPrevalence } from './prevalence.js';
import type { Report } from './types.js';

export const buildReport = (tally: Tally): Report => analyse(tally).report;

/** The report, and what it was read from. */
export function analyse(tally: Tally, needs: RowNeeds = {}): Analysis {
  const { prevalence } = tally.codebook.options;
  const weighed = prevalence === undefined ? tally : tally.recounted(...weighedForPrevalence(tally, prevalence));
  const analysis = weighed.codebook.task?.folded ? analyseFolds(weighed, needs) : analyseTally(weighed, needs);
  if (prevalence !== undefined) statePrevalence(analysis.report, prevalence);
  return analysis;
}
