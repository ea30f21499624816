// The command's flags, and the options that they stand for.

import { type Command, InvalidArgumentError, Option } from 'commander';
import { AciertoError } from '../errors/error.js';
import type { Voice, Wording } from '../errors/wording.js';
import { parseNumber } from '../files/values/spelling.js';
import { findMetric } from '../metrics/catalogue.js';
import type { FilesOptions } from '../node/evaluate.js';
import type { Costs, Goal, Options } from '../options/types.js';
import { type Gate, parseGate } from './gates.js';

/** As commander gives them. */
export interface Flags extends Omit<FilesOptions, 'predicted' | 'scores' | 'intervals'> {
  predicted?: string[];
  scores?: string[];
  skipMissing?: boolean;
  tune?: string;
  subjectTo?: Gate[];
  intervals?: boolean;
  level?: number;
  resamples?: number;
  seed?: number;
  json?: boolean;
  markdown?: boolean;
  html?: string;
  saveState?: string;
  quiet?: boolean;
  require?: Gate[];
}

function number(text: string): number {
  const value = /^nan$/i.test(text) ? Number.NaN : parseNumber(text);
  if (value === undefined || text.trim() === '') throw new InvalidArgumentError('Give a number.');
  return value;
}

/** `a,b`, with double quotes around a label that holds a comma. */
const list = (text: string): string[] =>
  Array.from(text.matchAll(/(?:^|,)(?:"([^"]*)"(?=,|$)|([^,]*))/g), ([, quoted, bare]) => quoted ?? bare);

function costs(text: string): Costs {
  const entries = text.split(',').map((entry) => entry.split('='));
  if (entries.some((entry) => entry.length !== 2)) throw new InvalidArgumentError('Give them as fp=1,fn=20.');
  return Object.fromEntries(
    entries.map(([name, cost]) => [name.trim().toLowerCase(), number(cost)]),
  ) as unknown as Costs;
}

const repeatable =
  <T>(parse: (text: string) => T) =>
  (text: string, earlier: T[] = []): T[] => [...earlier, parse(text)];

function thresholds(text: string, earlier: unknown): number | number[] {
  if (earlier !== undefined)
    throw new InvalidArgumentError(
      'Give it once. For a threshold for each model, run each model alone, or use --tune.',
    );
  return text.includes(',') ? text.split(',').map(number) : number(text);
}

export function addReadingFlags(command: Command): Command {
  return command
    .optionsGroup('Columns:')
    .option('--truth <column>', 'the true labels')
    .option('--predicted <column>', "the model's labels", repeatable(String))
    .option(
      '--scores <columns>',
      "the positive class's score, or one for each class: a,b,c or 'prob_*'",
      repeatable(String),
    )
    .option('--confidence <column>', 'the probability of the predicted label')
    .option('--weights <column>', "each row's weight")
    .option('--by <column>', 'report on each group; repeat to cross columns', repeatable(String))
    .optionsGroup('Reading:')
    .option('--id <column>', 'join separate files on this column, and not by order; repeatable', repeatable(String))
    .option('--by-order', 'pair separate files by position, whatever their keys')
    .option('--separator <char>', 'between cells: a character, tab or space')
    .option('--quote <style>', 'how a quote is escaped: double, backslash or none')
    .option('--skip-bad-rows', 'pass over rows that cannot be read, and say which')
    .option('--header', 'the first line is a header')
    .option('--no-header', 'the first line is data; columns are called 1, 2, ...')
    .option('--encoding <name>', 'of text files, such as windows-1252 (default: utf-8)')
    .option('--skip-missing', 'leave out rows with a missing value')
    .addOption(new Option('--missing <rule>').hideHelp())
    .option('--threads <count>', 'the most threads to use (default: all cores)', number)
    .optionsGroup('Classes:')
    .option('--positive <label>', 'the class to find (assumed for 0/1, no/yes and the like)')
    .option('--labels <a,b>', 'all the classes, in order', list)
    .option('--ignore <a,b>', 'leave out rows with this truth', list)
    .option('--average-over <a,b>', 'average over these classes only', list)
    .option('--multilabel', 'rows hold several labels: 0/1 columns, or lists of text')
    .option('--label-lists', 'multilabel, where lists of numbers are the labels')
    .option('--ordinal', 'the classes are ordered: adds weighted kappas')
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
      repeatable(parseGate),
    )
    .option('--costs <fp=1,fn=20>', 'what each kind of mistake costs', costs)
    .option('--logits', 'scores are logits, not probabilities')
    .option('--top-k <k>', 'adds top-k accuracy', number)
    .option('--bins <count>', 'calibration bins (default: 10)', number)
    .option('--binned', 'rank in fixed memory, with guaranteed bounds')
    .optionsGroup('Metrics:')
    .option('--beta <beta>', 'adds F-beta: above 1 favours recall', number)
    .option('--average <kind>', 'list this average among the main metrics: macro, micro, weighted or samples')
    .option('--zero-division <value>', 'the value of a 0/0 rate: 0 (default), 1 or nan', number)
    .option('--frequency-weights', 'a weight is a number of identical rows');
}

