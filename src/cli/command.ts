// What a command is made of.

import { Command } from 'commander';
import type { Flags } from './flags/options.js';

/** Adds some flags that belong together. */
export type FlagGroup = (parser: Command) => unknown;

export interface CommandSpec {
  /** The word after `acierto`. The command that has none evaluates files. */
  name?: string;
  summary: string;
  /** As commander spells it, such as `[files...]`. */
  operands: string;
  flags: readonly FlagGroup[];
  /** Printed after the flags. */
  help: string;
  /** Whether the operands are data files, which may be worth worker threads. */
  readsFiles?: boolean;
  /** The code that does the work is loaded only when it is wanted. `run` returns the exit status. */
  load(): Promise<{ run(operands: string[], flags: Flags): Promise<number> }>;
}

export const fullName = ({ name }: CommandSpec): string => (name ? `acierto ${name}` : 'acierto');

/** It neither prints nor exits: help goes to `onText`, and a refusal is thrown. */
export function parserFor(spec: CommandSpec, onText: (text: string) => void): Command {
  const parser = new Command(fullName(spec))
    .description(spec.summary)
    .argument(spec.operands)
    .addHelpText('after', spec.help)
    .exitOverride()
    .configureOutput({ writeOut: onText, outputError: () => {} });
  for (const add of spec.flags) add(parser);
  return parser;
}
