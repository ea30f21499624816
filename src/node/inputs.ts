// The caller's paths, as the driver's inputs.

import { existsSync, statSync } from 'node:fs';
import { AciertoError } from '../errors/error.js';
import { option, say } from '../errors/wording.js';
import type { Input, Inputs } from '../files/driver/inputs.js';
import type { RoleChoices } from '../files/options.js';
import { type Model, modelArgument } from '../files/schema/models.js';
import { listOf } from '../files/schema/names.js';
import type { Role } from '../files/schema/plan.js';
import { expandFolders } from './folders.js';
import { addressOf, pathInput, STANDARD_INPUT, splitPath } from './paths.js';

function checkInputOnce(files: readonly { path: string }[]): void {
  if (files.filter(({ path }) => path === STANDARD_INPUT).length < 2) return;
  throw new AciertoError('invalid-option', 'Standard input can be read only once.', 'Save it to a file first.');
}

/** With no paths, each role and each model names a file. */
export function inputsAt(paths: readonly string[], roles: RoleChoices, models: readonly Model[]): Inputs {
  return paths.length === 0 ? inputsByRole(roles, models) : { alike: inputsUnder(paths) };
}

export function inputsUnder(paths: readonly string[]): Input[] {
  const files = expandFolders(paths);
  checkInputOnce(files);
  return files.map(({ path, partition }) => pathInput(addressOf(path, partition)));
}

/** The driver names a data set after its first file, which in a folder is a part that the caller never typed. */
export function titleOf(paths: readonly string[], name: string): string {
  if (!paths.some((path) => statSync(path, { throwIfNoEntry: false })?.isDirectory())) return name;
  return paths.length > 2 ? `${paths[0]} and ${paths.length - 1} more` : paths.join(' and ');
}

function inputsByRole({ by, ...roles }: RoleChoices, models: readonly Model[]): Inputs {
  const given = [
    ...Object.entries(roles).flatMap(([role, choice]) =>
      choice && !(choice === 'none' && !existsSync(choice))
        ? [{ role: role as Role, argument: role, text: listOf(choice).join(',') }]
        : [],
    ),
    ...models.map((model) => ({ role: model.role, argument: modelArgument(model), text: model.name })),
    ...listOf(by).map((text) => ({ role: 'group' as const, argument: '', text })),
  ];
  if (given[0]?.role !== 'truth' || !given.some(({ role }) => ['predicted', 'scores', 'ranked'].includes(role))) {
    throw new AciertoError(
      'invalid-option',
      'There is no file to read.',
      say`Give a data file; or a file for ${option('truth')}, and one for ${option('predicted')} or ${option('scores')}.`,
    );
  }
  const files = given.map(({ role, argument, text }) => ({ role, argument, ...splitPath(text) }));
  checkInputOnce(files);
  return {
    byRole: files.map(({ role, argument, path, columns }) => ({
      role,
      argument,
      input: pathInput(addressOf(path)),
      named: columns,
    })),
  };
}
