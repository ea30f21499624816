/** Stable names for what went wrong. docs/api.md says when each is used. */
export type ErrorCode =
  | 'invalid-option'
  | 'invalid-column'
  | 'length-mismatch'
  | 'no-rows'
  | 'missing-value'
  | 'invalid-label'
  | 'unknown-label'
  | 'invalid-weight'
  | 'invalid-score'
  | 'positive-needed'
  | 'not-probabilities'
  | 'unmet-constraint'
  | 'incompatible'
  | 'invalid-state'
  | 'invalid-file'
  | 'ambiguous-file'
  | 'limit-exceeded'
  | 'out-of-memory'
  | 'worker-failed'
  | 'engine-failed'
  | 'engine-unavailable';

/** One value of the caller's input: `predicted[41]`, or `scores[41][2]` in a matrix. */
export interface Place {
  argument: string;
  row: number;
  column?: number;
}

/** Every refusal. Messages put options in backticks, and the command respells those as its flags. */
export class AciertoError extends Error {
  override readonly name = 'AciertoError';
  readonly code: ErrorCode;
  /** Present when one value is at fault. The message then opens with that place. */
  readonly place?: Place;

  constructor(code: ErrorCode, message: string, place?: Place) {
    super(place ? `${showPlace(place)} ${message}` : message);
    this.code = code;
    if (place) this.place = place;
  }
}

/** By name, because a host may have no `WebAssembly`. */
export const isTrap = (error: unknown): boolean => (error as Error | undefined)?.name === 'RuntimeError';

/** A failed allocation or a WebAssembly trap as an `AciertoError` with that `cause`. Any other error stays as it is. */
export function explained(cause: unknown): unknown {
  const failure = (code: ErrorCode, what: string, advice: string): AciertoError =>
    Object.assign(new AciertoError(code, `${what} (${(cause as Error).message}). ${advice}`), { cause });
  if (isTrap(cause))
    return failure(
      'engine-failed',
      'The engine stopped',
      "Please report this bug, and set `engine` to 'js' meanwhile.",
    );
  return cause instanceof RangeError && /allocat|memory|invalid .*length/i.test(cause.message)
    ? failure('out-of-memory', 'Memory ran out', 'Use smaller batches, and evaluate scores with `binned`.')
    : cause;
}

export function guarded<T>(job: () => T): T {
  try {
    return job();
  } catch (error) {
    throw explained(error);
  }
}

export function showPlace({ argument, row, column }: Place): string {
  return `${argument}[${row}]${column === undefined ? '' : `[${column}]`}`;
}

/** Text that cannot drive a terminal or reorder a line: control and direction characters become escapes. */
export function printable(text: string): string {
  return text.replace(
    /[^ -~\xa0-\u2027\u202f-\u2065\u206a-\uffff]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/** A caller's value as a message quotes it. */
export function show(value: unknown): string {
  if (typeof value === 'string') return printable(JSON.stringify(value.length > 60 ? `${value.slice(0, 60)}…` : value));
  if (Array.isArray(value) || ArrayBuffer.isView(value)) return 'a list';
  if (typeof value === 'function') return 'a function';
  return typeof value === 'object' && value !== null ? 'an object' : String(value);
}

export function showList(values: readonly unknown[], most = 8): string {
  const shown = values.slice(0, most).map(show).join(', ');
  return values.length > most ? `${shown} and ${showCount(values.length - most)} more` : shown;
}

/** 1234567 as "1,234,567", without the start-up cost of `Intl`. */
export function showCount(count: number): string {
  return String(count).replace(/(?<!\.\d*)\B(?=(\d{3})+(?!\d))/g, ',');
}
