import type { LabelDictionary } from '../dataset/labels.js';
import { AciertoError } from '../errors/error.js';
import { show, showList } from '../errors/show.js';
import type { Wording } from '../errors/wording.js';
import { option, say } from '../errors/wording.js';
import { compareKeys, conventionalPositive, keyOf, type Label, type LabelKey, NO_ANSWER } from '../label.js';

/** Where a label was met. */
export const IN_TRUTH = 1;
export const IN_PREDICTED = 2;

/** The classes of an evaluation, in the order that results give them. `keys` end with any hidden ones, which `labels` leave out. */
export class Classes {
  readonly labels: Label[];
  private indexes: Map<LabelKey | undefined, number> | undefined;

  constructor(
    readonly keys: readonly LabelKey[],
    labelOf: (key: LabelKey) => Label,
    hidden = 0,
  ) {
    this.labels = keys.slice(0, keys.length - hidden).map(labelOf);
  }

  /** -1 for a label that is not a class. */
  find(label: unknown): number {
    if (this.keys.length <= 8) return this.keys.indexOf(keyOf(label) as LabelKey);
    this.indexes ??= new Map(this.keys.map((key, index) => [key, index]));
    return this.indexes.get(keyOf(label)) ?? -1;
  }

  /** Of a prediction. With `abstain`, one that is no class is the hidden one. */
  findPrediction(label: unknown): number {
    const index = this.find(label);
    return index < 0 ? this.labels.length : index;
  }

  /** `role` says what the label was given as. */
  indexOf(label: unknown, role: Wording): number {
    const index = this.find(label);
    if (index >= 0) return index;
    throw new AciertoError(
      'unknown-label',
      say`${role} names ${show(label)}, but the classes are ${showList(this.labels)}.`,
      say`Correct it, or if that class has no rows, list it in ${option('labels')}.`,
    );
  }

  /** The class named, or else the conventional one, or else -1. */
  positive(named: Label | undefined): number {
    return named === undefined
      ? conventionalPositive(this.keys.slice(0, this.labels.length))
      : this.indexOf(named, say`${option('positive')}`);
  }

  /** The refusal of a metric that needs a positive class. */
  positiveNeeded(subject: Wording, orAverage: boolean): AciertoError {
    const ways = say`Name the class to find with ${option('positive')}${orAverage ? say`, or cover them all with ${option('average', 'macro')}` : ''}.`;
    return new AciertoError(
      'positive-needed',
      say`${subject} needs a positive class, and none of ${showList(this.labels)} is one by convention.`,
      ways,
    );
  }
}

/** `met` has IN_TRUTH and IN_PREDICTED bits for each dictionary id. Returns the classes, and each id's index among them. */
export function findClasses(
  dictionary: LabelDictionary,
  met: ArrayLike<number>,
  isMultilabel = false,
): { classes: Classes; indexOfId: number[] } {
  const { keys, isDeclared, hidden } = dictionary;
  const abstains = hidden.includes(NO_ANSWER);
  const ids: number[] = [];
  for (let id = 0; id < keys.length; id++)
    if ((isDeclared || met[id] & (abstains ? IN_TRUTH : IN_TRUTH | IN_PREDICTED)) && !hidden.includes(keys[id]))
      ids.push(id);
  if (!isDeclared) {
    checkKinds(keys, hidden.length > 0 ? keys.map((key, id) => (hidden.includes(key) ? 0 : met[id])) : met);
    ids.sort((a, b) => compareKeys(keys[a], keys[b]));
  }
  const sorted = ids.map((id) => keys[id]);
  // Data with only 0s or only 1s still has both classes.
  const only = !isDeclared && !isMultilabel && sorted.length === 1 ? sorted[0] : undefined;
  const hasBoth = (only === 0 || only === 1) && !dictionary.ignored.includes(1 - only);
  const classes = new Classes(
    [...(hasBoth ? [0, 1] : sorted), ...hidden],
    (key) => dictionary.labelOf(key),
    hidden.length,
  );
  if (hasBoth || hidden.length > 0)
    return { classes, indexOfId: keys.map((key) => (abstains ? classes.findPrediction(key) : classes.find(key))) };
  const indexOfId = new Array<number>(keys.length).fill(-1);
  for (let index = 0; index < ids.length; index++) indexOfId[ids[index]] = index;
  return { classes, indexOfId };
}

/** Text never equals a number, so one column of each, or a label spelt both ways, would count right answers as wrong. */
function checkKinds(keys: readonly LabelKey[], met: ArrayLike<number>): void {
  let textIn = 0;
  let numbersIn = 0;
  for (let id = 0; id < keys.length; id++) {
    if (typeof keys[id] === 'string') textIn |= met[id];
    else numbersIn |= met[id];
  }
  if (!textIn || !numbersIn) return;
  const numbers = new Set(keys.filter((key, id) => met[id] && typeof key !== 'string').map(String));
  const texts = keys.filter((key, id) => met[id] && typeof key === 'string');
  const twin = texts.find((text) => numbers.has(text as string));
  if (textIn & numbersIn && twin === undefined) return;
  const [textColumn, numberColumn] = textIn === IN_TRUTH ? ['truth', 'predicted'] : ['predicted', 'truth'];
  const found =
    textIn & numbersIn
      ? `Both the text ${show(twin)} and the number ${twin} are used as labels`
      : `${textColumn} holds text, such as ${show(texts[0])}, but ${numberColumn} holds numbers, such as ${[...numbers][0]}`;
  throw new AciertoError('invalid-label', `${found}.`, 'Text never equals a number: convert one to match the other.');
}
