// A gate is a bound that a report must meet for the command to succeed.

import { AciertoError } from '../errors/error.js';
import { option, say, spoken, type Wording } from '../errors/wording.js';
import { findMetric, percentageHint } from '../metrics/catalogue.js';
import { plural, showAmount, showGroup, showLabel, showPercent } from '../report/format.js';
import { definedValue } from '../report/gaps.js';
import type { Comparison, Report } from '../report/types.js';
import { differencesFrom } from '../report/verdict.js';
import { byValue } from '../report/weakness.js';
import { type Gate, isMet, subjectOf } from './flags/bounds.js';
import { asFlag, type Flags } from './flags/options.js';

export interface Judgement {
  holds: boolean;
  sentence: string;
}

/** A report that is judged, with what a change is measured from. */
interface Judged {
  report: Report;
  baseline?: Report;
  /** Of the intervals. A group's report does not state it. */
  level?: number;
  /** The interval of a metric's change. */
  intervalOfChange?(metric: string): [number, number] | undefined;
}

const MOST_NAMED_GROUPS = 5;

function adviceFor(name: string, { positive, metrics }: Report): Wording {
  const { needs, requires } = findMetric(name);
  if (needs === 'a positive class' && positive === undefined)
    return say`It needs a positive class: name one with ${option('positive')}, or gate on an average such as macroF1.`;
  if (requires) return say`It is a metric of ${needs}, and needs ${requires}.`;
  return `It is a metric of ${needs}, and the report has ${Object.keys(metrics).join(', ')}.`;
}

function checkHas(report: Report, { name }: Gate, owner: string): void {
  if (name in report.metrics) return;
  throw new AciertoError(
    'invalid-option',
    `There is a gate on ${name}, which ${owner} lacks.`,
    adviceFor(name, report),
  );
}

/** NaN where there is none. */
function valueFor({ name, end, isChange }: Gate, { report, baseline, intervalOfChange }: Judged): number {
  const value = definedValue(report, name) - (isChange && baseline ? definedValue(baseline, name) : 0);
  if (!end || Number.isNaN(value)) return value;
  const interval = isChange ? intervalOfChange?.(name) : report.intervals?.[name];
  return interval?.[end === 'low' ? 0 : 1] ?? Number.NaN;
}

/** A change carries the rounding of the metric itself, which may be far larger than the limit's. */
function meets(gate: Gate, judged: Judged): boolean {
  const scale = gate.isChange ? judged.report.metrics[gate.name] : 0;
  return isMet(gate, valueFor(gate, judged), Number.isFinite(scale) && scale !== 0 ? scale : gate.limit);
}

const isUndefined = (gate: Gate, judged: Judged): boolean =>
  Number.isNaN(valueFor({ ...gate, end: undefined }, judged));

function whyNoInterval({ name, isChange }: Gate, { notes, clusters }: Report): string {
  if (isChange)
    return `the change in ${name} has no interval: there are too few ${clusters ? 'clusters' : 'rows of some class'} to say how much it varies.`;
  const note = notes.find(({ code }) => code === 'no-interval');
  if (findMetric(name).interval === 'none' || !note) return `${name} never has an interval. Gate on its value.`;
  return `${name} has no interval here. ${spoken(note.wording ?? note.message, asFlag)}`;
}

function finding(gate: Gate, judged: Judged): string {
  const { name, end, isChange } = gate;
  const subject = isChange ? `the change in ${name}` : name;
  const value = valueFor(gate, judged);
  if (isUndefined(gate, judged)) return `${subject} is undefined (0/0).`;
  if (Number.isNaN(value)) return whyNoInterval(gate, judged.report);
  if (!end) return `${subject} is ${value}.`;
  const interval = isChange ? 'interval' : `${showPercent(judged.level as number)} interval`;
  return `the ${interval} of ${subject} ${end === 'low' ? 'starts' : 'ends'} at ${value}.`;
}

const spelt = (gate: Gate): string => `${subjectOf(gate)}${gate.operator}${gate.limit}`;

function judgeWhole(gate: Gate, judged: Judged): Judgement {
  const holds = meets(gate, judged);
  const hint = holds ? '' : percentageHint(findMetric(gate.name), gate.limit);
  const scope = judged.report.groups ? ' on all rows' : '';
  return { holds, sentence: `${spelt(gate)} ${holds ? 'holds' : 'fails'}${scope}: ${finding(gate, judged)}${hint}` };
}

