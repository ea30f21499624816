// Every choice that has a control. The form, the wording of errors and the command are all made from this table.

import type { Choices } from './types.js';

export interface Control {
  label: string;
  kind: 'columns' | 'column' | 'class' | 'menu' | 'flag' | 'text' | 'labels' | 'number';
  /** Where it is in the form, if not among the first fields. */
  panel?: 'options' | 'reading';
  /** A menu's values, with their words. A flag has one. */
  values?: [value: string | boolean, words: string][];
  placeholder?: string;
  /** The command's flag, where that is not the name in kebab case. False if there is none. */
  flag?: string | false;
}

const [options, reading] = [{ panel: 'options' }, { panel: 'reading' }] as const;

export const CONTROLS = {
  truth: { label: 'Truth', kind: 'columns' },
  predicted: { label: 'Predicted label', kind: 'columns' },
  scores: { label: 'Scores', kind: 'columns' },
  positive: { label: 'Positive class', kind: 'class' },
  by: { label: 'Group by', kind: 'columns' },

  severalScores: {
    ...options,
    label: 'Several scores are',
    kind: 'menu',
    values: [
      ['models', 'Models to compare'],
      ['classes', 'Classes of one model'],
    ],
    flag: false,
  },
  confidence: { ...options, label: 'Confidence', kind: 'column' },
  weights: { ...options, label: 'Weights', kind: 'column', values: [['none', 'Each row counts once']] },
  clusters: {
    ...options,
    label: 'Clusters',
    kind: 'column',
    values: [['none', 'Rows are independent']],
    flag: 'cluster',
  },
  folds: { ...options, label: 'Folds', kind: 'column' },
  prevalence: { ...options, label: 'Prevalence', kind: 'number', placeholder: 'As in the data' },
  labels: { ...options, label: 'Labels, in order', kind: 'labels', placeholder: 'cat, dog, bird' },
  ignore: { ...options, label: 'Classes to ignore', kind: 'labels' },
  intervals: { ...options, label: '95% intervals', kind: 'flag' },
  logits: { ...options, label: 'Scores are logits', kind: 'flag' },
  multilabel: { ...options, label: 'Multilabel', kind: 'flag' },
  labelLists: { ...options, label: 'Numbers in a list are labels', kind: 'flag' },
  frequencyWeights: { ...options, label: 'Weights count rows', kind: 'flag' },
  abstain: { ...options, label: 'No answer is a miss', kind: 'flag' },

  severalFiles: {
    ...reading,
    label: 'Several files are',
    kind: 'menu',
    values: [
      ['separate', 'Roles or models'],
      ['parts', 'Parts of one table'],
    ],
    flag: false,
  },
  id: { ...reading, label: 'Join files on', kind: 'columns' },
  header: {
    ...reading,
    label: 'First line',
    kind: 'menu',
    values: [
      [true, 'Is a header'],
      [false, 'Is data'],
    ],
  },
  separator: {
    ...reading,
    label: 'Separator',
    kind: 'menu',
    values: [
      [',', 'Comma'],
      [';', 'Semicolon'],
      ['tab', 'Tab'],
      ['space', 'Space'],
      ['|', 'Bar'],
    ],
  },
  quote: {
    ...reading,
    label: 'Quotes',
    kind: 'menu',
    values: [
      ['double', 'Doubled'],
      ['backslash', 'After a backslash'],
      ['none', 'Plain text'],
    ],
  },
  listSeparator: { ...reading, label: 'List separator', kind: 'text', placeholder: '|, space or none' },
  encoding: { ...reading, label: 'Encoding', kind: 'text', placeholder: 'utf-8' },
  sheet: { ...reading, label: 'Sheet', kind: 'text' },
  similarLabels: {
    ...reading,
    label: 'Similar labels',
    kind: 'menu',
    values: [
      ['merge', 'Merge'],
      ['keep', 'Keep apart'],
    ],
  },
  missing: {
    ...reading,
    label: 'Skip rows with missing values',
    kind: 'flag',
    values: [['skip', '']],
    flag: 'skip-missing',
  },
  skipBadRows: { ...reading, label: 'Skip rows that cannot be read', kind: 'flag' },
  byOrder: { ...reading, label: 'Pair files by position', kind: 'flag' },
} satisfies Partial<Record<keyof Choices, Control>>;

export type ControlName = keyof typeof CONTROLS;

export const controls = Object.entries(CONTROLS) as [ControlName, Control][];

export const controlOf = (name: string): Control | undefined => controls.find(([known]) => known === name)?.[1];

export const holdsColumns = ({ kind }: Control): boolean => kind === 'columns' || kind === 'column';

export function flagOf(name: string): string {
  return `--${controlOf(name)?.flag || name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
}
