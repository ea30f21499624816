import type { FlagGroup } from '../command.js';
import { repeatable } from './values.js';

export const whereFlag: FlagGroup = (parser) =>
  parser
    .optionsGroup('Columns:')
    .option('--where <condition>', "only rows such as 'region=eu' or 'amount>=100'; repeatable", repeatable(String));
