// What reading works out about the files, beyond which columns play which role.

import { show } from '../../errors/show.js';

/** Plain data, so that threads can pool theirs. */
export interface Findings {
  /** Readings that are not the obvious one, as the first line of output states them. */
  guesses: string[];
  /** The separators that fit every list met in a cell so far. */
  listSeparators: readonly string[];
}

export const noFindings = (): Findings => ({ guesses: [], listSeparators: ['|', ';', ',', ' '] });

export function addGuesses({ guesses }: Findings, more: readonly string[] = []): void {
  for (const guess of more) if (!guesses.includes(guess)) guesses.push(guess);
}

/** Keeps the separators that `fitting` has too. False, with nothing changed, if that would leave none. */
export function narrowSeparators(findings: Findings, fitting: readonly string[]): boolean {
  const left = findings.listSeparators.filter((separator) => fitting.includes(separator));
  if (left.length > 0) findings.listSeparators = left;
  return left.length > 0;
}

/** Takes in what another thread found. False if the two contradict each other. */
export function adoptFindings(findings: Findings, other: Findings): boolean {
  if (!narrowSeparators(findings, other.listSeparators)) return false;
  addGuesses(findings, other.guesses);
  return true;
}

/** Whether some list in a cell has had spaces between words, and none has had any other separator. */
export const maySplitAtSpaces = ({ listSeparators }: Findings): boolean =>
  listSeparators.length > 1 && !listSeparators.includes(' ');

export const describeFindings = ({ guesses, listSeparators }: Findings): string[] =>
  listSeparators.length === 1 ? [...guesses, `lists split at ${show(listSeparators[0])}`] : guesses;
