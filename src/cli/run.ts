import { CommanderError } from 'commander';
import { AciertoError } from '../errors/error.js';
import { explained } from '../errors/guard.js';
import { show } from '../errors/show.js';
import { startWorkersFor } from '../node/pool.js';
import { suggestion } from '../options/suggestion.js';
import { type CommandSpec, fullName, parserFor } from './command.js';
import { COMPARE } from './commands/compare.js';
import { ERRORS } from './commands/errors.js';
import { EVALUATE } from './commands/evaluate.js';
import { MERGE } from './commands/merge.js';
import { SLICES } from './commands/slices.js';
import { checkFlags } from './flags/checks.js';
import { asFlag, type Flags } from './flags/options.js';
import { complain, print, printError } from './streams.js';

const COMMANDS: readonly CommandSpec[] = [COMPARE, ERRORS, SLICES, MERGE];

/** Status 1 is kept for gates, so that CI never reads a crash as a verdict on the model. */
const BAD_INPUT = 2;

async function runCommand(
  spec: CommandSpec,
  words: readonly string[],
  write: typeof printError = print,
): Promise<number> {
  let text = '';
  const parser = parserFor(spec, (more) => {
    text += more;
  });
  try {
    parser.parse(words, { from: 'user' });
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    // Commander also throws once it has given the help or the version.
    if (error.code === 'commander.helpDisplayed' && spec.basics) {
      const { moreHelp, topicsOf } = await import('./topics.js');
      text += `\n${moreHelp(topicsOf([EVALUATE, ...COMMANDS]).keys())}`;
    }
    if (error.exitCode === 0) return write(text).then(() => 0);
    const reason = error.message
      .replace(/^error: /, '')
      .replaceAll('\n', ' ')
      .replace(/'$/, "'.");
    throw new AciertoError('invalid-option', reason, `See ${fullName(spec)} --help.`);
  }
  const { cluster, ...others } = parser.opts<Flags & { cluster?: string }>();
  const flags: Flags = { ...others, clusters: cluster };
  checkFlags(flags, spec.name);
  // Workers boot while the rest of the program loads.
  if (spec.readsFiles) startWorkersFor(parser.args, flags.threads);
  if ((flags.html ?? flags.saveState) !== undefined) (await import('./output-files.js')).checkOutputs(flags);
  return (await spec.load()).run(parser.args, flags);
}

const commandNamed = (word: string | undefined): CommandSpec | undefined => COMMANDS.find(({ name }) => name === word);

async function help(subject: string | undefined): Promise<number> {
  const spec = subject === undefined ? EVALUATE : commandNamed(subject);
  if (spec) return runCommand(spec, ['--help']);
  const topics = (await import('./topics.js')).topicsOf([EVALUATE, ...COMMANDS]);
  const topic = topics.get(subject as string);
  if (topic) return print(topic()).then(() => 0);
  const subjects = [...COMMANDS.map(({ name }) => name as string), ...topics.keys()];
  throw new AciertoError(
    'invalid-option',
    `There is no help on ${show(subject)}.`,
    suggestion(subject as string, subjects),
  );
}

async function run(words: readonly string[]): Promise<number> {
  const [first, ...rest] = words;
  if (first === undefined) return runCommand(EVALUATE, ['--help'], printError).then(() => BAD_INPUT);
  if (first === 'help') return help(rest[0]);
  if (first === 'metrics') return print((await import('./topics.js')).metricsHelp()).then(() => 0);
  const spec = commandNamed(first);
  return spec ? runCommand(spec, rest) : runCommand(EVALUATE, words);
}

async function refuse(error: unknown): Promise<number> {
  const failure = explained(error);
  await complain(failure instanceof AciertoError ? failure.describe(asFlag) : `unexpected failure: ${error}`);
  return BAD_INPUT;
}

export async function main(words: readonly string[]): Promise<void> {
  // Every write has been waited for, so there is no need to wait for workers and memories to be taken down.
  process.exit(await run(words).catch(refuse));
}
