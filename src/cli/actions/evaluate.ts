import { AciertoError } from '../../errors/error.js';
import { option, say } from '../../errors/wording.js';
import { tallyFiles } from '../../node/evaluate.js';
import { conclude } from '../conclude.js';
import { type Flags, optionsOf } from '../flags/options.js';
import { withProgressBar } from '../progress.js';

export async function run(paths: string[], flags: Flags): Promise<number> {
  if (flags.matrix !== undefined) return (await import('./matrix.js')).runMatrix(paths, flags.matrix, flags);
  for (const role of ['predicted', 'scores'] as const) {
    if ((flags[role]?.length ?? 0) > 1) {
      throw new AciertoError(
        'invalid-option',
        say`${option(role)} is given more than once.`,
        'For several models, use acierto compare; for the columns of one, join them with commas.',
      );
    }
  }
  const options = { ...optionsOf(flags), predicted: flags.predicted?.[0], scores: flags.scores?.[0] };
  const counted = await withProgressBar((onProgress) => tallyFiles(paths, { ...options, onProgress })).catch(
    async (error) => {
      throw await (await import('./matrix.js')).offeringMatrix(error, paths, flags);
    },
  );
  return conclude(counted, flags);
}
