import type { Batch } from '../columns/batch.js';
import { isGoal, isMultilabel, type Options } from '../columns/options.js';
import { AciertoError } from '../errors.js';

/** Which columns an evaluation has. The first batch sets it, and every later one must match. */
export interface Form {
  /** `binary` is one score column or two; `matrix` is more. */
  kind: 'labels' | 'confidence' | 'binary' | 'matrix' | 'multilabel';
  /** The number of score columns as given, or 0. */
  width: number;
  predicted: boolean;
  weighted: boolean;
  groups: string[];
}

export function formOf(batch: Batch, options: Options): Form {
  const width = batch.scores?.width ?? 0;
  const scored = width > 2 ? 'matrix' : width > 0 ? 'binary' : batch.confidence ? 'confidence' : 'labels';
  const kind = isMultilabel(options) ? 'multilabel' : scored;
  const form: Form = { kind, width, predicted: !!batch.predicted, weighted: !!batch.weights, groups: batch.groupNames };
  checkThreshold(form, options);
  return form;
}

/** Scores that are all missing do not show how many columns they have, so they take the width of the rows before. */
export function widened(batch: Batch, known: Form | undefined): Batch {
  const { scores } = batch;
  if (!known || known.width <= 1 || scores?.width !== 1 || !scores.data.every(Number.isNaN)) return batch;
  const data = new Float32Array(batch.rows * known.width).fill(Number.NaN);
  return { ...batch, scores: { ...scores, width: known.width, data } };
}

/** For the same reason, rows that were all left out are taken to have had the scores of `other`. */
export const formOfLeftOut = (form: Form, other: Form | undefined): Form =>
  form.width === 1 && other && other.width > 1 ? { ...form, kind: other.kind, width: other.width } : form;

function checkThreshold({ kind, width }: Form, { threshold, binned }: Options): void {
  let fault: string | undefined;
  if (Array.isArray(threshold) && (kind !== 'multilabel' || (width > 0 && threshold.length !== width))) {
    fault = `\`threshold\` has ${threshold.length} values. Give one number, or with \`multilabel\` one for each of the ${width} score columns.`;
  } else if (kind === 'multilabel' && binned && isGoal(threshold)) {
    fault =
      'Multilabel thresholds cannot be tuned with `binned`, which keeps no rows to apply them to. Leave out one of the two.';
  }
  if (fault) throw new AciertoError('invalid-option', fault);
}

/** Whether labels come from comparing scores with a threshold. Two columns go by argmax unless one is given. */
export function usesThreshold({ kind, width, predicted }: Form, options: Options): boolean {
  return (
    !predicted && (kind === 'multilabel' || (kind === 'binary' && (width === 1 || options.threshold !== undefined)))
  );
}

export const defaultThreshold = (options: Options): number => (options.logits ? 0 : 0.5);

/** The threshold, if it is known before the rows are. */
export function fixedThreshold(options: Options): number | readonly number[] | undefined {
  return isGoal(options.threshold) ? undefined : (options.threshold ?? defaultThreshold(options));
}

function describe({ kind, width, predicted, weighted, groups }: Form): string {
  const scores = width > 1 ? `scores of ${width} columns` : width > 0 && 'scores';
  const columns = [predicted && 'predicted', scores, kind === 'confidence' && 'confidence', weighted && 'weights'];
  return ['truth', ...columns, ...groups.toSorted().map((name) => `groups.${name}`)].filter(Boolean).join(', ');
}

export function checkSameForm(known: Form, next: Form): void {
  const same =
    known.kind === next.kind &&
    known.width === next.width &&
    known.predicted === next.predicted &&
    known.weighted === next.weighted;
  if (same && known.groups.length === next.groups.length && known.groups.every((name) => next.groups.includes(name)))
    return;
  throw new AciertoError(
    'incompatible',
    `The rows so far have ${describe(known)}, but these have ${describe(next)}. Every batch needs the same columns.`,
  );
}
