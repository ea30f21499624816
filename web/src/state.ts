// The one state from which the page is drawn.

import type { Report } from 'acierto';
import type { Control } from './controls.js';
import type { Problem } from './problem.js';
import type { Session } from './session.js';
import type { Cell, Choices, Loaded, Outline, Prepared, Question, Result, Source } from './types.js';

/** Rows that have been read, and the choices that they were read by. */
export interface Data {
  session: Session;
  choices: Choices;
  outline: Outline;
  prepared: Prepared;
}

export interface Answer {
  question: Question;
  result: Result;
}

export type Tool = 'filters' | 'slices' | 'rows' | 'command';

export interface State {
  source?: Source;
  choices: Choices;
  question: Question;
  /** What is known of the source so far, which fills the form. */
  outline?: Outline;
  loaded?: Loaded;
  /** While the source is being read. */
  progress?: { text: string; share?: number };
  problem?: Problem;
  /** These two stay until newer ones are ready, so that Cancel can go back to them. */
  data?: Data;
  answer?: Answer;
  /** The answer at a newer threshold, in all that the matrix decides. */
  preview?: Report;
  panel?: Control['panel'];
  tool?: Tool;
  cell: Cell;
  isDragging?: boolean;
}

const fresh = (): State => ({ choices: {}, question: { filters: [] }, cell: {} });

export let state = fresh();
const listeners = new Set<() => void>();

export function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export function update(change: Partial<State>): void {
  state = { ...state, ...change };
  for (const listener of listeners) listener();
}

export function reset(change: Partial<State> = {}): void {
  state = fresh();
  update(change);
}

/** Whether the answer is the one to the controls as they stand. */
export const isSettled = ({ progress, answer, question }: State): boolean => !progress && answer?.question === question;

export function phaseOf({ source, progress, problem }: State): 'empty' | 'loading' | 'asking' | 'error' | 'ready' {
  if (problem) return problem.isQuestion ? 'asking' : 'error';
  return progress ? 'loading' : source ? 'ready' : 'empty';
}

/** The state once the work under way has ended, in whatever way. */
export function whenIdle(): Promise<State> {
  return new Promise((resolve) => {
    const check = (): void => {
      if (state.source && !state.problem && !isSettled(state)) return;
      stop();
      resolve(state);
    };
    const stop = subscribe(check);
    check();
  });
}
