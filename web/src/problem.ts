// The library's errors and notes, in the page's own words.

import { AciertoError, type OptionMention, type Voice } from 'acierto';
import { controlOf, flagOf } from './controls.js';

/** Plain data, so that a worker can throw it. */
export interface Problem {
  text: string;
  /** The controls that the text offers. */
  ways: OptionMention[];
  /** Nothing is wrong, but the visitor has a choice to make. */
  isQuestion?: boolean;
}

const TUNER: Record<string, string> = {
  threshold: 'Threshold',
  beta: 'Beta',
  costs: 'Cost of FP',
  metric: 'Decide by',
};

export function wordsFor({ option, value }: OptionMention): string | undefined {
  const control = controlOf(option);
  if (!control) return TUNER[option];
  if (value === undefined || control.kind === 'flag') return control.label;
  return `${control.label}: ${control.values?.find(([known]) => known === value)?.[1] ?? value}`;
}

export const voice: Voice = (mention) => {
  const words = wordsFor(mention);
  return words ? `“${words}”` : `the command's ${flagOf(mention.option)}`;
};

export function problemOf(error: unknown): Problem {
  if (!(error instanceof Error)) return error as Problem;
  if (!(error instanceof AciertoError)) return { text: error.message, ways: [] };
  const ways = new Map<string | undefined, OptionMention>();
  const text = error.describe((mention) => {
    if (controlOf(mention.option)) ways.set(wordsFor(mention), mention);
    return voice(mention);
  });
  return { text, ways: [...ways.values()], isQuestion: ['ambiguous-file', 'positive-needed'].includes(error.code) };
}

export const askFor = (text: string, ...options: string[]): Problem => ({
  text,
  ways: options.map((option) => ({ option })),
  isQuestion: true,
});
