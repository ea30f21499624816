// Bounds on metrics, as flags spell them.

import { AciertoError } from '../../errors/error.js';
import { show } from '../../errors/show.js';
import { findMetric } from '../../metrics/catalogue.js';

/** As in `f1>=0.9`. It is a gate after --require, and a constraint after --subject-to. */
export interface Bound {
  name: string;
  operator: string;
  limit: number;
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

export function parseBound(text: string): Bound {
  const [, name, operator, limit] = /^\s*(\w+)\s*(>=|<=|>|<|==?)\s*(\S+)\s*$/.exec(text) ?? [];
  if (!Number.isFinite(Number(limit)))
    throw new AciertoError('invalid-option', `${show(text)} is not a bound on a metric.`, adviceOn(text));
  const { range } = findMetric(name);
  const bound = { name, operator: operator === '==' ? '=' : operator, limit: Number(limit) };
  // 'fnr<=5', meant as 5%, would let every model through.
  if (range.every((end) => end !== bound.limit && HOLDS[bound.operator](end - bound.limit))) {
    throw new AciertoError(
      'invalid-option',
      `${show(text)} always holds, because ${name} lies between ${range[0]} and ${range[1]}.`,
      'Write a share as 0.05, not as 5.',
    );
  }
  return bound;
}

export const isMet = ({ operator, limit }: Bound, value: number): boolean =>
  HOLDS[operator](Math.abs(value - limit) <= SLACK * Math.abs(limit) ? 0 : value - limit);
