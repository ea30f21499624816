import type { CommandSpec } from '../command.js';
import { DIAGNOSIS_FLAGS, sliceFlags } from '../flags/diagnosis.js';

export const SLICES: CommandSpec = {
  name: 'slices',
  summary: 'Find the values of other columns on which a model is weak.',
  operands: '[files...]',
  flags: [sliceFlags, ...DIAGNOSIS_FLAGS],
  basics: '--features --metric --depth --min-rows --top --truth --predicted --scores --where --json'.split(' '),
  help: `
It searches each column and each pair, and lists only what chance does not explain.

Examples:
  acierto slices run.csv
  acierto slices run.csv --features region,device,amount --metric recall`,
  readsFiles: true,
  load: () => import('../actions/slices.js'),
};
