import type { CommandSpec } from '../command.js';
import { READING_FLAGS, REPORTING_FLAGS, stateFlag } from '../flags/groups.js';

/** Set by the build. */
declare const VERSION: string;

export const EVALUATE: CommandSpec = {
  summary: "Evaluate a classifier's predictions.",
  operands: '[files...]',
  flags: [(parser) => parser.version(VERSION), ...READING_FLAGS, ...REPORTING_FLAGS, stateFlag],
  help: `
Files are CSV, TSV, JSON Lines, JSON, Parquet, Arrow, Feather, .npy or .xlsx, gzipped or not.
Several files or a folder are one data set, and - is standard input. Columns with usual names
(truth, y_true, label; predicted, y_pred; score, probability) need no flags.

Examples:
  acierto predictions.csv
  acierto run.csv --truth diagnosis --predicted guess --positive sick
  acierto part-*.parquet --truth y --scores p --by region --intervals
  acierto run.csv --truth y --scores p --costs fp=1,fn=20 --tune cost --html report.html
  acierto run.csv --truth y --scores 'prob_*' --top-k 5
  acierto run.jsonl --truth gold --predicted output.label --require 'macroF1>=0.9'
  acierto --truth y.npy --scores p.npy
  acierto --truth key.csv:y --predicted entry.csv:y --id id

Other commands, each with its own --help:
  acierto compare run.csv --truth y --scores old --scores new
  acierto merge a.state b.state

More help: acierto help columns, acierto help metrics.

Exit status: 0; 1 if a --require gate fails or its metric is undefined; 2 for bad input or usage.`,
  readsFiles: true,
  load: () => import('../actions/evaluate.js'),
};
