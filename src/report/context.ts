import { fixedThreshold } from '../dataset/task.js';
import { option, say } from '../errors/wording.js';
import { type Settings, settingsOf } from '../inference/settings.js';
import { type Coverage, coverageOf } from '../metrics/averages.js';
import { againstRest } from '../ranking/two-classes.js';
import type { Classes } from '../tally/classes.js';
import type { OrderedTally } from '../tally/ordered-tally.js';

/** What the whole and every group have in common. */
export type ReportContext = Readonly<{
  ordered: OrderedTally;
  classes: Classes;
  /** Indexes into `classes`, or -1: the positive class, and the one that binary scores are for. */
  positive: number;
  scored: number;
  covered: Coverage;
  /** Undefined until the whole has been ranked, if it is tuned. */
  threshold: number | number[] | undefined;
  /** Present if intervals or tests are wanted. */
  settings: Settings | undefined;
  /** Whether the whole will be compared with another model's, row by row. */
  isPaired: boolean;
  /** Whether every part needs each row's influence on every area, to sum them by cluster. */
  keepsInfluences: boolean;
}>;

/** What a caller needs of each row, beside the report. */
export type RowNeeds = Partial<Pick<ReportContext, 'isPaired' | 'keepsInfluences'>>;

export function contextOf(
  ordered: OrderedTally,
  { isPaired = false, keepsInfluences = false }: RowNeeds = {},
): ReportContext {
  const { options, task } = ordered;
  let { classes } = ordered;
  let positive = task.kind === 'multilabel' && options.positive === undefined ? -1 : classes.positive(options.positive);
  let scored = task.kind === 'binary' ? ordered.scoredClass() : -1;
  if (scored >= 0 && ordered.usesThreshold && classes.keys.length !== 2) {
    classes = againstRest(classes, scored);
    positive = scored = 1;
  }
  if (options.costs && positive < 0) throw classes.positiveNeeded(say`${option('costs')}`, false);
  const fixed = ordered.usesThreshold ? fixedThreshold(options) : undefined;
  return {
    ordered,
    classes,
    positive,
    scored,
    covered: coverageOf(classes, options),
    threshold: typeof fixed === 'object' ? [...fixed] : fixed,
    settings: options.intervals || isPaired ? settingsOf(options) : undefined,
    isPaired,
    keepsInfluences: keepsInfluences || !!(task.clustered && (options.intervals || isPaired)),
  };
}
