import { printable, show } from './show.js';
import { mentionsIn, type OptionMention, spoken, type Voice, type Wording } from './wording.js';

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

/** One value of the caller's input: `predicted[41]`, or `scores[41][2]` in a matrix. Counted from 0. */
export interface Place {
  argument: string;
  row: number;
  column?: number;
}

/** Somewhere in a file. Text has lines, typed formats have rows, and a JSON array has records; all count from 1. */
export interface FileLocation {
  file: string;
  line?: number;
  row?: number;
  record?: number;
  /** The column's name, and the index within a cell that holds a list. */
  column?: string;
  item?: number;
}

/** What is at fault, as far as that is known. */
export interface Culprit {
  place?: Place;
  location?: FileLocation;
  value?: unknown;
  cause?: unknown;
}

/** Every refusal. Its parts are data, so that the library, the command and a page can each put them in their own words. */
export class AciertoError extends Error implements Culprit {
  override readonly name = 'AciertoError';
  declare readonly place?: Place;
  declare readonly location?: FileLocation;
  declare readonly value?: unknown;

  /** With a place or a column, `reason` continues a sentence about it; with a `value` too, what follows "is VALUE, ". */
  constructor(
    readonly code: ErrorCode,
    readonly reason: Wording,
    readonly advice: Wording = '',
    culprit: Culprit = {},
  ) {
    super(sentences(reason, advice, culprit));
    Object.assign(this, culprit);
  }

  /** The options that `advice` offers. */
  get ways(): OptionMention[] {
    return mentionsIn(this.advice);
  }

  /** The message, with options named as `voice` names them. */
  describe(voice: Voice): string {
    return sentences(this.reason, this.advice, this, voice);
  }

  /** The same refusal, of something in a file. */
  locatedAt(location: FileLocation): AciertoError {
    const { code, reason, advice, place, value, cause } = this;
    const known = Object.entries({ place, value, cause }).filter(([, part]) => part !== undefined);
    return new AciertoError(code, reason, advice, { ...Object.fromEntries(known), location });
  }
}

function sentences(reason: Wording, advice: Wording, culprit: Culprit, voice?: Voice): string {
  const { location, value } = culprit;
  const opening = [
    location && `${showLocation(location)}:`,
    subjectOf(culprit),
    value !== undefined && `is ${show(value)},`,
  ];
  return [...opening, spoken(reason, voice), spoken(advice, voice)].filter(Boolean).join(' ');
}

const indexed = (index: number | undefined): string => (index === undefined ? '' : `[${index}]`);

function subjectOf({ place, location }: Culprit): string | undefined {
  if (location?.column !== undefined) return `column ${show(location.column)}${indexed(location.item)}`;
  if (!place) return undefined;
  return location
    ? `the ${printable(place.argument)}`
    : printable(place.argument) + indexed(place.row) + indexed(place.column);
}

/** As in `run.csv, line 7`. */
export function showLocation({ file, line, row, record }: FileLocation): string {
  const within = Object.entries({ line, row, record }).filter(([, number]) => number !== undefined);
  return [printable(file), ...within.map((pair) => pair.join(' '))].join(', ');
}
