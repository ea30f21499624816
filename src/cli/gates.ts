import { AciertoError } from '../errors/error.js';
import { show } from '../errors/show.js';
import type { Wording } from '../errors/wording.js';
import { option, say } from '../errors/wording.js';
import { findMetric, percentageHint } from '../metrics/catalogue.js';
import { definedValue } from '../report/gaps.js';
import type { Report } from '../report/types.js';

export interface Gate {
  name: string;
  operator: string;
  bound: number;
}

/** A value this close to its bound is on it: 9/10 may come out as 0.8999999999999999. */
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
  const [, name, operator, bound] = /^\s*(\w+)\s*(>=|<=|>|<|==?)\s*(\S+)\s*$/.exec(text) ?? [];
  if (!Number.isFinite(Number(bound)))
    throw new AciertoError('invalid-option', `${show(text)} is not a bound on a metric.`, `${adviceOn(text)}`);
  const { range } = findMetric(name);
  const gate = { name, operator: operator === '==' ? '=' : operator, bound: Number(bound) };
  // 'fnr<=5', meant as 5%, would let every model through.
  if (range.every((end) => end !== gate.bound && HOLDS[gate.operator](end - gate.bound))) {
    throw new AciertoError(
      'invalid-option',
      `${show(text)} always holds, because ${name} lies between ${range[0]} and ${range[1]}.`,
      'Write a share as 0.05, not as 5.',
    );
  }
  return gate;
}

const NEEDED_FLAGS: [RegExp, Wording][] = [
  [/^cost$/, 'Add the costs, as in --costs fp=1,fn=20.'],
  [/fbeta$/i, say`Add ${option('beta')}.`],
  [/^topK/, say`Add ${option('topK')}, with a score for each class.`],
  [/.Kappa$/, say`Add ${option('ordinal')}.`],
];

function lacking(name: string, report: Report): AciertoError {
  const { needs } = findMetric(name);
  const advice =
    needs === 'a positive class' && report.positive === undefined
      ? say`It needs a positive class: name one with ${option('positive')}, or gate on an average such as macroF1.`
      : (NEEDED_FLAGS.find(([names]) => names.test(name))?.[1] ??
        `It is a metric of ${needs}, and the report has ${Object.keys(report.metrics).join(', ')}.`);
  return new AciertoError('invalid-option', `There is a gate on ${name}, which this report lacks.`, advice);
}

export interface Verdict {
  holds: boolean;
  sentence: string;
}

/** A gate on a metric that the report lacks is refused. */
export function judge({ name, operator, bound }: Gate, report: Report): Verdict {
  if (!(name in report.metrics)) throw lacking(name, report);
  const value = definedValue(report, name);
  const holds = HOLDS[operator](Math.abs(value - bound) <= SLACK * Math.abs(bound) ? 0 : value - bound);
  const found = `${name} is ${Number.isNaN(value) ? 'undefined (0/0)' : value}.`;
  const hint = holds ? '' : percentageHint(findMetric(name), bound);
  return { holds, sentence: `${name}${operator}${bound} ${holds ? 'holds' : 'fails'}: ${found}${hint}` };
}
