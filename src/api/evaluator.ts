import { Codebook } from '../dataset/codebook.js';
import { Dataset } from '../dataset/dataset.js';
import { readColumns } from '../dataset/inputs/read.js';
import type { Columns } from '../dataset/inputs/types.js';
import { AciertoError } from '../errors/error.js';
import { guarded } from '../errors/guard.js';
import type { Rules } from '../options/check.js';
import { checkOptions, isRecord } from '../options/check.js';
import { checkSameOptions, fixOptions } from '../options/kept.js';
import { OPTION_RULES } from '../options/rules.js';
import type { Options } from '../options/types.js';
import { buildReport } from '../report/build.js';
import { decodeState, encodeState } from '../tally/state/container.js';
import { inLabelOrder } from '../tally/state/reorder.js';
import { Tally, tallyOf } from '../tally/tally.js';
import type { AsWritten, Report, ReportOn } from './typed-report.js';

/** `more` are the rules of a call's own options. */
export function checkEvaluationOptions<O extends Options>(options: O, more?: Rules): O {
  if (isRecord(options) && 'weights' in options) {
    throw new AciertoError(
      'invalid-option',
      'Here weights are a column and not an option: pass { truth, predicted, weights }.',
    );
  }
  return checkOptions(options, more ? { ...OPTION_RULES, ...more } : OPTION_RULES);
}

/** Every metric that applies to these columns, with per-class rows and notes. */
export function evaluate<Given extends Columns, Chosen extends Options = object>(
  columns: AsWritten<Given, Columns>,
  options?: AsWritten<Chosen, Options>,
): ReportOn<Given, Chosen>;
export function evaluate(columns: Columns, options: Options = {}): Report {
  return guarded(() => {
    const codebook = new Codebook(checkEvaluationOptions(options));
    return buildReport(tallyOf(Dataset.of(readColumns(columns), codebook)));
  });
}

/** Evaluates rows that come in batches or from several places. The result does not depend on how they were split. */
export class Evaluator {
  readonly #tally: Tally;

  constructor(options: Options = {}) {
    this.#tally = guarded(() => new Tally(new Codebook(fixOptions(checkEvaluationOptions(options)))));
  }

  /** Adds a batch, whose arrays may be reused afterwards. If that fails, the evaluator is as it was. */
  update(columns: Columns): this {
    guarded(() => this.#tally.addBatch(readColumns(columns)));
    return this;
  }

  /** Adds the rows of another evaluator that has the same options and columns. The other is not changed. */
  merge(other: Evaluator): this {
    if (!(other instanceof Evaluator))
      throw new AciertoError(
        'incompatible',
        'merge takes an Evaluator.',
        'For saved bytes, call Evaluator.deserialize first.',
      );
    const { options } = this.#tally.codebook;
    guarded(() => {
      const theirs = inLabelOrder(
        { options: other.#tally.codebook.options, state: other.#tally.state() },
        options.labels,
      );
      checkSameOptions(options, theirs.options);
      this.#tally.absorb(theirs.state);
    });
    return this;
  }

  /** The report on all rows so far. More may be added afterwards. */
  report(): Report {
    return guarded(() => buildReport(this.#tally));
  }

  /** The state as bytes, with a format version and a checksum. */
  serialize(): Uint8Array {
    return guarded(() => encodeState(this.#tally.codebook.options, this.#tally.state()));
  }

  /** Opens a saved state. It has the options that it was made with, but for those that may be set again here. */
  static deserialize(bytes: Uint8Array, overrides: Pick<Options, 'engine' | 'intervals'> = {}): Evaluator {
    const { options, state } = guarded(() => decodeState(bytes));
    const given = Object.fromEntries(
      Object.entries(checkEvaluationOptions(overrides)).filter(([, value]) => value !== undefined),
    );
    const evaluator = new Evaluator({ ...options, ...given });
    checkSameOptions(options, evaluator.#tally.codebook.options);
    guarded(() => evaluator.#tally.absorb(state));
    return evaluator;
  }
}
