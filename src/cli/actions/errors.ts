import { MISTAKE_RULES } from '../../diagnosis/mistakes.js';
import { type FileMistakeQuery, readMistakes } from '../../files/diagnosis/mistakes.js';
import { pathReading } from '../../node/evaluate.js';
import { titleOf } from '../../node/inputs.js';
import { checkOptions } from '../../options/check.js';
import { mistakeSection } from '../../render/diagnosis-sections.js';
import { presentFindings, refuseReportFlags } from '../findings.js';
import { type Flags, optionsOf } from '../flags/options.js';
import { withProgressBar } from '../progress.js';

export async function run(paths: string[], given: Flags & FileMistakeQuery): Promise<number> {
  const { top, keep, trueClass, predictedClass, ...flags } = given;
  refuseReportFlags(flags, 'keep');
  checkOptions({ top }, MISTAKE_RULES);
  // One of each is one model, with labels and scores.
  const isPair = [flags.predicted, flags.scores].some((names = []) => names.length > 1);
  const models = isPair ? flags.models : undefined;
  const options = {
    ...optionsOf(flags),
    ...(!isPair && { predicted: flags.predicted?.[0], scores: flags.scores?.[0] }),
  };
  const { errors, ...read } = await withProgressBar((onProgress) =>
    readMistakes(pathReading(paths, { ...options, onProgress }, models), { top, keep, trueClass, predictedClass }),
  );
  const shown = errors.map(({ file, line, row, record, element, ...mistake }) => {
    const place = Object.entries({ file: file === read.name ? undefined : file, line, row, record, element });
    return {
      ...mistake,
      place: Object.fromEntries(place.flatMap(([unit, at]) => (at === undefined ? [] : [[unit, at]]))),
    };
  });
  const isNarrowed = (trueClass ?? predictedClass) !== undefined;
  const blocks = mistakeSection(shown, { models: models?.map(({ name }) => name), isNarrowed });
  return presentFindings({ ...read, name: titleOf(paths, read.name) }, { errors }, blocks, flags);
}
