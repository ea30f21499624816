import { AciertoError, show } from '../errors.js';
import { findMetric } from '../metrics/catalogue.js';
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

export function parseGate(text: string): Gate {
  const [, name, operator, bound] = /^\s*(\w+)\s*(>=|<=|>|<|==?)\s*(\S+)\s*$/.exec(text) ?? [];
  if (!Number.isFinite(Number(bound))) {
    throw new AciertoError(
      'invalid-option',
      `${show(text)} is not a bound on a metric. Write it as 'f1>=0.9', in quotes, so that the shell leaves > alone.`,
    );
  }
  const { range } = findMetric(name);
  const gate = { name, operator: operator === '==' ? '=' : operator, bound: Number(bound) };
  // 'fnr<=5', meant as 5%, would let every model through.
  if (range.every((end) => end !== gate.bound && HOLDS[gate.operator](end - gate.bound))) {
    throw new AciertoError(
      'invalid-option',
      `${show(text)} always holds, because ${name} lies between ${range[0]} and ${range[1]}. Write a share as 0.05, not as 5.`,
    );
  }
  return gate;
}

/** A sentence for each gate that fails. A gate on a metric that the report lacks is refused. */
export function failedGates(gates: readonly Gate[], report: Report): string[] {
  return gates.flatMap(({ name, operator, bound }) => {
    if (!(name in report.metrics)) {
      const { needs } = findMetric(name);
      const advice =
        needs === 'a positive class' && report.positive === undefined
          ? 'Name one with `positive`, or gate on an average such as macroF1.'
          : `It has ${Object.keys(report.metrics).join(', ')}.`;
      throw new AciertoError(
        'invalid-option',
        `There is a gate on ${name}, which this report lacks: it is a metric of ${needs}. ${advice}`,
      );
    }
    const value = definedValue(report, name);
    const order = Math.abs(value - bound) <= SLACK * Math.abs(bound) ? 0 : value - bound;
    if (HOLDS[operator](order)) return [];
    const [, most] = findMetric(name).range;
    const hint = bound > most ? ` It is at most ${most}: write a share as 0.9, not as 90.` : '';
    return [`${name}${operator}${bound} fails: ${name} is ${Number.isNaN(value) ? 'undefined (0/0)' : value}.${hint}`];
  });
}
