// Groups in time or in ranges, placed along an axis on which one step is one day, week, month or range.

import type { GroupOrder } from '../../dataset/groups.js';
import { showGroup, showLabel } from '../../report/format.js';
import { orderOfColumn, startOfDate } from '../../report/group-order.js';
import type { GroupReport } from '../../report/types.js';
import type { Result } from './series.js';

/** Past this, lines cannot be told apart by colour. */
const MAX_LINES = 7;
const DAY = 86_400_000;

export interface TrendLine {
  name: string;
  /** `index` is the group's place in its report. */
  stops: { step: number; index: number; group: GroupReport }[];
}

export interface Trend {
  column: string;
  /** One for each model, and for each value of the other group columns. */
  lines: TrendLine[];
  /** The last step. The first is 0. */
  last: number;
  /** Also of a step that has no rows. */
  nameAt(step: number): string;
}

interface Steps extends Pick<Trend, 'nameAt'> {
  steps: number[];
}

const isoDate = (time: number): string => new Date(time).toISOString().split('T')[0];

function timeSteps(values: string[], order: Exclude<GroupOrder, 'cut'>): Steps {
  const dates = values.map((value) => new Date(startOfDate(value)));
  if (order === 'month') {
    const months = dates.map((date) => date.getUTCFullYear() * 12 + date.getUTCMonth());
    const nameAt = (step: number): string =>
      isoDate(new Date(dates[0]).setUTCMonth(dates[0].getUTCMonth() + step)).slice(0, -3);
    return { steps: months.map((month) => month - months[0]), nameAt };
  }
  const unit = order === 'week' ? 7 * DAY : DAY;
  return {
    steps: dates.map((date) => Math.round((+date - +dates[0]) / unit)),
    nameAt: (step) => isoDate(+dates[0] + step * unit),
  };
}

const showRange = ([from, to]: string[]): string =>
  from === '-inf' ? `< ${to}` : to === 'inf' ? `≥ ${from}` : `${from}${from[0] === '-' ? ' to ' : '–'}${to}`;

/** Ranges are evenly spaced, with an empty step wherever one does not start at the end of the one before. */
function rangeSteps(values: string[]): Steps {
  const ranges = values.map((value) => value.slice(1, -1).split(', '));
  const all = ranges.flatMap((range, at) => {
    const reached = ranges[at - 1]?.[1] ?? range[0];
    return reached === range[0] ? [range] : [[reached, range[0]], range];
  });
  return { steps: ranges.map((range) => all.indexOf(range)), nameAt: (step) => showRange(all[step]) };
}

/** NaN for a value of another form, such as the 1 to 31 of a column that a database named `day(ts)`. */
function startOf(value: string, order: GroupOrder): number {
  if (order === 'cut') return Number(/^\[(\S+), \S+\)$/.exec(value)?.[1].replace('inf', 'Infinity'));
  return startOfDate(value);
}

/** Undefined if the groups have no order, or would make too many lines. Rows with no time or range are left out. */
export function trendOf(result: Result): Trend | undefined {
  const reports = 'models' in result ? Object.entries(result.models) : [['', result] as const];
  const groups = reports[0][1].groups ?? [];
  const orderOf = (name: string): GroupOrder | undefined => orderOfColumn(groups, name);
  const ordered = Object.keys(groups[0]?.group ?? {}).filter(orderOf);
  const column = ordered.find((name) => orderOf(name) !== 'cut') ?? ordered[0];
  const order = column === undefined ? undefined : orderOf(column);
  if (!order) return undefined;
  const values = [...new Set(groups.map(({ group }) => group[column]))].filter((value) => value !== null).map(String);
  if (values.length === 0 || values.some((value) => Number.isNaN(startOf(value, order)))) return undefined;
  values.sort((a, b) => startOf(a, order) - startOf(b, order));
  const { steps, nameAt } = order === 'cut' ? rangeSteps(values) : timeSteps(values, order);
  const stepOf = new Map(values.map((value, at) => [value, steps[at]]));

  const lines = new Map<string, TrendLine>();
  for (const [model, report] of reports) {
    for (const [index, group] of (report.groups ?? []).entries()) {
      const { [column]: value, ...others } = group.group;
      const step = stepOf.get(String(value));
      if (step === undefined) continue;
      const key = JSON.stringify([model, others]);
      const name = [model && showLabel(model), showGroup(others)].filter(Boolean).join(' / ');
      const line = lines.get(key) ?? { name, stops: [] };
      line.stops.push({ step, index, group });
      if (lines.set(key, line).size > MAX_LINES) return undefined;
    }
  }
  for (const { stops } of lines.values()) stops.sort((a, b) => a.step - b.step);
  return { column, lines: [...lines.values()], last: steps[steps.length - 1], nameAt };
}
