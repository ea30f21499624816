// Notes on scores that are not what they claim to be.

import { show, showList } from '../../errors/show.js';
import { option, say } from '../../errors/wording.js';
import { total } from '../../tally/cells.js';
import type { Measured } from '../evidence.js';
import { showAmount, showMetric } from '../format.js';
import type { NoteRule } from '../notes.js';
import type { Report } from '../types.js';
import { positiveRows } from '../weakness.js';

/** The weight of one row. */
const unitOf = ({ samples }: Report, { evidence, supports }: Measured): number =>
  evidence.options.frequencyWeights ? 1 : total(supports) / samples;

/** AUC lies well below ½, by over three of the standard errors that scores with no information would have. */
export function ranksBackwards(report: Report, measured: Measured): boolean {
  const { rocAuc, macroRocAuc } = report.metrics;
  const auc = rocAuc ?? macroRocAuc;
  if (!(auc < 0.4)) return false;
  const all = total(measured.supports) / unitOf(report, measured);
  const positives = (measured.evidence.areas && positiveRows({ ...report, samples: all })) ?? all / 2;
  return 0.5 - auc > 3 * Math.sqrt((all + 1) / (12 * positives * (all - positives)));
}

export const inverted: NoteRule = (report, measured, { ordered, scored }) => {
  if (!ranksBackwards(report, measured)) return undefined;
  const { labels, metrics } = report;
  const backwards = `The scores rank backwards: AUC is ${showMetric(metrics.rocAuc ?? metrics.macroRocAuc)}, where chance gives 0.5.`;
  if (ordered.task.width > 1)
    return say`${backwards} The score columns are probably in another order than the classes (${showList(labels)}): give theirs with ${option('labels')}. If they are distances or losses, negate them.`;
  const [own, other] = [labels[scored], labels.length === 2 ? labels[1 - scored] : undefined];
  const theirs = other === undefined || ordered.classes.keys.length > 2 ? 'another class' : show(other);
  return say`${backwards} They are read for ${show(own)}, and are probably those of ${theirs}. Pass the column for ${show(own)} as ${option('scores')}, or name their class with ${option('positive')}.`;
};

/** Expected and observed positives differ by over a quarter, and by over three standard errors of a Poisson count. */
export const miscalibrated: NoteRule = (report, measured, { scored }) => {
  const ratio = report.metrics.observedToExpected;
  if (!(ratio < 0.8 || ratio > 1.25) || ranksBackwards(report, measured)) return undefined;
  const expected = total((measured.evidence.calibration ?? []).map(({ count, confidence }) => count * confidence));
  const rows = expected / unitOf(report, measured);
  if (Math.abs(ratio - 1) * Math.sqrt(rows / Math.max(1, ratio)) <= 3) return undefined;
  const [sum, found] = [expected, ratio * expected].map(showAmount);
  return `The probabilities of ${show(report.labels[scored])} are too ${ratio < 1 ? 'high' : 'low'} on the whole: they add up to ${sum} such rows, and there are ${found}. Recalibrate them before reading them as risks; their ranking is not affected.`;
};
