import { describeColumns, type Plan } from '../../files/schema/plan.js';
import { compareFiles } from '../../node/compare.js';
import { comparisonBlocks } from '../../render/comparison-sections.js';
import { type Flags, gatesOf, optionsOf } from '../flags/options.js';
import { present } from '../present.js';
import { withProgressBar } from '../progress.js';

/** Models that are stored apart mostly name their columns alike, and those are said once. */
function describe(plan: Plan): string {
  const distinct = new Map(plan.fields.map((field) => [JSON.stringify([field.role, field.columns]), field]));
  return describeColumns({ ...plan, fields: [...distinct.values()] });
}

export async function run(paths: string[], flags: Flags): Promise<number> {
  const { models: outputs = [], model, metric, baseline, threshold } = flags;
  const also = gatesOf(flags).flatMap(({ name, isChange, end }) => (isChange && end ? [name] : []));
  const questions = { metric, also, baseline, thresholds: threshold instanceof Map ? threshold : undefined };
  const { comparison, plan, name } = await withProgressBar((onProgress) =>
    compareFiles({ paths, outputs, model }, { ...optionsOf(flags), onProgress }, questions),
  );
  return present(
    { value: comparison, title: name, subtitle: describe(plan), blocks: () => comparisonBlocks(comparison) },
    flags,
  );
}
