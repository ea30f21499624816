// What the command prints and writes.

import { closeSync, fsyncSync, openSync, readSync, renameSync, rmSync, statSync, writeSync } from 'node:fs';
import { AciertoError } from '../errors/error.js';
import { printable } from '../errors/show.js';
import { option, say, spoken } from '../errors/wording.js';
import { onPath } from '../node/paths.js';
import { type Block, heading, paragraph } from '../render/blocks.js';
import { toJson } from '../render/json.js';
import { toMarkdown } from '../render/markdown.js';
import { toText } from '../render/text.js';
import { showLabel } from '../report/format.js';
import type { Comparison, Note, Report } from '../report/types.js';
import type { Flags } from './flags.js';
import { asFlag } from './flags.js';
import { judge } from './gates.js';

export const complain = (message: string): void => void process.stderr.write(`acierto: ${printable(message)}\n`);

/** A reader sees the old file or the whole new one, never a part. */
export function writeAtomically(path: string, bytes: Uint8Array): void {
  const isDevice = statSync(path, { throwIfNoEntry: false })?.isFile() === false;
  const temporary = isDevice ? path : `${path}.${process.pid}.tmp`;
  onPath(path, () => {
    const descriptor = openSync(temporary, isDevice ? 'w' : 'wx');
    try {
      for (let at = 0; at < bytes.length; )
        at += writeSync(descriptor, bytes, at, Math.min(bytes.length - at, 2 ** 30));
      if (isDevice) return;
      fsyncSync(descriptor);
      renameSync(temporary, path);
    } finally {
      closeSync(descriptor);
      if (!isDevice) rmSync(temporary, { force: true });
    }
  });
}

/** In `acierto --html a.csv b.csv` the flag takes a data file for its own. Only an earlier output of the same kind is replaced. */
export function checkOutputs({ html, saveState }: Flags): void {
  const outputs = [
    ['html', html, /^\s*</],
    ['saveState', saveState, /^acierto\0/],
  ] as const;
  for (const [name, path, opening] of outputs) {
    const stats = path === undefined ? undefined : onPath(path, () => statSync(path, { throwIfNoEntry: false }));
    if (path === undefined || !stats?.isFile() || stats.size === 0 || /\.(html?|state)$/i.test(path)) continue;
    const [descriptor, head] = [onPath(path, () => openSync(path, 'r')), Buffer.alloc(16)];
    readSync(descriptor, head);
    closeSync(descriptor);
    if (!opening.test(head.toString('latin1')))
      throw new AciertoError(
        'invalid-option',
        say`${option(name)} would overwrite ${path}, which holds something else.`,
        'Name another file.',
      );
  }
}

export interface Result {
  value: Report | Comparison;
  /** By model, for gates. A lone report has the name ''. */
  reports: Record<string, Report>;
  /** What was read, and which columns were used. */
  title: string;
  subtitle?: string;
  blocks(): Block[];
}

function respellNotes(holder: { notes?: Note[]; groups?: Report[] }): void {
  holder.notes &&= holder.notes.map(({ code, message, wording = message }) => ({
    code,
    message: spoken(wording, asFlag),
  }));
  for (const group of holder.groups ?? []) respellNotes(group);
}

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
    const { htmlReport } = await import('../plot/index.js');
    writeAtomically(
      flags.html,
      Buffer.from(htmlReport(value, { title, subtitle, costs: flags.costs, beta: flags.beta })),
    );
  }
  if (!flags.quiet) {
    const render = flags.markdown ? toMarkdown : toText;
    const opening = paragraph(subtitle ? `${title}: ${subtitle}` : title);
    const items = verdicts.map(({ sentence }) => sentence);
    const gates: Block[] = items.length > 0 ? [heading('Gates'), { kind: 'list', items }] : [];
    process.stdout.write(flags.json ? `${toJson(value)}\n` : render([opening, ...blocks(), ...gates]));
  }
  const failures = verdicts.filter(({ holds }) => !holds);
  for (const { sentence } of failures) complain(sentence);
  return failures.length > 0 ? 1 : 0;
}
