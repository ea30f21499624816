import type { CommandSpec } from '../command.js';
import { groupGateFlags, REPORTING_FLAGS, stateFlag } from '../flags/groups.js';

export const MERGE: CommandSpec = {
  name: 'merge',
  summary: 'Report on the rows of several saved states.',
  operands: '<states...>',
  flags: [...REPORTING_FLAGS, groupGateFlags, stateFlag],
  help: `
A state may come through a pipe, and - is standard input.

Example:
  acierto monday.csv --save-state monday.state
  acierto tuesday.csv --save-state tuesday.state
  acierto merge monday.state tuesday.state --intervals`,
  load: () => import('../actions/merge.js'),
};
