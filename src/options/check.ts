// Checking an object of options against a rule for each.

import { AciertoError } from '../errors/error.js';
import { show } from '../errors/show.js';
import { option, say } from '../errors/wording.js';
import { suggestion } from './suggestion.js';

/** Says what a value must be, if it is not that. */
export type Rule = (value: unknown) => string | undefined;
export type Rules = Readonly<Record<string, Rule | undefined>>;

export const rule =
  (holds: (value: unknown) => boolean, expected: string): Rule =>
  (value) =>
    holds(value) ? undefined : expected;

export const oneOf = (...choices: unknown[]): Rule =>
  rule((value) => choices.includes(value), `one of ${choices.map(show).join(', ')}`);

export const wholeNumber = (least: number, most: number): Rule =>
  rule(
    (value) => Number.isInteger(value) && (value as number) >= least && (value as number) <= most,
    `a whole number from ${least} to ${most}`,
  );

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value) && !ArrayBuffer.isView(value);

export const anything: Rule = () => undefined;
export const flag = /* @__PURE__ */ oneOf(true, false);

/** Refuses an unknown option or a bad value. An option set to `undefined` is not set. */
export function checkOptions<T extends object>(options: T, rules: Rules): T {
  if (!isRecord(options))
    throw new AciertoError('invalid-option', `Options go in an object, but ${show(options)} was given.`);
  for (const name in options) {
    const value = options[name];
    const check = Object.hasOwn(rules, name) ? rules[name] : undefined;
    if (!check)
      throw new AciertoError(
        'invalid-option',
        `There is no option ${show(name)} here.`,
        `${suggestion(name, Object.keys(rules))}`,
      );
    const expected = value === undefined ? undefined : check(value);
    if (expected)
      throw new AciertoError('invalid-option', say`${option(name)} is ${show(value)}, but must be ${expected}.`);
  }
  return options;
}
