// Printing what `errors` and `slices` find.

import { AciertoError } from '../errors/error.js';
import { option, say } from '../errors/wording.js';
import { describeColumns, type Plan } from '../files/schema/plan.js';
import type { Block } from '../render/blocks.js';
import { toJson } from '../render/json.js';
import { noteSection } from '../render/sections.js';
import type { Note } from '../report/types.js';
import type { Flags } from './flags/options.js';
import { render, respellNotes } from './present.js';
import { print } from './streams.js';

/** `instead` is the command's own way to name other columns. */
export function refuseReportFlags({ by, require }: Flags, instead: string): void {
  if (by)
    throw new AciertoError(
      'invalid-option',
      say`${option('by')} is for reports.`,
      say`Name the column with ${option(instead)}, or choose one group with ${option('where')}.`,
    );
  if (require) throw new AciertoError('invalid-option', say`${option('require')} is for reports.`, 'Leave it out.');
}

/** `value` is for JSON, and `blocks` for all else. Returns the exit status. */
export async function presentFindings(
  { name, plan, notes }: { name: string; plan: Plan; notes: Note[] },
  value: object,
  blocks: readonly Block[],
  flags: Flags,
): Promise<number> {
  const result = { ...value, notes };
  respellNotes(result);
  const [subtitle, all] = [describeColumns(plan), [...blocks, ...noteSection(result)]];
  if (flags.html !== undefined) {
    const [{ htmlPage }, { writeOutput }] = await Promise.all([
      import('../plot/html/page.js'),
      import('./output-files.js'),
    ]);
    await writeOutput(flags.html, Buffer.from(htmlPage(all, { title: name, subtitle })));
  }
  if (!flags.quiet) await print(flags.json ? `${toJson(result)}\n` : render(`${name}: ${subtitle}`, all, flags));
  return 0;
}
