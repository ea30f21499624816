import { SLICE_RULES } from '../../diagnosis/slices/search.js';
import { AciertoError } from '../../errors/error.js';
import { type FileSliceQuery, readSlices } from '../../files/diagnosis/slices.js';
import { pathReading } from '../../node/evaluate.js';
import { titleOf } from '../../node/inputs.js';
import { checkOptions } from '../../options/check.js';
import { sliceSection } from '../../render/diagnosis-sections.js';
import { presentFindings, refuseReportFlags } from '../findings.js';
import { type Flags, optionsOf } from '../flags/options.js';
import { withProgressBar } from '../progress.js';

export async function run(paths: string[], given: Flags & FileSliceQuery): Promise<number> {
  const { features, metric, depth, minRows, top, ...flags } = given;
  refuseReportFlags(flags, 'features');
  const query = checkOptions({ metric, depth, minRows, top }, SLICE_RULES);
  if ([flags.predicted, flags.scores].some((names = []) => names.length > 1))
    throw new AciertoError(
      'invalid-option',
      'Slices are found for one model at a time.',
      'Give one; for the columns of one, join them with commas.',
    );
  const options = { ...optionsOf(flags), predicted: flags.predicted?.[0], scores: flags.scores?.[0] };
  const { name, plan, notes, ...found } = await withProgressBar((onProgress) =>
    readSlices(pathReading(paths, { ...options, onProgress }), { ...query, features }),
  );
  return presentFindings({ name: titleOf(paths, name), plan, notes }, found, sliceSection(found.slices, found), flags);
}
