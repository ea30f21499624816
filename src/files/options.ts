import { keyOf, type Label } from '../label.js';
import type { Rules } from '../options/check.js';
import { checkOptions, flag, isRecord, oneOf, rule } from '../options/check.js';
import { OPTION_RULES } from '../options/rules.js';
import type { Options } from '../options/types.js';

export interface Progress {
  /** Stored bytes read so far, and in all if that is known. */
  bytes: number;
  totalBytes?: number;
  rows: number;
}

/** A column's name, its number as in `#3`, or a path into it; several, as an array or with commas; or a pattern such as `prob_*`. */
export type ColumnChoice = string | readonly string[];

/** Which columns play which role. Truth, and predictions or a score, are otherwise found by their usual names. */
export interface RoleChoices {
  truth?: ColumnChoice;
  predicted?: ColumnChoice;
  scores?: ColumnChoice;
  /** Each row lists labels, best first. The first is the prediction. */
  ranked?: string;
  /** Each row names the classes of its own scores. `'none'` says that no column does, where one looks as if it did. */
  scoreLabels?: string;
  confidence?: string;
  /** `'none'` says that each row is one sample, where a column looks like a count. */
  weights?: string;
  /** Rows of one cluster, such as a patient, are not independent. `'none'` says that all rows are. */
  clusters?: string;
  /** The fold of a cross-validation that each row was held out in. */
  folds?: string;
  /** Columns to group by. Several are crossed. */
  by?: ColumnChoice;
}

export interface ReadingOptions {
  /** Of text files, as `TextDecoder` names it. UTF-8 by default. */
  encoding?: string;
  /** The sheet of an .xlsx workbook, by its name. Needed only where several could hold the rows. */
  sheet?: string;
  /** Between a text file's cells: one character, `'tab'` or `'space'`. */
  separator?: string;
  /** How a text file writes a quote inside a quoted cell: twice, or after a backslash. With `'none'`, no cell is quoted. */
  quote?: 'double' | 'backslash' | 'none';
  /** Between the labels of a list in one cell: one character, `'space'`, or `'none'` where a cell is one label. */
  listSeparator?: string;
  /** Pass over rows that cannot be read. They are counted and reported. */
  skipBadRows?: boolean;
  /** Pair separate files by position, whatever their keys. */
  byOrder?: boolean;
  /** True if a text file's first line is a header, and false if it is data. Its columns are then called 1, 2, and so on. */
  header?: boolean;
  /** What to do with labels or group values that differ only by letter case, width or a final period. They are refused by default. */
  similarLabels?: 'merge' | 'keep';
  /** Labels to respell, in the truth and the predictions: `{ Tie: 0 }`. */
  map?: Readonly<Record<string, Label>>;
  /** The column that joins separate files of truth and predictions, or several that do together. */
  id?: ColumnChoice;
  /** Read only the rows that meet all these conditions, such as `'region=eu'` and `'amount>=100'`. */
  where?: string | readonly string[];
}

export interface FileOptions extends Options, RoleChoices, ReadingOptions {
  onProgress?: (progress: Progress) => void;
  signal?: AbortSignal;
}

const isName = (value: unknown): boolean => typeof value === 'string';
const name = rule(isName, "a column's name");
const names = rule(
  (value) => isName(value) || (Array.isArray(value) && value.every(isName)),
  "a column's name, or an array of them",
);

function isEncoding(value: unknown): boolean {
  try {
    return isName(value) && !!new TextDecoder(value as string);
  } catch {
    return false;
  }
}

const ROLE_RULES = {
  truth: names,
  predicted: names,
  scores: names,
  ranked: name,
  scoreLabels: name,
  confidence: name,
  weights: name,
  clusters: name,
  folds: name,
  by: names,
} satisfies Record<keyof RoleChoices, unknown>;

/** The truth comes first. */
export const ROLE_NAMES = Object.keys(ROLE_RULES) as (keyof RoleChoices)[];

const READING_RULES = {
  encoding: rule(isEncoding, 'the name of an encoding, such as windows-1252 or utf-16le'),
  sheet: rule(isName, "a sheet's name"),
  header: flag,
  similarLabels: oneOf('merge', 'keep'),
  map: rule(
    (value) => isRecord(value) && Object.values(value).every((label) => keyOf(label) !== undefined),
    'a label for each spelling, as in { Tie: 0 }',
  ),
  id: names,
  where: rule((value) => [value].flat().every(isName), "a condition such as 'region=eu', or an array of them"),
  separator: rule(
    (value) => /^([^\r\n"\u0080-\uffff]|tab|space)$/.test(String(value)),
    'one character, "tab" or "space"',
  ),
  listSeparator: rule(
    (value) => isName(value) && /^([^"]|space|none)$/u.test(value as string),
    'one character, "space" or "none"',
  ),
  quote: oneOf('double', 'backslash', 'none'),
  skipBadRows: flag,
  byOrder: flag,
} satisfies Record<keyof ReadingOptions, unknown>;

export const FILE_RULES: Rules = {
  ...OPTION_RULES,
  ...ROLE_RULES,
  ...READING_RULES,
  onProgress: rule((value) => typeof value === 'function', 'a function'),
  signal: rule((value) => typeof (value as AbortSignal)?.throwIfAborted === 'function', 'an AbortSignal'),
};

/** File options by what they are for. All but `watch` are plain data. */
export interface Request {
  roles: RoleChoices;
  reading: ReadingOptions;
  options: Options;
  /** All the classes, once a first reading has found them. */
  classes?: readonly Label[];
  watch: Pick<FileOptions, 'onProgress' | 'signal'>;
}

export function toRequest(given: FileOptions, rules = FILE_RULES): Request {
  const { onProgress, signal } = checkOptions(given, rules);
  const among = (known: object): object =>
    Object.fromEntries(
      Object.keys(known)
        .map((name) => [name, given[name as keyof FileOptions]])
        .filter(([, value]) => value !== undefined),
    );
  return {
    roles: among(ROLE_RULES),
    // In a CoNLL file, a quote is a word.
    reading: { ...(given.spans && given.header === false && { quote: 'none' }), ...among(READING_RULES) },
    options: among(OPTION_RULES),
    watch: { onProgress, signal },
  };
}
