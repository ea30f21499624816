// Notes on how the options met the rows.

import { liesInUnitRange } from '../../dataset/numbers.js';
import { show, showList } from '../../errors/show.js';
import { option, say } from '../../errors/wording.js';
import { classCounts } from '../../tally/class-counts.js';
import { plural, showAmount } from '../format.js';
import type { NoteRule } from '../notes.js';

const tunedOnSameRows: NoteRule = (_report, _measured, { ordered }) =>
  ordered.isTuned &&
  say`The threshold was chosen on the rows that it is judged on, so its metrics are optimistic. Confirm it on other rows, or judge it out of fold with ${option('folds')}.`;

const thresholdUnused: NoteRule = (_report, _measured, { ordered }) => {
  if (ordered.options.threshold === undefined || ordered.usesThreshold) return undefined;
  return say`${option('threshold')} had no effect: labels come from ${ordered.task.predicted ? option('predicted') : "each row's highest score"}.`;
};

/** Probabilities with a threshold meant as a percentage, or that were taken for logits. */
const otherScale: NoteRule = ({ threshold }, _measured, { ordered }) => {
  const { scoreFacts, options, task } = ordered;
  if (task.width === 0 || !liesInUnitRange(scoreFacts)) return undefined;
  if (options.logits)
    return (
      task.width === 1 &&
      say`Every logit lies between 0 and 1. If the scores are probabilities, leave out ${option('logits')}.`
    );
  return (
    typeof threshold === 'number' &&
    threshold > 1 &&
    threshold < Infinity &&
    !ordered.isTuned &&
    `The threshold is ${threshold}, but every score lies between 0 and 1, so nothing is flagged. Write a share as 0.5, not as 50.`
  );
};

const secondColumn: NoteRule = ({ labels }, _measured, { positive, scored }) =>
  scored >= 0 &&
  positive < 0 &&
  say`No class is positive by convention, so the scores are read for the second, ${show(labels[scored])}. Choose with ${option('positive')}.`;

const LISTED_CLASSES = 8;

/** One score column sets its class against all the others, a stray label among them. */
const pooledClasses: NoteRule = ({ positive }, _measured, { ordered, scored }) => {
  const { classes, whole } = ordered;
  if (scored < 0 || classes.keys.length <= 2) return undefined;
  const counts = classCounts(whole.cells, classes.keys.length, whole.cells.rows).classes;
  const pooled = classes.labels
    .map((label, index) => ({ label, rows: counts[index].tp + counts[index].fn }))
    .filter(({ label, rows }) => label !== positive && rows > 0)
    .sort((a, b) => b.rows - a.rows);
  const listed = pooled.slice(0, LISTED_CLASSES).map(({ label, rows }) => `${show(label)} (${plural(rows, 'row')})`);
  const more = pooled.length > LISTED_CLASSES ? ` and ${showAmount(pooled.length - LISTED_CLASSES)} more` : '';
  return (
    pooled.length > 1 &&
    say`The scores set ${show(positive)} against ${pooled.length} classes pooled as its negatives: ${listed.join(', ')}${more}. Leave out any that is no class with ${option('ignore')}.`
  );
};

/** Rows are refused for this as they are counted, but saved states may still merge into it. */
const unordered: NoteRule = (_report, { evidence }) =>
  evidence.options.ordinal &&
  evidence.matrix &&
  !evidence.matrix.positions &&
  say`The classes are text with no order, so the weighted kappas are left out. Evaluate the rows again with ${option('labels')}, lowest first.`;

const unansweredRows: NoteRule = (_report, _measured, { ordered }) =>
  ordered.provenance.lacksAnswers &&
  say`Some rows were left out only because they have no prediction, which flatters the model. Count those as misses with ${option('abstain')}.`;

const strayAnswers: NoteRule = ({ classes }, _measured, { ordered: { task, options } }) => {
  if (task.kind !== 'labels' || options.labels || options.spans || classes.length <= 2) return undefined;
  const strays = classes.filter(({ support, fp }) => support === 0 && fp > 0).map(({ label }) => label);
  return (
    strays.length > 0 &&
    say`The model predicts ${showList(strays, 3)}, which the truth never has, and each counts as a class in macro averages. If those are not answers, set ${option('abstain')}.`
  );
};

export const OPTION_NOTES: [string, NoteRule][] = [
  ['unanswered-rows', unansweredRows],
  ['stray-answers', strayAnswers],
  ['pooled-classes', pooledClasses],
  ['unordered', unordered],
  ['tuned-on-same-rows', tunedOnSameRows],
  ['threshold-unused', thresholdUnused],
  ['other-scale', otherScale],
  ['second-column', secondColumn],
];
