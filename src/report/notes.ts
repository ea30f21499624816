// Plain sentences on what the numbers mean, given only when it matters.

import { showLocation } from '../errors/error.js';
import { show, showList } from '../errors/show.js';
import type { Wording } from '../errors/wording.js';
import { occurs } from '../metrics/averages.js';
import { isGoal, type Options } from '../options/types.js';
import type { ReportContext } from './context.js';
import type { Measured } from './evidence.js';
import { plural, showMetric, showPercent } from './format.js';
import { noteOf } from './note.js';
import { GROUP_NOTES, NOTES_ON_GROUPS } from './notes/groups.js';
import { OPTION_NOTES } from './notes/options.js';
import { inverted, miscalibrated, ranksBackwards } from './notes/scores.js';
import type { Note, Report } from './types.js';

export type NoteRule = (report: Report, measured: Measured, context: ReportContext) => Wording | false | undefined;

/** A likelihood ratio over 0 has no value, but a model with no false positives needs no warning about it. */
const isRatioOverZero = (name: string): boolean => name.endsWith('LikelihoodRatio');

const undefinedValues: NoteRule = (report, { evidence }, { positive }) => {
  const names = report.undefinedMetrics?.filter((name) => !isRatioOverZero(name)) ?? [];
  const rows = report.classes.filter((row) => occurs(row));
  const labelsWhere = (holds: (row: Report['classes'][number]) => boolean) =>
    rows.filter(holds).map((row) => row.label);
  const [unpredicted, untrue] = [
    labelsWhere(({ tp, fp }) => tp + fp === 0),
    labelsWhere(({ tp, fn }) => tp + fn === 0),
  ];
  const absent = report.classes.length - rows.length;
  const unranked = evidence.perClass
    ? report.classes.filter((row) => Number.isNaN(row.rocAuc)).map((row) => row.label)
    : [];
  const { zeroDivision = 0 } = evidence.options;
  const stand = Number.isNaN(zeroDivision) ? 'is left out of averages' : `is shown as ${zeroDivision}`;
  const emptyRows = evidence.byRow?.a.some(
    (tp, at) => tp + (evidence.byRow?.b[at] ?? 0) === 0 || tp + (evidence.byRow?.c[at] ?? 0) === 0,
  );
  const sentences = [
    unpredicted.length > 0 &&
      `The model never predicts ${showList(unpredicted, 5)}, so precision there is 0/0 and ${stand}.`,
    untrue.length > 0 && `No row's truth is ${showList(untrue, 5)}, so recall there is 0/0 and ${stand}.`,
    absent > 0 &&
      evidence.counts &&
      (positive < 0 || report.classes.length > 2) &&
      `${plural(absent, 'class', 'classes')} without rows ${absent === 1 ? 'has' : 'have'} no rates, and no part in averages.`,
    unranked.length > 0 && `AUC needs rows on both sides, so it has no value for ${showList(unranked, 5)}.`,
    emptyRows && `Some rows have no true or no predicted label; their own 0/0 rate ${stand}.`,
    names.length > 0 && `These metrics are 0/0 and say nothing of the model: ${names.join(', ')}.`,
  ];
  return sentences.filter(Boolean).join(' ');
};

const imbalanced: NoteRule = (report, { supports }) => {
  if (report.task === 'multilabel') return undefined;
  let [most, least, classes, total] = [0, -1, 0, 0];
  for (const [index, support] of supports.entries()) {
    if (support > supports[most]) most = index;
    if (support > 0 && (least < 0 || support < supports[least])) least = index;
    classes += +(support > 0);
    total += support;
  }
  // The second test keeps chance differences among many small classes from counting.
  const isSkewed =
    supports[most] >= 9 * supports[least] && (classes === 2 || supports[most] >= Math.min(0.4, 4 / classes) * total);
  const share = (index: number): string => `${show(report.labels[index])} is ${showPercent(supports[index] / total)}`;
  return (
    isSkewed &&
    `The classes are imbalanced: ${share(most)} of the truth and ${share(least)}. Accuracy hides the rare ones; read precision and recall by class.`
  );
};

/** The caller has said what matters, so a threshold that leans, at some cost in accuracy, may be just what was asked for. */
const hasGoal = ({ threshold, costs, beta }: Options): boolean => isGoal(threshold) || !!costs || beta !== undefined;

