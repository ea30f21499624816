// The curves that a result holds: one for a binary report, one for each class, or one for each model.

import type { ReliabilityBin } from '../../metrics/calibration.js';
import type { ThresholdTable } from '../../ranking/threshold-table.js';
import { showLabel } from '../../report/format.js';
import type { ClassRow, Comparison, Report } from '../../report/types.js';

export type Result = Report | Comparison;
export type Table = ThresholdTable<number[]>;

export interface RankedSeries {
  name: string;
  table: Table;
  /** The scored class's areas, and its counts at the report's decisions. */
  row: ClassRow;
}

function classSeries({ curves, classes }: Report): RankedSeries[] {
  return (curves?.rankings ?? []).flatMap((table) => {
    const row = classes.find(({ label }) => label === table.label);
    return row && table.threshold.length > 0 ? [{ name: showLabel(table.label), table, row }] : [];
  });
}

/** The only scored class, or else the positive one. */
export function mainSeries(report: Report): RankedSeries | undefined {
  const series = classSeries(report);
  return series.length === 1 ? series[0] : series.find(({ row }) => row.label === report.positive);
}

export function rankedSeries(result: Result): RankedSeries[] {
  if (!('models' in result)) return classSeries(result);
  return Object.entries(result.models).flatMap(([name, report]) => {
    const series = mainSeries(report);
    return series ? [{ ...series, name: showLabel(name) }] : [];
  });
}

export function calibrationSeries(result: Result): { name: string; bins: ReliabilityBin[]; ece: number }[] {
  const reports = 'models' in result ? result.models : { model: result };
  return Object.entries(reports).flatMap(([name, { curves, metrics }]) =>
    curves?.reliability ? [{ name: showLabel(name), bins: curves.reliability, ece: metrics.ece }] : [],
  );
}
