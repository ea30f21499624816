// What a command is made of.

import { Command, Help, type Option } from 'commander';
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
  /** The flags that its help lists, if not all. The others are under `acierto help TOPIC`. */
  basics?: readonly string[];
  /** Printed after the flags. */
  help: string;
  /** Whether the operands are data files, which may be worth worker threads. */
  readsFiles?: boolean;
  /** The code that does the work is loaded only when it is wanted. `run` returns the exit status. */
  load(): Promise<{ run(operands: string[], flags: Flags): Promise<number> }>;
}

export const fullName = ({ name }: CommandSpec): string => (name ? `acierto ${name}` : 'acierto');

const HELP_WIDTH = 100;

/** A heading, and a line or two for each flag. */
export function listFlags(heading: string, options: readonly Option[]): string {
  const help = Object.assign(new Help(), { helpWidth: HELP_WIDTH });
  const width = Math.max(...options.map(({ flags }) => flags.length));
  return [heading, ...options.map(({ flags, description }) => help.formatItem(flags, width, description, help))].join(
    '\n',
  );
}

function shortHelp({ summary, operands, basics = [] }: CommandSpec, parser: Command): string {
  const options = basics.flatMap((flag) => parser.options.filter(({ long }) => long === flag));
  return `Usage: ${parser.name()} [options] ${operands}\n${summary}\n\n${listFlags('Options:', options)}\n`;
}

/** It neither prints nor exits: help goes to `onText`, and a refusal is thrown. */
export function parserFor(spec: CommandSpec, onText: (text: string) => void): Command {
  const parser = new Command(fullName(spec))
    .description(spec.summary)
    .argument(spec.operands)
    .addHelpText('after', spec.help)
    .exitOverride()
    .configureOutput({ writeOut: onText, outputError: () => {} });
  if (spec.basics) parser.configureHelp({ formatHelp: () => shortHelp(spec, parser) });
  for (const add of spec.flags) add(parser);
  return parser;
}