const noBetterThanMajority: NoteRule = ({ metrics, labels }, { supports, evidence }) => {
  const { accuracy, majorityAccuracy } = metrics;
  if (hasGoal(evidence.options) || !(accuracy <= majorityAccuracy + 1e-12 && accuracy < 1)) return undefined;
  const majority = labels[supports.reduce((most, support, index) => (support > supports[most] ? index : most), 0)];
  return `The model's accuracy, ${showMetric(accuracy)}, is no better than always answering the majority class, ${show(majority)}, which gives ${showMetric(majorityAccuracy)}.`;
};

/** One kind of mistake is at least three times the other, and at least 10 rows more. */
function outweighs(more: number, fewer: number, report: Report, measured: Measured): boolean {
  const { evidence } = measured;
  if (hasGoal(evidence.options) || ranksBackwards(report, measured)) return false;
  const rowsPerWeight = Math.max(1, report.samples / (evidence.counts?.total ?? 1));
  return more >= 3 * fewer && (more - fewer) * rowsPerWeight >= 10;
}

const misses = (fn: number): string => `${plural(fn, 'positive')} (false negatives)`;
const alarms = (fp: number): string => `${plural(fp, 'negative')} (false positives)`;

const leansNegative: NoteRule = (report, measured) => {
  const { fp = 0, fn = 0 } = measured.evidence.outcomes ?? {};
  const mistakes = `it misses ${misses(fn)} and wrongly flags ${alarms(fp)}`;
  return (
    outweighs(fn, fp, report, measured) &&
    `The model leans negative: ${mistakes}. Recall is its weak side; a lower threshold would raise it.`
  );
};

const leansPositive: NoteRule = (report, measured) => {
  const { fp = 0, fn = 0 } = measured.evidence.outcomes ?? {};
  const mistakes = `it wrongly flags ${alarms(fp)} and misses ${misses(fn)}`;
  return (
    outweighs(fp, fn, report, measured) &&
    `The model leans positive: ${mistakes}. Precision is its weak side; a higher threshold would raise it.`
  );
};

const skippedRows: NoteRule = ({ skipped: all }, { part }, { ordered }) => {
  const skipped = all - (part === ordered.whole ? (ordered.provenance.badRows?.count ?? 0) : 0);
  return (
    skipped > 0 &&
    `${plural(skipped, 'row')} with an ignored or missing value ${skipped === 1 ? 'was' : 'were'} left out.`
  );
};

const maskedCells: NoteRule = ({ masked = 0 }) =>
  masked > 0 &&
  `${plural(masked, 'cell')} with an ignored or missing truth ${masked === 1 ? 'was' : 'were'} masked. Each label and each row is judged on its known cells.`;

const badRows: NoteRule = (_report, _measured, { ordered }) => {
  const { count = 0, locations = [] } = ordered.provenance.badRows ?? {};
  const places = `${count > locations.length ? 'the first are ' : ''}${locations.map(showLocation).join('; ')}`;
  return (
    count > 0 &&
    `${plural(count, 'row')} could not be read, and ${count === 1 ? 'was' : 'were'} passed over: ${places}.`
  );
};

/** For the whole, and for each group. */
const SHARED: [string, NoteRule][] = [
  ['inverted', inverted],
  ['undefined', undefinedValues],
  ['imbalanced', imbalanced],
  ['no-better-than-majority', noBetterThanMajority],
  ['leans-negative', leansNegative],
  ['leans-positive', leansPositive],
  ['miscalibrated', miscalibrated],
  ['skipped-rows', skippedRows],
  ['masked-cells', maskedCells],
];

export function notesOn(report: Report, measured: Measured, context: ReportContext): Note[] {
  const own: [string, NoteRule][] =
    measured.part === context.ordered.whole
      ? [['bad-rows', badRows], ...OPTION_NOTES, ...NOTES_ON_GROUPS]
      : GROUP_NOTES;
  const notes: Note[] = [];
  for (const [code, rule] of [...SHARED, ...own]) {
    const message = rule(report, measured, context);
    if (message) notes.push(noteOf(code, message));
  }
  return notes;
}

/** Why scores are not probabilities. */
export function whyNotProbabilities(least: number, greatest: number, inRange: boolean): string {
  const fault = inRange
    ? 'some rows do not sum to 1'
    : `they run from ${Number(least.toPrecision(4))} to ${Number(greatest.toPrecision(4))}`;
  return `The scores are not probabilities: ${fault}.`;
}
