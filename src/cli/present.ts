// Printing a result, and judging its gates.

import { printable } from '../errors/show.js';
import { spoken } from '../errors/wording.js';
import { type Block, heading, paragraph } from '../render/blocks.js';
import { toJson } from '../render/json.js';
import { toMarkdown } from '../render/markdown.js';
import { toText } from '../render/text.js';
import { showLabel } from '../report/format.js';
import type { Comparison, Note, Report } from '../report/types.js';
import { asFlag, type Flags } from './flags/options.js';
import { judge } from './gates.js';
import { complain, print } from './streams.js';

export interface Result {
  value: Report | Comparison;
  /** By model, for gates. A lone report has the name ''. */
  reports: Record<string, Report>;
  /** What was read, and which columns were used and what was guessed. */
  title: string;
  subtitle?: string;
  blocks(): Block[];
}

export function respellNotes(holder: { notes?: Note[]; groups?: Report[] }): void {
  holder.notes &&= holder.notes.map(({ code, message, wording = message }) => ({
    code,
    message: spoken(wording, asFlag),
  }));
  for (const group of holder.groups ?? []) respellNotes(group);
}

/** The opening is never wrapped, so that the first line states all that was guessed. */
export const render = (opening: string, blocks: readonly Block[], { markdown }: Flags): string =>
  markdown ? toMarkdown([paragraph(opening), ...blocks]) : printable(opening) + toText([paragraph(''), ...blocks]);

/** Returns the exit status. */
export async function present({ value, reports, title, subtitle, blocks }: Result, flags: Flags): Promise<number> {
  const verdicts = Object.entries(reports).flatMap(([model, report]) =>
    (flags.require ?? []).map((gate) => {
      const { holds, sentence } = judge(gate, report);
      return { holds, sentence: model ? `${showLabel(model)}: ${sentence}` : sentence };
    }),
  );
  for (const holder of new Set([value, ...Object.values(reports)])) respellNotes(holder);
  if (flags.html !== undefined) {
    const [{ htmlReport }, { writeOutput }] = await Promise.all([
      import('../plot/index.js'),
      import('./output-files.js'),
    ]);
    await writeOutput(
      flags.html,
      Buffer.from(htmlReport(value, { title, subtitle, costs: flags.costs, beta: flags.beta })),
    );
  }
  if (!flags.quiet) {
    const opening = subtitle ? `${title}: ${subtitle}` : title;
    const items = verdicts.map(({ sentence }) => sentence);
    const gates: Block[] = items.length > 0 ? [heading('Gates'), { kind: 'list', items }] : [];
    await print(flags.json ? `${toJson(value)}\n` : render(opening, [...blocks(), ...gates], flags));
  }
  const failures = verdicts.filter(({ holds }) => !holds);
  for (const { sentence } of failures) await complain(sentence);
  return failures.length > 0 ? 1 : 0;
}
