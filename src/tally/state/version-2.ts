// Format version 2: version 1, and what that cannot hold. A state with none of this is still written as version 1.

import type { TallyState } from '../tally.js';
import type { Version1 } from './version-1.js';
import { fromVersion1, toVersion1 } from './version-1.js';

export interface Version2 extends Version1 {
  /** Every score came in half precision. */
  isFloat16: boolean;
  badRows?: { count: number; locations: { file: string; line?: number; row?: number; record?: number }[] };
  guessedScore?: string;
}

const holdsHalves = ({ scoreFacts: { type, least, greatest } }: TallyState): boolean =>
  type === 'float16' && least <= greatest;

export const needsVersion2 = (state: TallyState): boolean =>
  holdsHalves(state) || Object.values(state.provenance).some((part) => part !== undefined);

export function toVersion2(state: TallyState): Version2 {
  const { badRows, guessedScore } = state.provenance;
  return { ...toVersion1(state), isFloat16: holdsHalves(state), badRows, guessedScore };
}

export function fromVersion2(saved: Version2): TallyState {
  const state = fromVersion1(saved);
  if (saved.isFloat16) state.scoreFacts.type = 'float16';
  return { ...state, provenance: { badRows: saved.badRows, guessedScore: saved.guessedScore } };
}
