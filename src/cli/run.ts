import { Command, CommanderError } from 'commander';
import { AciertoError } from '../errors/error.js';
import { explained } from '../errors/guard.js';
import { printable } from '../errors/show.js';
import type { Model } from '../files/schema/models.js';
import { compareCommand, evaluateCommand, mergeCommand } from './commands.js';
import { addReadingFlags, addReportingFlags, asFlag, type Flags } from './flags.js';
import { COMPARE_HELP, EVALUATE_HELP, MERGE_HELP, metricsHelp } from './help.js';
import { checkOutputs, complain } from './output.js';

/** Set by the build. */
declare const VERSION: string;

const BAD_INPUT = 2;

function commandNamed(name: string, description: string, help: string): Command {
  return new Command(name)
    .description(description)
    .addHelpText('after', help)
    .exitOverride()
    .configureOutput({
      outputError: (message) =>
        complain(
          `${message
            .replace(/^error: /, '')
            .trim()
            .replaceAll('\n', ' ')} See ${name} --help.`,
        ),
    });
}

function parse(command: Command, words: string[]): [string[], Flags] {
  const flags = command.parse(words, { from: 'user' }).opts<Flags>();
  checkOutputs(flags);
  return [command.args, flags];
}

async function run(words: string[]): Promise<number> {
  if (words[0] === 'metrics') {
    process.stdout.write(metricsHelp());
    return 0;
  }
  if (words[0] === 'merge') {
    const command = commandNamed('acierto merge', 'Report on the rows of several saved states.', MERGE_HELP).argument(
      '<states...>',
    );
    return mergeCommand(...parse(addReportingFlags(command, true), words.slice(1)));
  }
  if (words[0] === 'compare') {
    const command = commandNamed(
      'acierto compare',
      'Compare models on the same rows, with paired tests.',
      COMPARE_HELP,
    ).argument('[files...]');
    const models: Model[] = [];
    for (const role of ['predicted', 'scores'] as const)
      command.on(`option:${role}`, (name: string) => models.push({ role, name }));
    return compareCommand(...parse(addReportingFlags(addReadingFlags(command), false), words.slice(1)), models);
  }
  const command = commandNamed('acierto', "Evaluate a classifier's predictions.", EVALUATE_HELP)
    .argument('[files...]')
    .version(VERSION);
  addReportingFlags(addReadingFlags(command), true);
  if (words.length === 0) command.help({ error: true });
  return evaluateCommand(...parse(command, words));
}

function statusOf(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : BAD_INPUT;
  // Status 1 is kept for gates, so that CI never reads a crash as a verdict on the model.
  const failure = explained(error);
  complain(
    failure instanceof AciertoError ? failure.describe(asFlag) : `unexpected failure: ${printable(String(error))}`,
  );
  return BAD_INPUT;
}

export async function main(words: string[]): Promise<void> {
  // A reader such as head may close the pipe early.
  process.stdout.on('error', (error: NodeJS.ErrnoException) =>
    process.exit(error.code === 'EPIPE' ? process.exitCode : statusOf(error)),
  );
  process.exitCode = await run(words).catch(statusOf);
  // Once the output is out, there is no need to wait for workers and memories to be taken down.
  if (process.stdout.writableLength + process.stderr.writableLength === 0) process.exit();
}
