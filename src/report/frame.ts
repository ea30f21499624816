import { type Settings, settingsOf } from '../inference/settings.js';
import { type Coverage, coverageOf } from '../metrics/averages.js';
import type { Classes } from '../tallies/classes.js';
import { fixedThreshold } from '../tallies/form.js';
import type { Summary } from '../tallies/summary.js';
import { againstRest } from '../tallies/two-classes.js';

/** What the whole and every group have in common. */
export interface Frame {
  summary: Summary;
  classes: Classes;
  /** Indexes into `classes`, or -1: the positive class, and the one that binary scores are for. */
  positive: number;
  scored: number;
  covered: Coverage;
  /** Set once the whole has been ranked, if it is tuned. */
  threshold: number | number[] | undefined;
  /** Present if intervals or tests are wanted. */
  settings: Settings | undefined;
  /** Whether the whole will be compared with another model's, row by row. */
  isPaired: boolean;
}

export function frameOf(summary: Summary, isPaired = false): Frame {
  const { options, form } = summary;
  let { classes } = summary;
  let positive = form.kind === 'multilabel' && options.positive === undefined ? -1 : classes.positive(options.positive);
  let scored = form.kind === 'binary' ? summary.scoredClass() : -1;
  if (scored >= 0 && summary.usesThreshold && classes.keys.length !== 2) {
    classes = againstRest(classes, scored);
    positive = scored = 1;
  }
  if (options.costs && positive < 0) throw classes.positiveNeeded('`costs`', false);
  const fixed = summary.usesThreshold ? fixedThreshold(options) : undefined;
  return {
    summary,
    classes,
    positive,
    scored,
    covered: coverageOf(classes, options),
    threshold: typeof fixed === 'object' ? [...fixed] : fixed,
    settings: options.intervals || isPaired ? settingsOf(options) : undefined,
    isPaired,
  };
}
