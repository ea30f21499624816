import type { Wording } from '../errors/wording.js';
import { mentionsIn, spoken } from '../errors/wording.js';
import type { Note } from './types.js';

export function noteOf(code: string, wording: Wording): Note {
  return { code, message: spoken(wording), ...(mentionsIn(wording).length > 0 && { wording }) };
}

/** Those of some sentences that are there, with spaces between. */
export const joined = (sentences: readonly (Wording | false | undefined)[]): Wording =>
  sentences
    .filter((sentence): sentence is Wording => !!sentence)
    .flatMap((sentence, at) => (at ? [' ', sentence] : [sentence]));
