import { describeColumns } from '../../files/schema/plan.js';
import { compareFiles } from '../../node/evaluate.js';
import { type Flags, optionsOf } from '../flags/options.js';
import { present } from '../present.js';
import { withProgressBar } from '../progress.js';

export async function run(paths: string[], flags: Flags): Promise<number> {
  const { comparison, plan, name } = await withProgressBar((onProgress) =>
    compareFiles(paths, flags.models ?? [], { ...optionsOf(flags), onProgress }),
  );
  const { comparisonBlocks } = await import('../../render/comparison-sections.js');
  return present(
    {
      value: comparison,
      reports: comparison.models,
      title: name,
      subtitle: describeColumns(plan),
      blocks: () => comparisonBlocks(comparison),
    },
    flags,
  );
}
