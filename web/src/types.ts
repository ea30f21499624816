// What the page and its workers tell each other.

import type { Comparison, Condition, Label, MetricName, Options, Report } from 'acierto';
import type { FileOptions, FileOutline } from 'acierto/files';

export interface Files {
  files: File[];
  /** Where they came from, if a folder was opened. */
  folder?: string;
}
export type Source = Files | { sampleRows: number };

export const ROLES = ['truth', 'predicted', 'scores', 'confidence', 'weights', 'clusters', 'folds', 'by'] as const;
export type Role = (typeof ROLES)[number];
/** Columns as the command names them: `score`, or among separate files `new.npy` or `new.csv:score`. */
export type Roles = Partial<Record<Role, string[]>>;

export type ReadingChoices = Pick<
  FileOptions,
  | 'encoding'
  | 'sheet'
  | 'separator'
  | 'quote'
  | 'listSeparator'
  | 'header'
  | 'skipBadRows'
  | 'similarLabels'
  | 'byOrder'
> & { id?: string[] };

/** Only what the visitor chose, so that the library still guards the rest. A change reads the source again. */
export interface Choices extends Roles, ReadingChoices, Omit<Options, 'threshold' | 'beta' | 'costs'> {
  severalScores?: 'models' | 'classes';
  severalFiles?: 'separate' | 'parts';
}

/** What is asked of the rows that have been read. */
export interface Question {
  /** A score, or what to choose one for. */
  threshold?: number | 'fBeta' | 'cost';
  /** Compared models' own. */
  thresholds?: Record<string, number | undefined>;
  beta?: number;
  fp?: number;
  fn?: number;
  /** Decides a comparison. */
  metric?: MetricName;
  filters: Condition[];
}

export interface Outline {
  /** What a role may be given. */
  columns: string[];
  /** Of each file, or of the first of a table's parts. One that cannot be opened has none. */
  files: (FileOutline | undefined)[];
  isSeparate: boolean;
}

export interface Model {
  name: string;
  roles: Pick<Roles, 'predicted' | 'scores'>;
}

/** What reading found. */
export interface Loaded {
  roles: Roles;
  models: Model[];
  /** The true classes. */
  classes: readonly Label[];
  /** Guesses and skipped rows, in words. */
  remarks: string[];
}

/** The thresholds that a slider offers. */
export interface Scale {
  min: number;
  max: number;
  step: number;
}

export interface Prepared extends Loaded {
  /** For each model whose labels come from a threshold. */
  scales: Record<string, Scale>;
  /** Whether mistakes are false positives and false negatives, which beta and costs weigh. */
  isBinary: boolean;
  /** Scores that are not probabilities have no natural threshold to start from. */
  needsThreshold: boolean;
}

export type Result = Report | Comparison;

/** One model's rows in a cell of its matrix. Without both classes, its mistakes. */
export interface Cell {
  model?: string;
  truth?: Label;
  predicted?: Label;
  /** Only the rows that this other model gets right. */
  rightIn?: string;
}

export interface Listing {
  header: string[];
  rows: unknown[][];
}

export type OnProgress = (text: string, share?: number) => void;