/** With frequency weights, a row stands for as many as its weight. */
function rowsIn({ samples, task, classes }: Report, frequencyWeights: boolean): number {
  if (!frequencyWeights) return samples;
  const [{ tp, fp, fn, tn }] = classes;
  return task === 'multilabel' ? tp + fp + fn + tn || samples : classes.reduce((sum, { support }) => sum + support, 0);
}

function judgeEach(
  gate: Gate,
  { report, baseline, level }: Judged,
  { minRows = 1, frequencyWeights }: Flags,
): Judgement {
  if (!report.groups)
    throw new AciertoError(
      'invalid-option',
      say`${option('requireEach')} is a gate on groups, and there are none.`,
      say`Name their column with ${option('by')} as the rows are read, or gate on all rows with ${option('require')}.`,
    );
  const worseIs = gate.operator.startsWith('<') ? -1 : 1;
  // Every model has the same groups, in the same order.
  const groups = report.groups
    .map((group, index) => ({ report: group, baseline: baseline?.groups?.[index], level }))
    .filter((judged) => rowsIn(judged.report, !!frequencyWeights) >= minRows)
    .sort((a, b) => byValue(worseIs * valueFor(gate, a), worseIs * valueFor(gate, b)));
  if (groups.length === 0)
    return { holds: false, sentence: `${spelt(gate)} fails: no group has ${plural(minRows, 'row')}.` };
  const failing = groups.filter((judged) => !meets(gate, judged));
  const spared = report.groups.length - groups.length;
  const all = plural(groups.length, 'group') + (spared > 0 ? ` of ${showAmount(minRows)} rows or more` : '');
  const about = (judged: (typeof groups)[number]): string =>
    `${showGroup(judged.report.group)}, ${finding(gate, judged)}`;
  if (failing.length === 0)
    return { holds: true, sentence: `${spelt(gate)} holds in each of ${all}. At worst, in ${about(groups[0])}` };
  const named = failing.slice(0, MOST_NAMED_GROUPS).map((judged) => `In ${about(judged)}`);
  const sentences = [`${spelt(gate)} fails in ${showAmount(failing.length)} of ${all}.`, ...named];
  if (failing.length > named.length) sentences.push(`It fails in ${showAmount(failing.length - named.length)} more.`);
  return { holds: false, sentence: sentences.join(' ') + percentageHint(findMetric(gate.name), gate.limit) };
}

function judgeReport(judged: Judged, flags: Flags, owner: string): Judgement[] {
  const { require = [], requireEach = [] } = flags;
  for (const gate of [...require, ...requireEach]) {
    checkHas(judged.report, gate, owner);
    if (gate.isChange && judged.baseline) checkHas(judged.baseline, gate, 'the baseline');
  }
  return [
    ...require.map((gate) => judgeWhole(gate, judged)),
    ...requireEach.map((gate) => judgeEach(gate, judged, flags)),
  ];
}

/** Each gate, on each model but the baseline. A gate on a metric that a report lacks is refused. */
export function judge(result: Report | Comparison, flags: Flags): Judgement[] {
  if (!('models' in result)) return judgeReport({ report: result, level: result.level }, flags, 'this report');
  const { models, baseline, level } = result;
  return Object.entries(models).flatMap(([name, report]) => {
    if (name === baseline) return [];
    const changes = differencesFrom(result, name).filter(({ b }) => b === baseline);
    const judged: Judged = {
      report,
      level,
      baseline: baseline === undefined ? undefined : models[baseline],
      intervalOfChange: (metric) => changes.find((row) => row.metric === metric)?.interval,
    };
    return judgeReport(judged, flags, `the model ${showLabel(name)}`).map(({ holds, sentence }) => ({
      holds,
      sentence: `${showLabel(name)}: ${sentence}`,
    }));
  });
}

/** The judgements, and a warning where groups are shown that no gate looks at. */
export function gateSentences(judgements: readonly Judgement[], result: Report | Comparison, flags: Flags): string[] {
  const sentences = judgements.map(({ sentence }) => sentence);
  const { groups } = 'models' in result ? Object.values(result.models)[0] : result;
  if (groups && flags.require && !flags.requireEach)
    sentences.push('A group may fail where all the rows together pass. To gate on every group, use --require-each.');
  return sentences;
}
