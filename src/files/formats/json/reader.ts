import type { Source } from '../../io/source.js';
import type { OpenHints } from '../../open.js';
import type { Table } from '../../table.js';
import { openJsonArray } from './array.js';
import { openJsonLines } from './lines.js';

export const openJson = (source: Source, format: 'jsonl' | 'json', hints: OpenHints): Promise<Table> =>
  format === 'json' ? openJsonArray(source) : openJsonLines(source, hints.engine);
