// Format version 2: version 1, and what that cannot hold. A state with none of this is still written as version 1.

import type { Column, NamedColumn } from '../../dataset/column.js';
import { joinRoles } from '../../dataset/role-rows.js';
import type { Roles } from '../../dataset/roles.js';
import { needsRows } from '../../dataset/task.js';
import type { NumericArray } from '../../engine/arrays.js';
import { isMasked } from '../../engine/types.js';
import type { Label } from '../../label.js';
import { keyOf } from '../../label.js';
import type { Options } from '../../options/types.js';
import { UNKNOWN } from '../multilabel.js';
import type { TallyState } from '../tally.js';
import type { Version1 } from './version-1.js';
import { fromVersion1, toVersion1 } from './version-1.js';

interface SavedColumn {
  role: string;
  /** For a group column. */
  name?: string;
  rows: number;
  values: NumericArray;
  dictionary?: (number | bigint | boolean | string | null)[];
  validity?: Uint8Array;
  width?: number;
  offsets?: Int32Array;
  isFloat16?: boolean;
  isFloat32?: boolean;
  areRowNumbers?: boolean;
}

export interface Version2 extends Version1 {
  /** Every score came in half precision. */
  isFloat16: boolean;
  badRows?: { count: number; locations: { file: string; line?: number; row?: number; record?: number }[] };
  guessedScore?: string;
  /** The counted rows' own columns, where the report needs them. */
  columns?: SavedColumn[];
  isClustered?: boolean;
  isFolded?: boolean;
  isRanked?: boolean;
  lacksAnswers?: true;
}

const holdsHalves = ({ scoreFacts: { type, least, greatest } }: TallyState): boolean =>
  type === 'float16' && least <= greatest;

const holdsMasks = ({ task, rows, sums }: TallyState): boolean =>
  task?.kind === 'multilabel' &&
  (rows.some(({ truth }) => (truth as Uint8Array).some(isMasked)) ||
    sums.some((part) => part?.tables.byLabel?.b.includes(UNKNOWN)));

export const needsVersion2 = (state: TallyState, options: Options): boolean =>
  holdsHalves(state) ||
  holdsMasks(state) ||
  needsRows(state.task ?? {}, options) ||
  !!(state.task?.ranked || options.elementwise || options.spans || options.abstain) ||
  Object.values(state.provenance).some((part) => part !== undefined);

export function toVersion2(state: TallyState): Version2 {
  const { badRows, guessedScore, lacksAnswers } = state.provenance;
  return {
    ...toVersion1(state),
    isFloat16: holdsHalves(state),
    badRows,
    guessedScore,
    columns: state.held.length > 0 ? savedColumns(joinRoles(state.held)) : undefined,
    isClustered: state.task?.clustered,
    isFolded: state.task?.folded,
    isRanked: state.task?.ranked,
    lacksAnswers,
  };
}

export function fromVersion2(saved: Version2): TallyState {
  const state = fromVersion1(saved);
  const { badRows, guessedScore, columns, isClustered, isFolded, isRanked, isFloat16, lacksAnswers } = saved;
  return {
    ...state,
    task: state.task && { ...state.task, clustered: isClustered, folded: isFolded, ranked: isRanked },
    scoreFacts: isFloat16 ? { ...state.scoreFacts, type: 'float16' } : state.scoreFacts,
    provenance: { badRows, guessedScore, lacksAnswers },
    held: columns ? [rolesOfSaved(columns)] : [],
  };
}

function savedColumns({ groups = new Map(), ...single }: Roles): SavedColumn[] {
  const saved = (
    role: string,
    name: string | undefined,
    { rows, values, dictionary, validity, width, lists, type }: Column,
  ): SavedColumn => ({
    role,
    name,
    rows,
    values,
    // An entry that is no label belongs to no row that was counted.
    dictionary: dictionary?.map((entry) =>
      typeof entry === 'number' || keyOf(entry) !== undefined ? (entry as Label) : null,
    ),
    validity,
    width,
    offsets: lists?.offsets,
    isFloat16: type === 'float16' || undefined,
    isFloat32: type === 'float32' || undefined,
    areRowNumbers: type === 'rowNumbers' || undefined,
  });
  return [
    ...Object.entries(single).flatMap(([role, column]) => (column ? [saved(role, undefined, column)] : [])),
    ...Array.from(groups, ([name, column]) => saved('groups', name, column)),
  ];
}

function rolesOfSaved(columns: readonly SavedColumn[]): Roles {
  const read = ({
    role,
    rows,
    values,
    dictionary,
    validity,
    width,
    offsets,
    isFloat16,
    isFloat32,
    areRowNumbers,
  }: SavedColumn): NamedColumn => ({
    argument: role,
    rows,
    values,
    dictionary,
    validity,
    width,
    lists: offsets && { offsets },
    type: isFloat16 ? 'float16' : isFloat32 ? 'float32' : areRowNumbers ? 'rowNumbers' : undefined,
  });
  const entries = (isGroup: boolean): [string, NamedColumn][] =>
    columns
      .filter(({ role }) => (role === 'groups') === isGroup)
      .map((column) => [column.name ?? column.role, read(column)]);
  return { ...Object.fromEntries(entries(false)), groups: new Map(entries(true)) } as unknown as Roles;
}
