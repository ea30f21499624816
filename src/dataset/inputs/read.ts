// A caller's inputs as columns.

import { isNumericArray } from '../../engine/arrays.js';
import { AciertoError } from '../../errors/error.js';
import { show } from '../../errors/show.js';
import { isRecord } from '../../options/check.js';
import { suggestion } from '../../options/suggestion.js';
import type { Column, NamedColumn } from '../column.js';
import { flatColumn } from '../column.js';
import { lookUpRows } from '../column-rows.js';
import type { GivenRoles } from '../samples/samples.js';
import { columnOfArray, columnOfTypedArray, holdsLists, isTypedArray } from './arrays.js';
import { columnOfArrow } from './arrow.js';
import { columnOfTensor } from './tensor.js';
import type { ArrowVector, RoleColumns, Tensor, Use } from './types.js';

/** Typed arrays are borrowed, and not copied. */
export function readColumn(input: unknown, argument: string, use: Use): NamedColumn {
  return { ...columnOf(input, argument, use), argument };
}

function columnOf(input: unknown, argument: string, use: Use): Column {
  if (Array.isArray(input)) return columnOfArray(input, argument, use);
  if (isTypedArray(input)) return columnOfTypedArray(input);
  if (isRecord(input)) {
    const { codes, categories, data } = input;
    if (typeof input.dataSync === 'function') {
      const advice = 'Pass its values and its shape: { data: tensor.dataSync(), shape: tensor.shape }.';
      throw new AciertoError(
        'invalid-column',
        `${argument} is a TensorFlow.js tensor, whose values are not in memory.`,
        advice,
      );
    }
    if (isNumericArray(codes) && Array.isArray(categories)) {
      const coded = flatColumn(codes, categories);
      return holdsLists(categories) ? lookUpRows(coded, columnOfArray([...categories, null], argument, use)) : coded;
    }
    if (Array.isArray(input.shape ?? input.dims) && data)
      return columnOfTensor(input as Tensor, columnOf(data, argument, use), argument);
    if (Array.isArray(data) && 'nullCount' in input)
      return columnOfArrow(input as unknown as ArrowVector, argument, use);
  }
  throw new AciertoError(
    'invalid-column',
    `${argument} is ${show(input)}.`,
    'Pass an array, a typed array, an Arrow vector or { data, shape }.',
  );
}

/** What each role is read for. */
const USES = {
  truth: 'label',
  predicted: 'label',
  scores: 'number',
  ranked: 'label',
  scoreLabels: 'label',
  confidence: 'number',
  weights: 'number',
  clusters: 'label',
  folds: 'label',
} as const;

/** `prefix` goes before each argument's name, as in `models.old.`. The truth may be absent, for columns that share one. */
export function readRoles(columns: Partial<RoleColumns>, prefix = ''): Partial<GivenRoles> {
  const roles: Partial<GivenRoles> = {};
  for (const name in columns) {
    if (name === 'groups') continue;
    if (!Object.hasOwn(USES, name)) {
      const advice = suggestion(name, [...Object.keys(USES), 'groups']);
      throw new AciertoError('invalid-column', `There is no column ${show(name)}.`, advice);
    }
    const role = name as keyof typeof USES;
    if (columns[role] !== undefined) roles[role] = readColumn(columns[role], prefix + role, USES[role]);
  }
  const { groups } = columns;
  if (groups === undefined) return roles;
  if (!isRecord(groups))
    throw new AciertoError('invalid-column', 'groups names its columns, as in { groups: { region } }.');
  roles.groups = new Map(
    Object.keys(groups).map((name) => [name, readColumn(groups[name], `groups.${name}`, 'label')]),
  );
  return roles;
}

export function readColumns(columns: RoleColumns): GivenRoles {
  if (!isRecord(columns))
    throw new AciertoError('invalid-column', 'Columns go in an object, as in { truth, predicted }.');
  const roles = readRoles(columns);
  roles.truth ??= readColumn(undefined, 'truth', 'label');
  return roles as GivenRoles;
}
