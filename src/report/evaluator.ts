import type { Columns } from '../columns/batch.js';
import { checkOptions, isRecord, type Options } from '../columns/options.js';
import { AciertoError, guarded } from '../errors.js';
import { checkSameOptions, decodeState, encodeState, fixOptions } from '../tallies/state.js';
import { Summary } from '../tallies/summary.js';
import { Tally } from '../tallies/tally.js';
import { buildReport } from './build.js';
import type { Report } from './types.js';

export function checkEvaluationOptions(options: Options): Options {
  if (isRecord(options) && 'weights' in options) {
    throw new AciertoError(
      'invalid-option',
      'Here weights are a column and not an option: pass { truth, predicted, weights }.',
    );
  }
  return checkOptions(options);
}

export const reportOn = (tally: Tally): Report => guarded(() => buildReport(new Summary(tally)));

/** Every metric that applies to these columns, with per-class rows and notes. */
export function evaluate(columns: Columns, options: Options = {}): Report {
  const tally = guarded(() => new Tally(checkEvaluationOptions(options)));
  tally.add(columns, true);
  return reportOn(tally);
}

/** Evaluates rows that come in batches or from several places. The result does not depend on how they were split. */
export class Evaluator {
  readonly #tally: Tally;

  constructor(options: Options = {}) {
    this.#tally = guarded(() => new Tally(fixOptions(checkEvaluationOptions(options))));
  }

  /** Adds a batch, whose arrays may be reused afterwards. If that fails, the evaluator is as it was. */
  update(columns: Columns): this {
    this.#tally.add(columns);
    return this;
  }

  /** Adds the rows of another evaluator that has the same options and columns. The other is not changed. */
  merge(other: Evaluator): this {
    if (!(other instanceof Evaluator))
      throw new AciertoError(
        'incompatible',
        'merge takes an Evaluator. For saved bytes, call Evaluator.deserialize first.',
      );
    checkSameOptions(this.#tally.options, other.#tally.options);
    guarded(() => this.#tally.absorb(other.#tally.state()));
    return this;
  }

  /** The report on all rows so far. More may be added afterwards. */
  report(): Report {
    return reportOn(this.#tally);
  }

  /** The state as bytes, with a format version and a checksum. */
  serialize(): Uint8Array {
    return guarded(() => encodeState(this.#tally.options, this.#tally.state()));
  }

  /** Opens a saved state. It has the options that it was made with, but for those that may be set again here. */
  static deserialize(bytes: Uint8Array, overrides: Pick<Options, 'engine' | 'intervals'> = {}): Evaluator {
    const { options, state } = guarded(() => decodeState(bytes));
    const given = Object.fromEntries(
      Object.entries(checkEvaluationOptions(overrides)).filter(([, value]) => value !== undefined),
    );
    const evaluator = new Evaluator({ ...options, ...given });
    checkSameOptions(options, evaluator.#tally.options);
    evaluator.#tally.absorb(state);
    return evaluator;
  }
}
