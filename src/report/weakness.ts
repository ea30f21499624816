// Which groups are really weak.

import { allMetrics, prominentIn } from '../metrics/catalogue.js';
import type { Metric } from '../metrics/metric.js';
import { plural } from './format.js';
import { definedValue } from './gaps.js';
import { orderOfColumn } from './group-order.js';
import type { GroupReport, Report } from './types.js';

/** Below this many rows, a rate's 95% interval is wider than about ±0.18. */
export const SMALL_GROUP = 30;
/** Below this many positives, recall moves by over 0.1 with each one. */
export const FEW_POSITIVES = 10;

/** A group is ranked as if it had this many more rows like all the others. */
const IMAGINED_ROWS = 20;

/** The rows whose truth is the positive class; with weights, their share of the rows. Undefined without such a class. */
export function positiveRows({ classes, positive, samples, task }: Report): number | undefined {
  const row = classes.find(({ label }) => label === positive);
  if (!row || task === 'multilabel') return undefined;
  return Math.round((samples * row.support) / classes.reduce((sum, { support }) => sum + support, 0));
}

export const isSmallGroup = ({ notes }: Report): boolean =>
  notes.some(({ code }) => code === 'small-group' || code === 'few-positives');

/** The metrics that groups are listed by. The first says which are weakest, and is never an average over classes that a group may lack. */
export function groupMetrics({ metrics }: Report): string[] {
  const listed = prominentIn('groups').filter(({ name }) => name in metrics);
  const ofPositive = listed.some(({ rate }) => rate);
  // Where there is an MCC there is one label a row, and micro F1 is the accuracy.
  const isShown = ({ rate, name }: Metric): boolean =>
    ofPositive ? !!rate || name === 'rocAuc' : name !== 'microF1' || !('mcc' in metrics);
  return listed.filter(isShown).map(({ name }) => name);
}

/** Lowest first, with NaN last. */
export const byValue = (a: number, b: number): number =>
  Number.isNaN(a) || Number.isNaN(b) ? +Number.isNaN(a) - +Number.isNaN(b) : a - b;

/** Weakest first. A group's distance from the whole is shrunk by how few rows it rests on, and those too small to trust come last. */
export function weakestGroups(report: Report, name = groupMetrics(report)[0]): GroupReport[] {
  const sign = allMetrics().get(name)?.better === 'lower' ? -1 : 1;
  const whole = definedValue(report, name) || 0;
  const ranked = (report.groups ?? []).map((group) => {
    const rows = positiveRows(group) ?? group.samples;
    return { group, strength: (sign * (definedValue(group, name) - whole) * rows) / (rows + IMAGINED_ROWS) };
  });
  ranked.sort((a, b) => +isSmallGroup(a.group) - +isSmallGroup(b.group) || byValue(a.strength, b.strength));
  return ranked.map(({ group }) => group);
}

/** At most `most` groups, and a title for them. Days, weeks, months and ranges keep their order, and the latest times are listed. */
export function listedGroups(report: Report, most: number, name?: string): { groups: GroupReport[]; title: string } {
  const { groups = [] } = report;
  const orders = Object.keys(groups[0]?.group ?? {}).map((column) => orderOfColumn(groups, column));
  const [isCut, all] = [groups.length > most, plural(groups.length, 'group')];
  if (!orders.some(Boolean)) {
    const title = isCut ? `The ${most} weakest of ${all}` : 'Groups, weakest first';
    return { groups: weakestGroups(report, name).slice(0, most), title };
  }
  if (!isCut) return { groups, title: 'Groups, in order' };
  if (orders[0] && orders[0] !== 'cut') return { groups: groups.slice(-most), title: `The last ${most} of ${all}` };
  const weakest = new Set(weakestGroups(report, name).slice(0, most));
  return { groups: groups.filter((group) => weakest.has(group)), title: `The ${most} weakest of ${all}, in order` };
}
