// The three things that the command does. Each returns its exit status.

import { AciertoError } from '../errors/error.js';
import { option, say } from '../errors/wording.js';
import { FILE_RULES } from '../files/options.js';
import { reportOnFiles } from '../files/reading.js';
import { noFindings } from '../files/schema/findings.js';
import type { Model } from '../files/schema/models.js';
import { describeColumns, type Plan } from '../files/schema/plan.js';
import { compareFiles, tallyFiles } from '../node/evaluate.js';
import { mergeStates } from '../node/states.js';
import { checkOptions } from '../options/check.js';
import { type Block, paragraph } from '../render/blocks.js';
import { reportBlocks } from '../render/sections.js';
import type { Report } from '../report/types.js';
import { encodeState } from '../tally/state/container.js';
import type { Tally } from '../tally/tally.js';
import { asFlag, type Flags, intervalsOf, optionsOf } from './flags.js';
import { complain, present, writeAtomically } from './output.js';
import { withProgressBar } from './progress.js';

export async function evaluateCommand(paths: string[], flags: Flags): Promise<number> {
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
  const { tally, plan, name } = await withProgressBar((onProgress) => tallyFiles(paths, { ...options, onProgress }));
  return conclude(tally, plan, name, flags);
}

export async function compareCommand(paths: string[], flags: Flags, models: Model[]): Promise<number> {
  const { comparison, plan, name } = await withProgressBar((onProgress) =>
    compareFiles(paths, models, { ...optionsOf(flags), onProgress }),
  );
  const { comparisonBlocks } = await import('../render/comparison-sections.js');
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

export async function mergeCommand(paths: string[], flags: Flags): Promise<number> {
  const { engine, similarLabels } = flags;
  const intervals = intervalsOf(flags);
  checkOptions({ engine, similarLabels, intervals }, FILE_RULES);
  if (similarLabels === 'merge')
    throw new AciertoError(
      'invalid-option',
      'Spellings merge as rows are read.',
      say`Save the states with ${option('similarLabels', 'merge')}.`,
    );
  const tally = await mergeStates(paths, { engine, ...(intervals && { intervals }) });
  const plan: Plan = {
    fields: [],
    options: tally.codebook.options,
    reading: { similarLabels },
    isMatched: true,
    findings: noFindings(),
    notes: [],
  };
  return conclude(tally, plan, paths.length > 1 ? `${paths[0]} and ${paths.length - 1} more` : paths[0], flags);
}

async function conclude(tally: Tally, plan: Plan, name: string, flags: Flags): Promise<number> {
  const isShard = flags.saveState !== undefined && !flags.require && flags.html === undefined;
  if (flags.saveState !== undefined)
    writeAtomically(flags.saveState, encodeState(tally.codebook.options, tally.state()));
  if (isShard && flags.quiet) return 0;
  let report: Report;
  try {
    report = reportOnFiles(tally, plan, name);
  } catch (error) {
    // One shard may have a single class or no rows, and still be a sound part of the whole.
    if (!(isShard && error instanceof AciertoError)) throw error;
    complain(`The state is saved, but has no report on its own. ${error.describe(asFlag)}`);
    return 0;
  }
  const averages = flags.average ? ['Precision', 'Recall', 'F1', 'FBeta'].map((rate) => flags.average + rate) : [];
  const also = [...averages, ...(flags.require ?? []).map((gate) => gate.name), ...(flags.tune ? [flags.tune] : [])];
  const needsPositive = report.task === 'binary' && report.positive === undefined && !report.curves;
  const hint: Block[] = needsPositive
    ? [paragraph('Name the class to find with --positive for its precision, recall and kinds of mistake.')]
    : [];
  return present(
    {
      value: report,
      reports: { '': report },
      title: name,
      subtitle: describeColumns(plan),
      blocks: () => [...reportBlocks(report, also), ...hint],
    },
    flags,
  );
}
