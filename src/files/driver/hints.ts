import { groupOrderOf } from '../../dataset/groups.js';
import { isMultilabel } from '../../options/types.js';
import { conditionsOf } from '../filter/conditions.js';
import { sourceOf } from '../filter/derived.js';
import type { OpenHints } from '../open.js';
import type { Request } from '../options.js';
import { namedColumns } from '../schema/plan.js';

/** `others` are columns that are named beside those of the request. */
export function hintsFor(
  { roles, reading, options }: Pick<Request, 'roles' | 'reading' | 'options'>,
  others: readonly string[] = [],
): OpenHints {
  const names = [...namedColumns(roles), ...conditionsOf(reading).map(({ column }) => column), ...others];
  return {
    names: names.map(sourceOf),
    derived: names.filter(groupOrderOf),
    ...reading,
    engine: options.engine,
    hasLabels: !!options.labels,
    isMultilabel: isMultilabel(options),
  };
}
