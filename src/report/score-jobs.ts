import { SUMMARISE_COLUMNS } from '../ranking/column-summaries.js';
import { COUNT_BY_SLOT } from '../ranking/pooled-lookup.js';
import { SWEEP_RANGE } from '../ranking/score-ranges.js';
import { SUM_RANGE } from '../tally/sum-rows.js';

/** Every job that a report may hand to other threads. */
export const SCORE_JOBS = [SUM_RANGE, SUMMARISE_COLUMNS, COUNT_BY_SLOT, SWEEP_RANGE] as const;
