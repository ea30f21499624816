// Curves as columns over a threshold table. Those that have a point for "nothing flagged" start with it, at Infinity.

import type { ThresholdTable } from '../ranking/threshold-table.js';
import { fnr, fpr, netBenefit, oddsOf, precision, prevalence, type Rate, recall, selectionRate } from './rates.js';

export type Curve<Axes extends string> = Record<'threshold' | Axes, Float64Array>;
type CurveSource = ThresholdTable<ArrayLike<number>>;

function trace<Axes extends string>(table: CurveSource, fromNothing: boolean, rates: Record<Axes, Rate>): Curve<Axes> {
  const first = fromNothing ? 1 : 0;
  const threshold = new Float64Array(table.threshold.length + first).fill(Infinity, 0, first);
  threshold.set(table.threshold, first);
  const columns = Object.entries<Rate>(rates).map(([name, rate]) => {
    const column = new Float64Array(threshold.length);
    if (fromNothing) column[0] = rate({ tp: 0, fp: 0, fn: table.tp[0] + table.fn[0], tn: table.fp[0] + table.tn[0] });
    for (let row = 0; row < table.tp.length; row++) {
      column[row + first] = rate({ tp: table.tp[row], fp: table.fp[row], fn: table.fn[row], tn: table.tn[row] });
    }
    return [name, column];
  });
  return { threshold, ...Object.fromEntries(columns) };
}

export const rocCurve = (table: CurveSource): Curve<'fpr' | 'tpr'> => trace(table, true, { fpr, tpr: recall });

export const precisionRecallCurve = (table: CurveSource): Curve<'precision' | 'recall'> =>
  trace(table, false, { precision, recall });

export const detCurve = (table: CurveSource): Curve<'fpr' | 'fnr'> => trace(table, true, { fpr, fnr });

/** The share of positives found against the share of rows flagged. */
export const gainCurve = (table: CurveSource): Curve<'selectionRate' | 'recall'> =>
  trace(table, true, { selectionRate, recall });

/** How many times richer in positives the flagged rows are than all rows. */
export const liftCurve = (table: CurveSource): Curve<'selectionRate' | 'lift'> =>
  trace(table, false, { selectionRate, lift: (outcomes) => precision(outcomes) / prevalence(outcomes) });

/** Decision curve analysis. `flagAll` is the net benefit of flagging every row. */
export function netBenefitCurve(
  { threshold, tp, fp, fn, tn }: CurveSource,
  logits: boolean,
): Curve<'netBenefit' | 'flagAll'> {
  const thresholds = Float64Array.from(threshold);
  const benefit = (row: number, found: number, alarms: number): number => {
    const outcomes = { tp: found, fp: alarms, fn: tp[row] + fn[row] - found, tn: fp[row] + tn[row] - alarms };
    return netBenefit(oddsOf(threshold[row], logits))(outcomes);
  };
  return {
    threshold: thresholds,
    netBenefit: thresholds.map((_, row) => benefit(row, tp[row], fp[row])),
    flagAll: thresholds.map((_, row) => benefit(row, tp[row] + fn[row], fp[row] + tn[row])),
  };
}
