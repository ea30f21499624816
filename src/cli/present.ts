// Printing a result, and judging its gates.

import { printable } from '../errors/show.js';
import { spoken } from '../errors/wording.js';
import { type Block, heading, paragraph } from '../render/blocks.js';
import { toJson } from '../render/json.js';
import { toMarkdown } from '../render/markdown.js';
import { toText } from '../render/text.js';
import type { Comparison, Note, Report } from '../report/types.js';
import { asFlag, type Flags } from './flags/options.js';
import { gateSentences, judge } from './gates.js';
import { complain, print } from './streams.js';

export interface Result {
  value: Report | Comparison;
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
export async function present({ value, title, subtitle, blocks }: Result, flags: Flags): Promise<number> {
  const judgements = judge(value, flags);
  const gates = gateSentences(judgements, value, flags);
  for (const holder of [value, ...('models' in value ? Object.values(value.models) : [])]) respellNotes(holder);
  if (flags.html !== undefined) {
    const [{ htmlReport }, { writeOutput }] = await Promise.all([
      import('../plot/index.js'),
      import('./output-files.js'),
    ]);
    await writeOutput(flags.html, Buffer.from(htmlReport(value, { title, subtitle, gates })));
  }
  if (!flags.quiet) {
    const opening = subtitle ? `${title}: ${subtitle}` : title;
    const closing: Block[] = gates.length > 0 ? [heading('Gates'), { kind: 'list', items: gates }] : [];
    await print(flags.json ? `${toJson(value)}\n` : render(opening, [...blocks(), ...closing], flags));
  }
  const failures = judgements.filter(({ holds }) => !holds);
  for (const { sentence } of failures) await complain(sentence);
  return failures.length > 0 ? 1 : 0;
}
