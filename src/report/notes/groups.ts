// Notes on groups: each one's own, and the whole's on all of them.

import { show } from '../../errors/show.js';
import { option, say } from '../../errors/wording.js';
import { total } from '../../tally/cells.js';
import type { Measured } from '../evidence.js';
import { plural, showAmount } from '../format.js';
import type { NoteRule } from '../notes.js';
import type { Report } from '../types.js';
import { FEW_POSITIVES, isSmallGroup, positiveRows, SMALL_GROUP } from '../weakness.js';

/** Rows, or with frequency weights the rows that they stand for. */
const rowsIn = ({ samples }: Report, { part, evidence }: Measured): number =>
  evidence.options.frequencyWeights ? (evidence.counts?.total ?? total(part.cells.weight)) : samples;

const smallGroup: NoteRule = (report, measured) => {
  const rows = rowsIn(report, measured);
  return rows < SMALL_GROUP && `This group has ${plural(rows, 'row')}, too few for its metrics to be trusted.`;
};

const fewPositives: NoteRule = (report, measured) => {
  const rows = rowsIn(report, measured);
  const positives = positiveRows({ ...report, samples: rows }) ?? Infinity;
  return (
    rows >= SMALL_GROUP &&
    positives < FEW_POSITIVES &&
    `This group has ${plural(positives, 'positive row')}, too few for its precision, recall and AUC to be trusted.`
  );
};

const smallGroups: NoteRule = ({ groups = [], positive }) => {
  const small = groups.filter(isSmallGroup).length;
  const few = `fewer than ${SMALL_GROUP} rows${positive === undefined ? '' : ` or ${FEW_POSITIVES} positives`}`;
  return (
    small > 0 &&
    `${showAmount(small)} of ${plural(groups.length, 'group')} ${small === 1 ? 'has' : 'have'} ${few}. Their metrics, and the gaps that they set, may be chance.`
  );
};

const groupsAreFolds: NoteRule = (_report, _measured, { ordered }) => {
  const name = ordered.task.groups.find((name) =>
    /^(cv|k)?[ _-]?(fold|resample)s?[ _-]?(id|index|number)?$/i.test(name),
  );
  return (
    name !== undefined &&
    say`${show(name)} looks like the folds of a cross-validation. Give it as ${option('folds')} for each metric's mean and SD, and for a threshold that is judged out of fold.`
  );
};

export const GROUP_NOTES: [string, NoteRule][] = [
  ['small-group', smallGroup],
  ['few-positives', fewPositives],
];

export const NOTES_ON_GROUPS: [string, NoteRule][] = [
  ['small-group', smallGroups],
  ['groups-are-folds', groupsAreFolds],
];
