// What the driver is given: files that it can open, whatever they are stored in.

import type { Source } from '../io/source.js';
import type { RoleFile } from '../join/separate.js';
import type { Partition } from '../partitions.js';

export interface Input {
  /** For messages. */
  readonly name: string;
  /** Unknown for a stream, which can be opened only once. */
  readonly size?: number;
  readonly partition?: Partition;
  /** Plain data, from which a worker of the same host makes this input again. */
  readonly address?: unknown;
  open(): Source;
  /** Throws if the file is no longer the one that was listed. */
  checkUnchanged?(): void;
}

export interface RoleInput extends Omit<RoleFile, 'source'> {
  input: Input;
}

/** Files whose rows follow one another, or a file for each role with the truth's first. */
export type Inputs = { alike: readonly Input[] } | { byRole: readonly RoleInput[] };

export const listInputs = (inputs: Inputs): readonly Input[] =>
  'alike' in inputs ? inputs.alike : inputs.byRole.map(({ input }) => input);
