import { SUMMARISE_COLUMNS } from '../ranking/column-summaries.js';
import { SUM_RANGE } from '../tally/sum-rows.js';

/** Every job that a report may hand to other threads. */
export const SCORE_JOBS = [SUM_RANGE, SUMMARISE_COLUMNS] as const;
