// Which of several files holds what. Only files are guessed here: the library finds the columns, or asks.

import type { FileOutline } from 'acierto/files';
import type { Files, Outline, Roles } from './types.js';

type Known = FileOutline | undefined;

const hasTruth = (file: Known): boolean => !!file?.roles.truth;
const hasOutput = (file: Known): boolean => !!(file?.roles.predicted ?? file?.roles.scores);
export const isComplete = (file: Known): boolean => hasTruth(file) && hasOutput(file);
/** It can play only one role. */
export const isBare = (file: Known): boolean => file?.format === 'npy' || file?.columns.length === 1;

export function belongTogether({ files: earlier }: Outline, { files: later }: Outline): boolean {
  if ([...earlier, ...later].some(isComplete)) return false;
  const completes = (a: Known[], b: Known[]): boolean => a.some(hasTruth) && b.some(hasOutput);
  return earlier.every(isBare) || completes(earlier, later) || completes(later, earlier);
}

const isNamedTruth = (name: string): boolean =>
  /tru[et]|label|gold|target|^y(_test)?\./i.test(name) && !/pred/i.test(name);

/** Whether files are named as the parts of a table are, or are all that a folder holds of one kind. */
export const lookLikeParts = ({ files, folder }: Files): boolean =>
  files.every(({ name }) => /^part[-_.\d]/.test(name)) ||
  (folder !== undefined && !files.some(({ name }) => isNamedTruth(name.split('/').at(-1) as string)));

export function suggestFiles(names: string[], outlines: Known[]): Roles {
  const outlineOf = (name: string): Known => outlines[names.indexOf(name)];
  const only = (found: string[]): string | undefined => (found.length === 1 ? found[0] : undefined);
  const areModels = outlines.every(isComplete);
  const truth = areModels
    ? names[0]
    : (only(names.filter(isNamedTruth)) ?? only(names.filter((name) => hasTruth(outlineOf(name)))));
  const roleOf = (name: string): keyof Roles | undefined => {
    const roles = outlineOf(name)?.roles;
    if (name === truth && !isComplete(outlineOf(name))) return undefined;
    if (roles?.predicted) return 'predicted';
    if (roles?.scores || /score|prob|logit|^p\./i.test(name)) return 'scores';
    return /pred/i.test(name) ? 'predicted' : undefined;
  };
  const [predicted, scores] = ['predicted', 'scores'].map((role) => names.filter((name) => roleOf(name) === role));
  return { truth: truth ? [truth] : [], predicted, scores };
}
