import { isMultilabel } from '../../options/types.js';
import type { OpenHints } from '../open.js';
import type { Request } from '../options.js';
import { namedColumns } from '../schema/plan.js';

export function hintsFor({ roles, reading, options }: Pick<Request, 'roles' | 'reading' | 'options'>): OpenHints {
  return {
    names: namedColumns(roles),
    ...reading,
    engine: options.engine,
    hasLabels: !!options.labels,
    isMultilabel: isMultilabel(options),
  };
}
