// Where a model fails, as blocks: its wrong rows, what another model fixes and breaks, and its weak slices.

import type { Change } from '../diagnosis/changes.js';
import type { Mistake } from '../diagnosis/mistakes.js';
import type { Condition } from '../diagnosis/slices/features.js';
import type { SliceMetric } from '../diagnosis/slices/losses.js';
import type { Slice } from '../diagnosis/slices/search.js';
import { isMissing, type Label } from '../label.js';
import { plural, showAmount, showLabel, showMetric } from '../report/format.js';
import { type Block, heading, paragraph } from './blocks.js';
import { toJson } from './json.js';

const MAX_CHANGED_CLASSES = 20;

/** A mistake with its place, such as `{ line: 4 }`, and any other cells of its row. */
export interface ShownMistake extends Omit<Mistake, 'row'> {
  place: Record<string, string | number>;
  kept?: Record<string, unknown>;
}

/** Which mistakes were looked for. With `models`, those that the second made and the first did not. */
export interface MistakeSearch {
  models?: readonly string[];
  isNarrowed?: boolean;
}

const showCell = (cell: unknown): string =>
  isMissing(cell) ? '' : showLabel(typeof cell === 'object' ? toJson(cell) : (cell as Label));

const showLabels = (labels: Mistake['truth']): string => [labels ?? []].flat().map(showLabel).join(', ') || '(none)';

export function mistakeSection(mistakes: readonly ShownMistake[], { models, isNarrowed }: MistakeSearch = {}): Block[] {
  const [old, next] = models?.map(showLabel) ?? [];
  const wrong = models ? `right by ${old} and wrong by ${next}` : 'wrong';
  if (mistakes.length === 0) return [paragraph(`No ${isNarrowed ? 'such ' : ''}row is ${wrong}.`)];
  const namesIn = (part: 'place' | 'kept'): string[] => [
    ...new Set(mistakes.flatMap((mistake) => Object.keys(mistake[part] ?? {}))),
  ];
  const [places, cells] = [namesIn('place'), namesIn('kept')];
  const hasScores = mistakes[0].score !== undefined;
  const header = [...places, 'truth', 'predicted', ...(hasScores ? ['score'] : []), ...cells.map(showLabel)];
  const rows = mistakes.map(({ place, truth, predicted, score, kept }) => [
    ...places.map((name) => (name in place ? showLabel(place[name]) : '')),
    showLabels(truth),
    showLabels(predicted),
    ...(score === undefined ? [] : [showMetric(score)]),
    ...cells.map((name) => showCell(kept?.[name])),
  ]);
  const isNumbers = (column: number): boolean =>
    typeof mistakes[0].place[places[column]] === 'number' || (hasScores && column === places.length + 2);
  const textColumns = [...header.keys()].filter((column) => !isNumbers(column));
  const title = models ? `Rows that are ${wrong}` : 'Mistakes';
  return [heading(hasScores ? `${title}, surest first` : title), { kind: 'table', header, rows, textColumns }];
}

/** What model `b` fixes and breaks of what `a` did. Classes that it leaves alone are not listed. */
export function changeSection({ a, b, onlyA, onlyB, classes }: Change): Block[] {
  const changed = classes
    .filter((own) => own.onlyA + own.onlyB > 0)
    .sort((x, y) => y.onlyA - y.onlyB - (x.onlyA - x.onlyB));
  const rows = changed
    .slice(0, MAX_CHANGED_CLASSES)
    .map((own) => [showLabel(own.label), ...[own.onlyB, own.onlyA, own.onlyB - own.onlyA].map(showAmount)]);
  const rest = changed.length > rows.length ? ` These ${rows.length} of ${changed.length} classes fare worst.` : '';
  return [
    heading(`From ${showLabel(a)} to ${showLabel(b)}`),
    paragraph(`${showLabel(b)} fixes ${plural(onlyB, 'row')} and breaks ${showAmount(onlyA)}.${rest}`),
    ...(rows.length > 0 ? [{ kind: 'table' as const, header: ['class', 'fixed', 'broken', 'net'], rows }] : []),
  ];
}

/** The fewest digits, from four, that tell a range's ends apart. */
function showEnds(from: number | string, to: number | string): string[] {
  if (typeof from === 'string' || typeof to === 'string') return [from, to].map(String);
  const rounded = (digits: number): number[] => [from, to].map((end) => Number(end.toPrecision(digits)));
  let digits = 4;
  while (digits < 17 && new Set(rounded(digits)).size === 1) digits++;
  return [from, to].map((end, side) => String(Number.isInteger(end) ? end : rounded(digits)[side]));
}

/** Times are ISO 8601 text. */
type ShownCondition = Condition | { feature: string; from: number | string; to: number | string };

export interface ShownSlice extends Omit<Slice, 'conditions'> {
  conditions: ShownCondition[];
}

export function showCondition(condition: ShownCondition): string {
  const feature = showLabel(condition.feature);
  if ('value' in condition)
    return condition.value === null ? `${feature} is missing` : `${feature} = ${showLabel(condition.value)}`;
  const [from, to] = showEnds(condition.from, condition.to);
  if (condition.from === -Infinity) return condition.to === Infinity ? `${feature} is given` : `${feature} < ${to}`;
  return condition.to === Infinity ? `${feature} >= ${from}` : `${from} <= ${feature} < ${to}`;
}

/** Two decimals, or more where it takes more to show the two values and their difference. */
function showPair(value: number, rest: number): string[] {
  const isClear =
    Math.abs(value - rest) >= 0.05 && [value, rest].every((own) => own >= 0.01 && Math.abs(1 - own) >= 0.01);
  return [value, rest].map((own) => (isClear ? own.toFixed(2) : showMetric(own)));
}

/** A cost is a total, so its line also says how many of all the `samples` are in the rest. */
function showSlice(
  { conditions, samples: own, value, rest }: ShownSlice,
  metric: SliceMetric,
  samples: number,
): string {
  const [inside, outside] = metric === 'cost' ? [value, rest].map(showAmount) : showPair(value, rest);
  const others = metric === 'cost' ? `the other ${showAmount(samples - own)}` : 'the rest';
  const where = conditions.map(showCondition).join(' and ');
  return `${where}: ${metric} ${inside} on ${plural(own, 'row')}, against ${outside} on ${others}`;
}

/** What was searched. */
export interface SliceSearch {
  metric: SliceMetric;
  features: readonly string[];
  samples: number;
  /** The columns that could not serve as features. */
  passedOver?: readonly { column: string; reason: string }[];
}

/** A sentence, if there are any. */
export function showPassedOver(columns: SliceSearch['passedOver'] = []): string[] {
  const reasons = [...new Set(columns.map(({ reason }) => reason))].map((reason) => {
    const names = columns.filter((own) => own.reason === reason).map(({ column }) => showLabel(column));
    return `${names.join(', ')} (${reason})`;
  });
  return reasons.length > 0 ? [`Passed over ${reasons.join('; ')}.`] : [];
}

export function sliceSection(
  slices: readonly ShownSlice[],
  { metric, features, samples, passedOver }: SliceSearch,
): Block[] {
  return [
    heading(`Weak slices, by ${metric}`),
    paragraph(`Searched ${plural(samples, 'row')} by ${features.map(showLabel).join(', ')}.`),
    ...showPassedOver(passedOver).map(paragraph),
    slices.length > 0
      ? { kind: 'list', items: slices.map((slice) => showSlice(slice, metric, samples)) }
      : paragraph('No slice is weaker than chance explains.'),
  ];
}
