import type { Place } from '../errors/error.js';
import { AciertoError } from '../errors/error.js';
import { printable, showCount, showList } from '../errors/show.js';
import type { Wording } from '../errors/wording.js';
import { option, say } from '../errors/wording.js';
import { isMissing, keyOf, type Label, type LabelKey, NO_ANSWER } from '../label.js';
import type { Options } from '../options/types.js';
import { hiddenClasses, ignoredLabels } from '../options/types.js';
import { isList } from './inputs/arrays.js';

const MAX_CLASSES = 1_000_000;

/** What stands in for the id of a value that is no class. */
export const MISSING = -1;
export const IGNORED = -2;
export const INVALID = -3;

/** Numbers labels in order of appearance, or as declared. It may hold labels of rows that were then left out. */
export class LabelDictionary {
  readonly keys: LabelKey[] = [];
  /** Whether the truth was boolean, so that results say `true` for 1. */
  isBoolean = false;
  /** Whether `keys` is the full set. Ids are then also column numbers. */
  isDeclared = false;
  readonly ignored: readonly (LabelKey | undefined)[];
  readonly hidden: readonly LabelKey[];
  private readonly ids = new Map<LabelKey, number>();

  constructor(private readonly options: Options) {
    this.ignored = ignoredLabels(options).map(keyOf);
    this.hidden = hiddenClasses(options);
    if (options.labels) this.declare(options.labels);
  }

  /** Makes the classes those of a matrix's columns: `labels`, or else the column numbers. */
  declareColumns(width: number, argument: string, rows: number): void {
    const wasDeclared = this.isDeclared;
    if (!wasDeclared) this.declare(Array.from({ length: Math.min(width, MAX_CLASSES + 1) }, (_, column) => column));
    if (this.keys.length === width && (wasDeclared || this.keys.every((key, column) => key === column))) return;
    const source = this.options.labels ? say`${option('labels')}` : 'the other columns';
    throw new AciertoError(
      'invalid-column',
      say`${printable(argument)} has shape [${rows}, ${width}], but the ${this.keys.length} classes of ${source} call for [${rows}, ${this.keys.length}].`,
      'Give each class one column.',
    );
  }

  readonly idOf = (value: unknown): number => {
    const key = keyOf(value);
    if (key === undefined) return isMissing(value) ? MISSING : INVALID;
    return this.ids.get(key) ?? (this.isDeclared ? INVALID : this.add(key));
  };

  readonly idOfTruth = (value: unknown): number => {
    if (typeof value === 'boolean') this.isBoolean = true;
    return this.ignored.length > 0 && this.ignored.includes(keyOf(value)) ? IGNORED : this.idOf(value);
  };

  /** With `abstain`, one that is missing, or is not among the declared classes, is no answer. */
  readonly idOfPrediction = (value: unknown): number => {
    const id = this.idOf(value);
    return id < 0 && this.options.abstain && (id === MISSING || keyOf(value) !== undefined) ? this.idOf(NO_ANSWER) : id;
  };

  /** A key as results give it. */
  labelOf(key: LabelKey): Label {
    const name = typeof key === 'number' ? this.options.names?.[key] : undefined;
    return name ?? (this.isBoolean && (key === 0 || key === 1) ? key === 1 : key);
  }

  /** Returns a function that forgets whatever was learnt after this call. */
  checkpoint(): () => void {
    const { isBoolean, isDeclared } = this;
    const size = this.keys.length;
    return () => {
      for (const key of this.keys.splice(size)) this.ids.delete(key);
      this.isBoolean = isBoolean;
      this.isDeclared = isDeclared;
    };
  }

  /** Why a value's id is INVALID. */
  refusal(value: unknown, place: Place): AciertoError {
    if (keyOf(value) !== undefined) {
      const [reason, advice] = this.options.labels
        ? [
            say`which is not among the ${option('labels')} (${showList(this.keys)}).`,
            'Add it there, or correct the value.',
          ]
        : [
            this.keys.every((key, column) => key === column)
              ? `which is not a column number from 0 to ${this.keys.length - 1}.`
              : `which is not among the classes of the first rows (${showList(this.keys)}).`,
            say`To name the class of each column, pass ${option('labels')}.`,
          ];
      const isVoid = place.argument === 'truth' && (Number(value) < 0 || Number(value) === 255);
      const ways = isVoid
        ? say`If it marks padding or no label, leave it out with ${option('ignore', Number(value))}. ${advice}`
        : advice;
      return new AciertoError('unknown-label', reason, ways, { place, value });
    }
    let advice: Wording = 'A label is text, a whole number or a boolean.';
    if (isList(value)) advice = say`For rows with several labels, set ${option('multilabel')}.`;
    if (typeof value === 'number') advice = say`To evaluate probabilities, pass them as ${option('scores')}.`;
    return new AciertoError('invalid-label', 'which is not a class label.', advice, { place, value });
  }

  declare(labels: readonly Label[]): void {
    for (const label of [...labels, ...this.hidden]) this.idOf(label);
    this.isDeclared = true;
  }

  private add(key: LabelKey): number {
    if (this.keys.length === MAX_CLASSES) {
      throw new AciertoError(
        'limit-exceeded',
        `There are more than ${showCount(MAX_CLASSES)} classes, which is the limit.`,
        'Check that truth and predicted are labels and not ids.',
      );
    }
    this.ids.set(key, this.keys.length);
    return this.keys.push(key) - 1;
  }
}

/** Takes another dictionary's labels into one, and returns their ids there. */
export function absorbLabels(dictionary: LabelDictionary, keys: readonly LabelKey[], areDeclared: boolean): number[] {
  const ids = keys.map(dictionary.idOf);
  const fits = areDeclared
    ? keys.length === dictionary.keys.length && ids.every((id, index) => id === index)
    : !ids.includes(INVALID);
  if (!fits)
    throw new AciertoError(
      'incompatible',
      `One side has the classes ${showList(keys)} and the other ${showList(dictionary.keys)}.`,
      say`Give both the same ${option('labels')}.`,
    );
  dictionary.isDeclared ||= areDeclared;
  return ids;
}

/** Text has no order of its own, so `labels` must give one. Between two classes it makes no difference. */
export const isOrdered = (keys: readonly LabelKey[], { labels }: Options): boolean =>
  !!labels || keys.length <= 2 || keys.every((key) => typeof key !== 'string');

export function checkOrdered(keys: readonly LabelKey[], options: Options): void {
  if (isOrdered(keys, options)) return;
  throw new AciertoError(
    'invalid-option',
    `Ordered classes are needed, but text (${showList(keys)}) has no order of its own.`,
    say`List the classes from lowest to highest in ${option('labels')}.`,
  );
}
