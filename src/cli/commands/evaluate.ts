import type { CommandSpec } from '../command.js';
import { groupGateFlags, READING_FLAGS, REPORTING_FLAGS, stateFlag } from '../flags/groups.js';
import { matrixFlag } from '../flags/outputs.js';

/** Set by the build. */
declare const VERSION: string;

export const EVALUATE: CommandSpec = {
  summary: "Evaluate a classifier's predictions.",
  operands: '[files...]',
  flags: [
    (parser) => parser.version(VERSION),
    ...READING_FLAGS,
    ...REPORTING_FLAGS,
    groupGateFlags,
    stateFlag,
    matrixFlag,
  ],
  basics:
    '--truth --predicted --scores --positive --by --where --threshold --costs --tune --intervals --require --json --html'.split(
      ' ',
    ),
  help: `
Files are CSV, TSV, JSON Lines, JSON, Parquet, Arrow, Feather, .npy or .xlsx, gzipped or not.
Several files or a folder are one data set, and - is standard input. Columns with usual names
(truth, y_true, label; predicted, y_pred; score, probability) need no flags.

Examples:
  acierto predictions.csv
  acierto run.csv --truth diagnosis --predicted guess --positive sick --require 'recall>=0.9'
  acierto run.parquet --truth y --scores p --costs fp=1,fn=20 --tune cost --html report.html
  acierto --truth y.npy --scores p.npy

Other commands, each with its own --help:
  acierto compare last.csv this.csv    which model is better, with paired tests
  acierto errors run.csv               the rows that a model gets wrong
  acierto slices run.csv               where it is weak
  acierto merge a.state b.state        one report from saved counts

Exit status: 0; 1 if a gate fails; 2 for bad input or usage.`,
  readsFiles: true,
  load: () => import('../actions/evaluate.js'),
};
