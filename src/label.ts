/** A class, as callers name it. `true`, `1` and `1n` are one label. */
export type Label = number | bigint | boolean | string;

/** A label's one spelling: text, a safe integer, or a bigint past 2^53. */
export type LabelKey = number | bigint | string;

export function isMissing(value: unknown): boolean {
  return value === null || value === undefined || Number.isNaN(value);
}

/** Undefined for what cannot be a label. */
export function keyOf(value: unknown): LabelKey | undefined {
  switch (typeof value) {
    case 'string':
      return value;
    case 'boolean':
      return value ? 1 : 0;
    case 'bigint':
      return Number.isSafeInteger(Number(value)) ? Number(value) : value;
    case 'number':
      if (Number.isSafeInteger(value)) return value + 0; // -0 becomes 0
      return Number.isInteger(value) ? BigInt(value) : undefined;
    default:
      return undefined;
  }
}

/** Numbers ascending, then text by code point. */
export function compareKeys(a: LabelKey, b: LabelKey): number {
  if (typeof a !== 'string') return typeof b === 'string' || a < b ? -1 : a > b ? 1 : 0;
  if (typeof b !== 'string') return 1;
  let at = 0;
  while (at < a.length && a.charCodeAt(at) === b.charCodeAt(at)) at++;
  return (a.codePointAt(at) ?? -1) - (b.codePointAt(at) ?? -1);
}

const folded = (key: LabelKey): LabelKey => (typeof key === 'string' ? key.toLowerCase() : key);

/** Each conventional positive class, with the negatives that it goes with. */
function negativesOf(key: LabelKey): LabelKey[] | undefined {
  switch (folded(key)) {
    case 1:
      return [0, -1];
    case 'true':
      return ['false'];
    case 'yes':
      return ['no'];
    case 'positive':
      return ['negative'];
    default:
      return undefined;
  }
}

export const looksPositive = (key: LabelKey): boolean => negativesOf(key) !== undefined;

/** The index of the class that is positive by convention, or -1. */
export function conventionalPositive(keys: readonly LabelKey[]): number {
  if (keys.length > 2) return -1;
  return keys.findIndex((key, index) =>
    negativesOf(key)?.some((negative) => keys.length === 1 || negative === folded(keys[1 - index])),
  );
}

// Hidden classes. They count as any class does, and results leave them out. No file or caller spells a label with a NUL.

/** What a model that abstains predicts. */
export const NO_ANSWER = '\0no answer';
/** The side of a tag sequence that has no entity where the other has one, and the prediction for a token with a wrong tag. */
export const NO_ENTITY = '\0no entity';
export const WRONG_TAG = '\0wrong tag';
