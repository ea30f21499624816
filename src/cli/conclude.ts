import { AciertoError } from '../errors/error.js';
import { reportOnFiles } from '../files/reading.js';
import { describeColumns, type Plan } from '../files/schema/plan.js';
import type { Threads } from '../parallel/pool.js';
import { type Block, paragraph } from '../render/blocks.js';
import { reportBlocks } from '../render/sections.js';
import type { Report } from '../report/types.js';
import { encodeState } from '../tally/state/container.js';
import type { Tally } from '../tally/tally.js';
import { asFlag, type Flags, gatesOf } from './flags/options.js';
import { present } from './present.js';
import { complain } from './streams.js';

export interface Counted {
  tally: Tally;
  plan: Plan;
  /** Of what was read. */
  name: string;
  threads?: Threads;
}

/** Saves a tally and reports on it, as the flags ask. Returns the exit status. */
export async function conclude({ tally, plan, name, threads }: Counted, flags: Flags): Promise<number> {
  const gated = gatesOf(flags).map(({ name }) => name);
  const isShard = flags.saveState !== undefined && gated.length === 0 && flags.html === undefined;
  if (flags.saveState !== undefined) {
    const { writeOutput } = await import('./output-files.js');
    await writeOutput(flags.saveState, encodeState(tally.codebook.options, tally.state()));
  }
  if (isShard && flags.quiet) return 0;
  let report: Report;
  try {
    report = reportOnFiles(tally, plan, name, threads);
  } catch (error) {
    // One shard may have a single class or no rows, and still be a sound part of the whole.
    if (!(isShard && error instanceof AciertoError)) throw error;
    await complain(`The state is saved, but has no report on its own. ${error.describe(asFlag)}`);
    return 0;
  }
  const averages = flags.average ? ['Precision', 'Recall', 'F1', 'FBeta'].map((rate) => flags.average + rate) : [];
  const also = [...averages, ...gated, ...(flags.tune ? [flags.tune] : [])];
  const needsPositive = report.task === 'binary' && report.positive === undefined && !report.curves;
  const hint: Block[] = needsPositive
    ? [paragraph('Name the class to find with --positive for its precision, recall and kinds of mistake.')]
    : [];
  return present(
    {
      value: report,
      title: name,
      subtitle: describeColumns(plan),
      blocks: () => [...reportBlocks(report, also), ...hint],
    },
    // A saved state brings its own.
    { ...flags, frequencyWeights: plan.options.frequencyWeights },
  );
}
