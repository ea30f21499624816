// The flags, in groups that commands share.

import { Option } from 'commander';
import type { FlagGroup } from '../command.js';
import { parseConstraint, parseGate } from './bounds.js';
import { modelOutputFlags } from './outputs.js';
import { bins, costs, list, number, once, repeatable, thresholds } from './values.js';
import { whereFlag } from './where.js';

const columnFlags: FlagGroup = (parser) =>
  parser
    .optionsGroup('Columns:')
    .option('--truth <column>', 'the true labels', once(String))
    .option('--predicted <column>', "the model's labels", repeatable(String))
    .option(
      '--scores <columns>',
      "the positive class's score, or one for each class: a,b,c or 'prob_*'",
      repeatable(String),
    )
    .option('--confidence <column>', 'the probability of the predicted label', once(String))
    .option('--weights <column>', "each row's weight; none if a column only looks like a count", once(String))
    .option('--by <column>', 'report on each group; repeat to cross columns', repeatable(String))
    .option('--cluster <column>', 'what rows belong together, such as a patient; or none', once(String))
    .option('--folds <column>', "each row's fold: adds mean and SD, and judges --tune out of fold", once(String));

const fileFlags: FlagGroup = (parser) =>
  parser
    .optionsGroup('Reading:')
    .option('--id <column>', 'pair rows by this column, and not by order; repeatable', repeatable(String))
    .option('--by-order', 'pair separate files by position, whatever their keys')
    .option('--separator <char>', 'between cells: a character, tab or space')
    .option('--quote <style>', 'how a quote is escaped: double, backslash or none')
    .option('--list-separator <char>', 'between the labels in a cell: a character, space or none')
    .option('--skip-bad-rows', 'pass over rows that cannot be read, and say which')
    .option('--header', 'the first line is a header')
    .option('--no-header', 'the first line is data; columns are called 1, 2, ...')
    .option('--sheet <name>', 'of an .xlsx workbook, where several could hold the rows')
    .option('--encoding <name>', 'of text files, such as windows-1252 (default: utf-8)')
    .option('--skip-missing', 'leave out rows with a missing value')
    .addOption(new Option('--missing <rule>').hideHelp())
    .option('--threads <count>', 'the most threads to use (default: all cores)', number);

const classFlags: FlagGroup = (parser) =>
  parser
    .optionsGroup('Classes:')
    .option('--positive <label>', 'the class to find (assumed for 0/1, no/yes and the like)', once(String))
    .option('--labels <a,b>', 'all the classes, in order', once(list))
    .option('--ignore <a,b>', 'leave out rows with this truth', once(list))
    .option('--average-over <a,b>', 'average over these classes only', once(list))
    .option('--multilabel', 'rows hold several labels: 0/1 columns, or lists of text')
    .option('--label-lists', 'multilabel, where lists of numbers are the labels')
    .option('--ordinal', 'the classes are ordered: adds weighted kappas');

const scoreFlags: FlagGroup = (parser) =>
  parser
    .optionsGroup('Scores:')
    .option('--threshold <score>', 'flag rows that score at least this (default: 0.5)', thresholds)
    .addOption(
      new Option('--tune <metric>', 'choose the threshold that is best for a metric, or for cost').conflicts(
        'threshold',
      ),
    )
    .option(
      '--subject-to <bound>',
      "a constraint on --tune, such as 'precision>=0.9'; repeatable",
      repeatable(parseConstraint),
    )
    .option('--costs <fp=1,fn=20>', 'what each kind of mistake costs', costs)
    .option('--logits', 'scores are logits, not probabilities')
    .option('--top-k <k>', 'adds top-k accuracy', number)
    .option('--bins <count>', 'calibration bins (default: 10); quantile:10 for bins of equal mass', bins)
    .option('--calibration', 'adds the slope and intercept of calibration')
    .option('--binned', 'rank in fixed memory, with guaranteed bounds');

const metricFlags: FlagGroup = (parser) =>
  parser
    .optionsGroup('Metrics:')
    .option('--beta <beta>', 'adds F-beta: above 1 favours recall', number)
    .option('--average <kind>', 'list this average among the main metrics: macro, micro, weighted or samples')
    .option('--zero-division <value>', 'the value of a 0/0 rate: 0 (default), 1 or nan', number)
    .option('--prevalence <share>', 'weigh the classes so that the positive one has this share', number)
    .option('--frequency-weights', 'a weight is a number of identical rows');

/** What bears on how rows are read and counted. */
export const READING_FLAGS = [columnFlags, whereFlag, fileFlags, classFlags, modelOutputFlags, scoreFlags, metricFlags];

const analysisFlags: FlagGroup = (parser) =>
  parser
    .optionsGroup('Metrics:')
    .option('--intervals', 'adds confidence intervals')
    .option('--level <level>', 'their level (default: 0.95)', number)
    .option('--resamples <count>', 'bootstrap resamples (default: 1000)', number)
    .option('--seed <seed>', "the bootstrap's seed (default: fixed)", number)
    .optionsGroup('Classes:')
    .option('--similar-labels <rule>', 'merge or keep labels and groups that differ only by case, width or a period');

const outputFlags: FlagGroup = (parser) =>
  parser
    .optionsGroup('Output:')
    .option('--json', 'print the whole report as JSON')
    .addOption(new Option('--markdown', 'print Markdown').conflicts('json'))
    .option('--html <file>', 'also write a one-file page with charts')
    .option('--quiet', 'print no report')
    .option('--engine <name>', 'wasm (default) or js');

const gateFlags: FlagGroup = (parser) =>
  parser
    .optionsGroup('Gates:')
    .option('--require <gate>', "exit with 1 unless this holds, such as 'f1>=0.9'", repeatable(parseGate));

export const groupGateFlags: FlagGroup = (parser) =>
  parser
    .optionsGroup('Gates:')
    .option('--require-each <gate>', 'the same, in every group of --by', repeatable(parseGate))
    .option('--min-rows <count>', 'spare smaller groups from --require-each (default: 1)', once(number));

/** What bears only on the report, and so serves for saved states too. */
export const REPORTING_FLAGS = [analysisFlags, gateFlags, outputFlags];

export const stateFlag: FlagGroup = (parser) =>
  parser.optionsGroup('Output:').option('--save-state <file>', 'also save the counts, for acierto merge');
