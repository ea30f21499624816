// Why an interval or a test is missing.

import { showCount, showList } from '../../errors/show.js';
import type { Wording } from '../../errors/wording.js';
import { option, say } from '../../errors/wording.js';
import { RARE_CLASS } from '../../inference/averages.js';
import { MOST_CLASSES } from '../../inference/by-row/labels.js';
import { LEAST_CLUSTERS } from '../../inference/clusters/clustering.js';
import type { Omission } from '../../inference/settings.js';
import { plural } from '../format.js';
import { joined, noteOf } from '../note.js';
import type { Difference, Note, Report } from '../types.js';

const explain = (reason: Omission): Wording =>
  ({
    biased: 'chance alone biases such a metric, so no interval would hold its level',
    'few-rows': 'there are too few rows of some class to say how much it varies',
    'rare-classes': say`some classes have fewer than ${RARE_CLASS} rows; ${option('averageOver')} can leave those out`,
    'few-clusters': `there are under ${LEAST_CLUSTERS} clusters, or too few of them bear on it`,
    'many-classes': `with clusters they take at most ${showCount(MOST_CLASSES)} classes`,
    'elements-not-kept': say`the elements of a row are not independent, and which row each came from is kept only where rows are read with ${option('intervals')} and without ${option('binned')}`,
    'zero-width': 'these rows show no variation, which would pass for certainty',
    'rows-not-kept': say`it takes the rows themselves, which ${option('binned')} does not keep`,
  })[reason];

export function whyNoIntervals(omitted: ReadonlyMap<Omission, readonly string[]>): Wording {
  return joined(
    Array.from(omitted, ([reason, names]) => say`No interval for ${names.join(', ')}: ${explain(reason)}.`),
  );
}

export function notesOnComparison(models: Record<string, Report>, differences: readonly Difference[]): Note[] {
  const reports = Object.values(models);
  const { skipped } = reports[0];
  const untested = new Set(differences.filter(({ pValue }) => Number.isNaN(pValue)).map(({ metric }) => metric));
  const lonely = Object.keys(models).filter((name) => !differences.some(({ a, b }) => a === name || b === name));
  const isTuned = reports.some(({ notes }) => notes.some(({ code }) => code === 'tuned-on-same-rows'));
  const notes: [string, Wording | false][] = [
    [
      'skipped-rows',
      skipped > 0 &&
        `${plural(skipped, 'row')} with an ignored or missing value ${skipped === 1 ? 'was' : 'were'} left out for every model.`,
    ],
    [
      'no-test',
      untested.size > 0 &&
        `No test for ${[...untested].join(', ')}: there are too few ${reports[0].clusters ? 'clusters' : 'rows of some class'} to say how much the difference varies.`,
    ],
    [
      'nothing-shared',
      lonely.length > 0 &&
        say`No metric of ${showList(lonely)} has a value for another model. Give all the same kind of column, or a ${option('threshold')} for scores that are not probabilities.`,
    ],
    [
      'tuned-on-same-rows',
      isTuned && 'Thresholds were chosen on these rows, and the tests take them as fixed. Confirm them on other rows.',
    ],
  ];
  return notes.flatMap(([code, message]) => (message ? [noteOf(code, message)] : []));
}
