import { AciertoError } from '../errors/error.js';
import type { OptionMention } from '../errors/wording.js';
import { option, say } from '../errors/wording.js';
import type { Options } from '../options/types.js';
import { isGoal, isMultilabel } from '../options/types.js';
import type { ShapedRoles } from './roles.js';

/** Which columns an evaluation has. The first batch sets it, and every later one must match. */
export interface Task {
  /** `binary` is one score column or two; `matrix` is more. */
  kind: 'labels' | 'confidence' | 'binary' | 'matrix' | 'multilabel';
  /** The number of score columns as given, or 0. */
  width: number;
  predicted: boolean;
  weighted: boolean;
  clustered?: boolean;
  folded?: boolean;
  /** Ranked lists with a top k. */
  ranked?: boolean;
  groups: string[];
}

export function taskOf(
  { scores, confidence, predicted, weights, clusters, folds, inTopK, groups }: ShapedRoles,
  options: Options,
): Task {
  const width = scores?.width ?? 0;
  const scored = width > 2 ? 'matrix' : width > 0 ? 'binary' : confidence ? 'confidence' : 'labels';
  const kind = isMultilabel(options) ? 'multilabel' : scored;
  const task: Task = {
    kind,
    width,
    predicted: !!predicted,
    weighted: !!weights,
    clustered: !!clusters,
    folded: !!folds,
    ranked: !!inTopK,
    groups: [...groups.keys()],
  };
  if (options.binned) checkBinnable(task, options);
  checkThreshold(task, options);
  return task;
}

/** What cannot be worked out from counts, and so makes a tally hold its rows. */
function needOfRows(
  { clustered, folded }: Partial<Task>,
  { prevalence, calibration, bins }: Options,
): OptionMention | undefined {
  if (clustered || folded) return option(clustered ? 'clusters' : 'folds');
  if (prevalence !== undefined || calibration) return option(calibration ? 'calibration' : 'prevalence');
  return typeof bins === 'object' ? option('bins') : undefined;
}

export const needsRows = (task: Partial<Task>, options: Options): boolean => !!needOfRows(task, options);

function checkBinnable(task: Task, options: Options): void {
  const need = needOfRows(task, options);
  if (!need) return;
  const reason = say`${need} takes the rows themselves here, and ${option('binned')} keeps none.`;
  throw new AciertoError('invalid-option', reason, 'Leave out one of the two.');
}

/** Scores that are all missing do not show how many columns they have, so they take the width of the rows before. */
export function withKnownWidth(columns: ShapedRoles, known: Task | undefined): ShapedRoles {
  const { scores } = columns;
  if (!known || known.width <= 1 || scores?.width !== 1 || !scores.values.every(Number.isNaN)) return columns;
  const values = new Float32Array(scores.rows * known.width).fill(Number.NaN);
  return { ...columns, scores: { ...scores, width: known.width, values } };
}

function checkThreshold({ kind, width }: Task, { threshold, binned }: Options): void {
  if (Array.isArray(threshold) && (kind !== 'multilabel' || (width > 0 && threshold.length !== width))) {
    throw new AciertoError(
      'invalid-option',
      say`${option('threshold')} has ${threshold.length} values.`,
      say`Give one number, or with ${option('multilabel')} one for each of the ${width} score columns.`,
    );
  }
  if (kind === 'multilabel' && binned && isGoal(threshold)) {
    throw new AciertoError(
      'invalid-option',
      say`Multilabel thresholds cannot be tuned with ${option('binned')}, which keeps no rows to apply them to.`,
      'Leave out one of the two.',
    );
  }
}

/** Whether labels come from comparing scores with a threshold. Two columns go by argmax unless one is given. */
export function usesThreshold({ kind, width, predicted }: Task, options: Options): boolean {
  return (
    !predicted && (kind === 'multilabel' || (kind === 'binary' && (width === 1 || options.threshold !== undefined)))
  );
}

export const defaultThreshold = (options: Options): number => (options.logits ? 0 : 0.5);

/** The threshold, if it is known before the rows are. */
export function fixedThreshold(options: Options): number | readonly number[] | undefined {
  return isGoal(options.threshold) ? undefined : (options.threshold ?? defaultThreshold(options));
}

function describe({ kind, width, predicted, weighted, clustered, folded, ranked, groups }: Task): string {
  const scores = width > 1 ? `scores of ${width} columns` : width > 0 && 'scores';
  const outputs = [ranked ? 'ranked' : predicted && 'predicted', scores, kind === 'confidence' && 'confidence'];
  const others = [weighted && 'weights', clustered && 'clusters', folded && 'folds'];
  return ['truth', ...outputs, ...others, ...groups.toSorted().map((name) => `groups.${name}`)]
    .filter(Boolean)
    .join(', ');
}

export function checkSameTask(known: Task, next: Task): void {
  if (known.kind === next.kind && describe(known) === describe(next)) return;
  throw new AciertoError(
    'incompatible',
    `The rows so far have ${describe(known)}, but these have ${describe(next)}.`,
    'Every batch needs the same columns.',
  );
}
