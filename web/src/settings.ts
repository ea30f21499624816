// What the page and its workers tell each other.

import type { Costs, Goal, Options } from 'acierto';

/** Several files are a column each, such as .npy arrays of truth and scores. */
export type Source = File[] | { sampleRows: number };

export interface Roles {
  /** Several are the 0/1 indicators of a multilabel task. */
  truth?: string | string[];
  predicted?: string | string[];
  scores?: string[];
  confidence?: string;
  weights?: string;
  by?: string[];
}

export interface Layout {
  columns: string[];
  roles: Roles;
}

/** A change to any of these reads the source again. */
export interface Settings {
  roles: Roles;
  reading: { encoding?: string; similarLabels?: 'merge' | 'keep' };
  options: Pick<Options, 'labels' | 'positive' | 'logits' | 'multilabel' | 'labelLists' | 'missing' | 'intervals'>;
}

/** A change to these is drawn at once. */
export interface Tuning {
  threshold: number | Goal;
  beta?: number;
  costs: Costs;
}

export type OnProgress = (text: string, share?: number) => void;
