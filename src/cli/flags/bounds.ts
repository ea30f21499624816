// Bounds on metrics, as flags spell them.

import { AciertoError } from '../../errors/error.js';
import { show } from '../../errors/show.js';
import { findMetric } from '../../metrics/catalogue.js';

/** As in `f1>=0.9`. */
export interface Bound {
  name: string;
  operator: string;
  limit: number;
}

/** A bound that may be on an end of the metric's interval, as `recall.low` is, or on its `change.` from a baseline. */
export interface Gate extends Bound {
  end?: 'low' | 'high';
  isChange: boolean;
}

/** A value this close to its limit is on it: 9/10 may come out as 0.8999999999999999. */
const SLACK = 1e-12;

const HOLDS: Record<string, (order: number) => boolean> = {
  '>=': (order) => order >= 0,
  '<=': (order) => order <= 0,
  '>': (order) => order > 0,
  '<': (order) => order < 0,
  '=': (order) => order === 0,
};

function adviceOn(text: string): string {
  if (!/[<>=]/.test(text)) return "Write it as 'f1>=0.9', in quotes, so that the shell leaves > alone.";
  if (/[<>=]\s*$/.test(text)) return "Its number is missing: write it as 'f1>=0.9'.";
  if (/[<>=].*\w.*[<>=]/.test(text)) return 'Give one at a time, and repeat the flag for each.';
  return "Write it as 'f1>=0.9': with >=, <=, >, < or =, then a number with a decimal point and no % sign.";
}

export function parseGate(text: string): Gate {
  const [, change, name, end, sign, number] =
    /^\s*(change\.)?(\w+)(?:\.(\w+))?\s*(>=|<=|>|<|==?)\s*(\S+)\s*$/.exec(text) ?? [];
  const [operator, limit] = [sign === '==' ? '=' : sign, Number(number)];
  if (!Number.isFinite(limit))
    throw new AciertoError('invalid-option', `${show(text)} is not a bound on a metric.`, adviceOn(text));
  const [least, most] = findMetric(name).range;
  if (end !== undefined && end !== 'low' && end !== 'high')
    throw new AciertoError(
      'invalid-option',
      `${show(text)} names no end of an interval.`,
      `Write ${name}.low or ${name}.high.`,
    );
  const gate = { name, operator, limit, end, isChange: !!change } satisfies Gate;
  const range = change ? [least - most, most - least] : [least, most];
  // 'fnr<=5', meant as 5%, would let every model through.
  if (range.every((extreme) => extreme !== limit && HOLDS[operator](extreme - limit))) {
    throw new AciertoError(
      'invalid-option',
      `${show(text)} always holds, because ${subjectOf(gate)} lies between ${range[0]} and ${range[1]}.`,
      'Write a share as 0.05, not as 5.',
    );
  }
  return gate;
}

export function parseConstraint(text: string): Bound {
  const gate = parseGate(text);
  if (!gate.end && !gate.isChange) return gate;
  throw new AciertoError(
    'invalid-option',
    `${show(text)} cannot constrain a threshold.`,
    `Bound the metric itself, as in ${gate.name}${gate.operator}${gate.limit}.`,
  );
}

/** What stands before the operator. */
export const subjectOf = ({ name, end, isChange }: Gate): string =>
  [isChange && 'change', name, end].filter(Boolean).join('.');

/** `scale` is the size of the numbers that `value` was worked out from. */
export const isMet = ({ operator, limit }: Bound, value: number, scale = limit): boolean =>
  HOLDS[operator](Math.abs(value - limit) <= SLACK * Math.abs(scale) ? 0 : value - limit);
