import type { Gap, GroupReport, Report } from './types.js';

/** A metric's value, or NaN where the report's number only stands in for a 0/0. */
export function definedValue(report: Report, name: string): number {
  return report.undefinedMetrics?.includes(name) ? Number.NaN : report.metrics[name];
}

/** The gap in `selectionRate` is demographic parity's; those in `recall` and `fpr` make up equalised odds. */
export function gapsBetween(groups: readonly GroupReport[]): Record<string, Gap> {
  const gaps: Record<string, Gap> = {};
  for (const name of Object.keys(groups[0].metrics)) {
    let [lowest, highest] = [-1, -1];
    let [least, greatest] = [Infinity, -Infinity];
    for (let index = 0; index < groups.length; index++) {
      const value = definedValue(groups[index], name);
      if (value < least) [least, lowest] = [value, index];
      if (value > greatest) [greatest, highest] = [value, index];
    }
    if (lowest >= 0 && highest >= 0)
      gaps[name] = { difference: greatest - least, lowest: groups[lowest].group, highest: groups[highest].group };
  }
  return gaps;
}
