// A gate is a bound that a report must meet for the command to succeed.

import { AciertoError } from '../errors/error.js';
import type { Wording } from '../errors/wording.js';
import { option, say } from '../errors/wording.js';
import { findMetric, percentageHint } from '../metrics/catalogue.js';
import { definedValue } from '../report/gaps.js';
import type { Report } from '../report/types.js';
import { type Bound, isMet } from './flags/bounds.js';

function adviceFor(name: string, { positive, metrics }: Report): Wording {
  const { needs, requires } = findMetric(name);
  if (needs === 'a positive class' && positive === undefined)
    return say`It needs a positive class: name one with ${option('positive')}, or gate on an average such as macroF1.`;
  if (requires) return say`It is a metric of ${needs}, and needs ${requires}.`;
  return `It is a metric of ${needs}, and the report has ${Object.keys(metrics).join(', ')}.`;
}

export interface Verdict {
  holds: boolean;
  sentence: string;
}

/** A gate on a metric that the report lacks is refused. */
export function judge(gate: Bound, report: Report): Verdict {
  const { name, operator, limit } = gate;
  if (!(name in report.metrics))
    throw new AciertoError(
      'invalid-option',
      `There is a gate on ${name}, which this report lacks.`,
      adviceFor(name, report),
    );
  const value = definedValue(report, name);
  const holds = isMet(gate, value);
  const found = `${name} is ${Number.isNaN(value) ? 'undefined (0/0)' : value}.`;
  const hint = holds ? '' : percentageHint(findMetric(name), limit);
  return { holds, sentence: `${name}${operator}${limit} ${holds ? 'holds' : 'fails'}: ${found}${hint}` };
}
