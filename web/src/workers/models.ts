// Whether several chosen columns are several models, or the classes of one.

import type { ColumnInput, Label } from 'acierto';
import type { LoadedFile } from 'acierto/files';
import type { Choices, Model, Roles } from '../types.js';
import { lengthOf, valueAt } from './columns.js';

/** Scores are one model's if there is one for each of many classes, or if two add up to 1 or are logits named for the classes. */
export function areClassScores(names: string[], { models }: LoadedFile, classes: readonly Label[]): boolean {
  if (classes.length !== 2 || names.length !== 2) return classes.length !== 2 && names.length >= classes.length;
  const [a, b] = names.map((name) => models[name].scores as ColumnInput);
  const pairs = Array.from({ length: Math.min(1000, lengthOf(a)) }, (_, row) =>
    [a, b].map((column) => Number(valueAt(column, row))),
  );
  if (pairs.flat().some((score) => score < 0 || score > 1))
    return classes.every((label) => names.some((name) => name.toLowerCase().endsWith(String(label).toLowerCase())));
  return !pairs.some(([first, second]) => Math.abs(first + second - 1) > 0.011);
}

/** The models that the chosen columns make, if they make several. Columns of one file may be one model's classes. */
export function modelsIn(roles: Roles, choices: Choices, fileOf: (name: string) => unknown): Model[] {
  const isMultilabel = choices.multilabel || choices.labelLists;
  const models = (['predicted', 'scores'] as const).map((role) => {
    const names = roles[role] ?? [];
    const files = [...new Set(names.map(fileOf))];
    const isWide = files.length > 1 || isMultilabel || (role === 'scores' && choices.severalScores === 'classes');
    const lists = isWide
      ? files.map((file) => names.filter((name) => fileOf(name) === file))
      : names.map((name) => [name]);
    return lists.map((list) => ({ name: list.join(','), roles: { [role]: list } }));
  });
  const hasOwnFiles = new Set([roles.predicted ?? [], roles.scores ?? []].flat().map(fileOf)).size > 1;
  return models.some(({ length }) => length > 1) || (hasOwnFiles && choices.severalScores === 'models')
    ? models.flat()
    : [];
}
