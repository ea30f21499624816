// The flags of the commands that show where a model fails.

import type { FlagGroup } from '../command.js';
import { READING_FLAGS, REPORTING_FLAGS } from './groups.js';
import { number, once, repeatable } from './values.js';

/** Such a command has no groups and no metrics to gate, so `refuseReportFlags` says what to use instead. */
const hideReportFlags: FlagGroup = (parser) => {
  for (const flag of parser.options) if (flag.long === '--by' || flag.long === '--require') flag.hideHelp();
};

export const DIAGNOSIS_FLAGS = [...READING_FLAGS, ...REPORTING_FLAGS, hideReportFlags];

export const mistakeFlags: FlagGroup = (parser) =>
  parser
    .optionsGroup('Mistakes:')
    .option('--top <count>', 'how many to list (default: 20)', number)
    .option('--keep <columns>', 'other cells to show, such as id,text', repeatable(String))
    .option('--true-class <label>', 'only rows of this class', once(String))
    .option('--predicted-class <label>', 'only rows that were given this class', once(String));

export const sliceFlags: FlagGroup = (parser) =>
  parser
    .optionsGroup('Search:')
    .option('--features <columns>', 'the columns to search (default: all that can serve)', repeatable(String))
    .option('--metric <name>', 'accuracy (default), recall, precision, fpr, logLoss or cost', once(String))
    .option('--depth <count>', 'the most conditions in a slice: 1 or 2 (default)', number)
    .option('--min-rows <count>', 'the fewest rows in a slice (default: 30)', number)
    .option('--top <count>', 'the most slices to list (default: 10)', number);
