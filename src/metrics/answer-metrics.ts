// The catalogue's entries for a model that may give no answer. The rows that it leaves are predicted as the last, hidden class.

import type { ClassCounts } from '../tally/class-counts.js';
import { accuracy } from './agreement.js';
import type { Metric, Traits } from './metric.js';
import { define, shownAs } from './metric.js';

const answered = ({ classes, total }: ClassCounts): number => total - classes[classes.length - 1].fp;

export function answerMetrics() {
  const metric = define('labels');
  const traits: Traits = { requires: { option: 'abstain' } };
  const ofAnswers =
    (formula: (counts: ClassCounts) => number): Metric['of'] =>
    ({ options, counts }) =>
      options.abstain && counts ? formula(counts) : undefined;
  return [
    metric(
      'answerRate',
      'The share of rows that have an answer',
      ofAnswers((counts) => answered(counts) / counts.total),
      shownAs(
        'Answer rate',
        { table: 12, tiles: 8.5, groups: 12 },
        { ...traits, trials: ({ counts }) => counts?.total },
      ),
    ),
    metric(
      'answeredAccuracy',
      'The share of the answers that are right',
      ofAnswers((counts) => (accuracy(counts) * counts.total) / answered(counts)),
      { ...traits, trials: ofAnswers(answered), prominence: { table: 13 } },
    ),
  ];
}