export function addReportingFlags(command: Command, savesState: boolean): Command {
  command
    .optionsGroup('Metrics:')
    .option('--intervals', 'adds confidence intervals')
    .option('--level <level>', 'their level (default: 0.95)', number)
    .option('--resamples <count>', 'bootstrap resamples (default: 1000)', number)
    .option('--seed <seed>', "the bootstrap's seed (default: fixed)", number)
    .optionsGroup('Classes:')
    .option('--similar-labels <rule>', 'merge or keep labels that differ only by case, width or a period')
    .optionsGroup('Output:')
    .option('--json', 'print the whole report as JSON')
    .addOption(new Option('--markdown', 'print Markdown').conflicts('json'))
    .option('--html <file>', 'also write a one-file page with charts')
    .option(
      '--require <gate>',
      "exit with 1 unless this holds over all rows, such as 'f1>=0.9'; repeatable",
      repeatable(parseGate),
    );
  if (savesState) command.option('--save-state <file>', 'also save the counts, for acierto merge');
  return command.option('--quiet', 'print no report').option('--engine <name>', 'wasm (default) or js');
}

function goalOf({ tune, subjectTo = [], costs }: Flags): Goal | undefined {
  const refuse = (reason: Wording, advice?: Wording): never => {
    throw new AciertoError('invalid-option', reason, advice);
  };
  if (tune === undefined)
    return subjectTo.length > 0
      ? refuse('--subject-to constrains --tune.', 'Add a goal, such as --tune recall.')
      : undefined;
  if (findMetric(tune).name === 'cost' && !costs)
    refuse('--tune cost needs the costs.', 'Add them, as in --costs fp=1,fn=20.');
  const bounds = subjectTo.map(({ name, operator, bound }) => {
    const expected = findMetric(name).better === 'lower' ? '<=' : '>=';
    return operator === expected || operator === '='
      ? [name, bound]
      : refuse(`A constraint on ${name} is written ${name}${expected}${bound}.`);
  });
  return { maximize: tune, ...(bounds.length > 0 && { subjectTo: Object.fromEntries(bounds) }) };
}

export function intervalsOf({ intervals, level, resamples, seed }: Flags): Options['intervals'] {
  return (level ?? resamples ?? seed) === undefined ? intervals : { level, resamples, seed };
}

/** All but `predicted` and `scores`, which a comparison repeats. */
export function optionsOf(flags: Flags): FilesOptions {
  const {
    predicted,
    scores,
    skipMissing,
    tune,
    subjectTo,
    intervals,
    level,
    resamples,
    seed,
    json,
    markdown,
    html,
    saveState,
    quiet,
    require,
    ...options
  } = flags;
  return {
    ...options,
    missing: skipMissing ? 'skip' : flags.missing,
    threshold: goalOf(flags) ?? flags.threshold,
    intervals: intervalsOf(flags),
  };
}

/** How the command names an option: `similarLabels: 'keep'` is --similar-labels keep. */
export const asFlag: Voice = ({ option, value }) => {
  const name = option.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
  if (option === 'missing' && value === 'skip') return '--skip-missing';
  if (value === false) return `--no-${name}`;
  return value === undefined || value === true ? `--${name}` : `--${name} ${value}`;
};
