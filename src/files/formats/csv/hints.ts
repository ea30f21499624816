// What the caller knows of a text file.

import type { EngineChoice } from '../../../options/types.js';
import type { ReadingOptions } from '../../options.js';

export interface CsvHints extends Pick<ReadingOptions, 'separator' | 'quote' | 'header' | 'skipBadRows' | 'id'> {
  /** Columns that the caller has named. */
  names: readonly string[];
  /** Columns to work out from those, such as `day(ts)`. */
  derived?: readonly string[];
  /** A file that holds one role may be a bare column or matrix, with no names to find. */
  isOneRole?: boolean;
  /** Whether the classes are declared, so that a row of totals is refused by them. */
  hasLabels?: boolean;
  /** Whether an empty cell is an empty list, so that a row of them is data. */
  isMultilabel?: boolean;
  engine?: EngineChoice;
}

/** Whether the file's rows will meet those of another by position, so that each line's place matters. */
export const pairsByOrder = ({ isOneRole, id }: CsvHints): boolean => !!isOneRole && id === undefined;

/** With lists such as `a,b` taken apart too. */
export const namesIn = ({ names }: CsvHints): string[] => names.flatMap((name) => [name, ...name.split(',')]);
