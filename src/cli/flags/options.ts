// The options that flags stand for.

import { AciertoError } from '../../errors/error.js';
import type { Voice, Wording } from '../../errors/wording.js';
import type { Model } from '../../files/schema/models.js';
import { findMetric } from '../../metrics/catalogue.js';
import type { FilesOptions } from '../../node/evaluate.js';
import type { Goal, Options } from '../../options/types.js';
import type { Bound, Gate } from './bounds.js';
import type { Thresholds } from './values.js';

/** As commander gives them. */
export interface Flags extends Omit<FilesOptions, 'predicted' | 'scores' | 'intervals' | 'threshold'> {
  predicted?: string[];
  scores?: string[];
  /** Of a comparison: `predicted` and `scores` together, in order. */
  models?: Model[];
  /** The column that names each row's model. */
  model?: string;
  metric?: string;
  baseline?: string;
  threshold?: Thresholds;
  skipMissing?: boolean;
  tune?: string;
  subjectTo?: Bound[];
  intervals?: boolean;
  level?: number;
  resamples?: number;
  seed?: number;
  json?: boolean;
  markdown?: boolean;
  html?: string;
  saveState?: string;
  matrix?: string;
  quiet?: boolean;
  require?: Gate[];
  requireEach?: Gate[];
  minRows?: number;
}

export const gatesOf = ({ require = [], requireEach = [] }: Flags): Gate[] => [...require, ...requireEach];

function goalOf({ tune, subjectTo = [], costs }: Flags): Goal | undefined {
  const refuse = (reason: Wording, advice?: Wording): never => {
    throw new AciertoError('invalid-option', reason, advice);
  };
  if (tune === undefined)
    return subjectTo.length > 0
      ? refuse('--subject-to constrains --tune.', 'Add a goal, such as --tune recall.')
      : undefined;
  if (findMetric(tune).name === 'cost' && !costs)
    refuse('--tune cost needs the costs.', 'Add them, as in --costs fp=1,fn=20.');
  const bounds = subjectTo.map(({ name, operator, limit }) => {
    const expected = findMetric(name).better === 'lower' ? '<=' : '>=';
    return operator === expected || operator === '='
      ? [name, limit]
      : refuse(`A constraint on ${name} is written ${name}${expected}${limit}.`);
  });
  return { maximize: findMetric(tune).name, ...(bounds.length > 0 && { subjectTo: Object.fromEntries(bounds) }) };
}

/** A gate on an end of an interval turns them on. That of a change comes with its test. */
export function intervalsOf(flags: Flags): Options['intervals'] {
  const { intervals, level, resamples, seed } = flags;
  if ((level ?? resamples ?? seed) !== undefined) return { level, resamples, seed };
  return gatesOf(flags).some(({ end, isChange }) => end && !isChange) || intervals;
}

/** All but those that a comparison has for each model. */
export function optionsOf(flags: Flags): FilesOptions {
  const {
    predicted,
    scores,
    models,
    model,
    metric,
    baseline,
    threshold,
    skipMissing,
    tune,
    subjectTo,
    intervals,
    level,
    resamples,
    seed,
    json,
    markdown,
    html,
    saveState,
    matrix,
    quiet,
    require,
    requireEach,
    minRows,
    ...options
  } = flags;
  return {
    ...options,
    missing: skipMissing ? 'skip' : flags.missing,
    threshold: goalOf(flags) ?? (threshold instanceof Map ? undefined : threshold),
    intervals: intervalsOf(flags),
  };
}

/** So that advice can be pasted into a shell: `count(1)` needs quotes. */
const shellWord = (text: string): string =>
  /^[\p{L}\p{M}\p{N}_.,:=/@%+-]+$/u.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;

/** How the command names an option: `similarLabels: 'keep'` is --similar-labels keep. */
export const asFlag: Voice = ({ option, value }) => {
  const name = (option === 'clusters' ? 'cluster' : option).replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
  if (option === 'missing' && value === 'skip') return '--skip-missing';
  if (value === false) return `--no-${name}`;
  return value === undefined || value === true ? `--${name}` : `--${name} ${shellWord(String(value))}`;
};
