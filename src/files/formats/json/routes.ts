// From the names of columns to the keys that lead to their values.

import type { Route } from '../../../engine/wasm/scan/json.js';
import { isRecord } from '../../../options/check.js';
import { keysOfPath, pick, routesOfKeys } from '../../schema/paths.js';
import type { Target } from './records.js';

/** An object this deep is listed as one column. */
const LISTED_DEPTH = 5;

/** The name and route of every value in some records that is not an object. */
export function listColumns(records: readonly unknown[]): Map<string, Route> {
  const routes = new Map<string, Route>();
  const visit = (value: unknown, route: Route): void => {
    if (isRecord(value) && route.length < LISTED_DEPTH)
      for (const [key, child] of Object.entries(value)) visit(child, [...route, key]);
    else routes.set(route.join('.'), route);
  };
  for (const record of records) visit(record, []);
  return routes;
}

/** The name as one key, then as a path, and last as the listed columns have it, whose keys may hold any character. */
function routesOf(name: string, listed: ReadonlyMap<string, Route>): Route[] {
  const routes: Route[] = [[name], ...routesOfKeys(keysOfPath(name)).filter((route) => route.length > 0)];
  for (const { index } of name.matchAll(/[.[]|$/g)) {
    const start = listed.get(name.slice(0, index));
    if (start) routes.push([...start, ...keysOfPath(name.slice(index))]);
  }
  return [...new Map(routes.map((route) => [JSON.stringify(route), route])).values()];
}

type Way = Pick<Target, 'routes' | 'itemRoutes'>;

export function cellOf(record: unknown, { routes, itemRoutes }: Way): unknown {
  const value = pick(record, routes);
  if (!itemRoutes) return value;
  return Array.isArray(value) ? value.map((item) => pick(item, itemRoutes) ?? null) : pick(value, itemRoutes);
}

/** Where the sample has no `out.score`, but `out` is a list of objects that have a `score`, it is the list of those. */
export function wayOf(name: string, listed: ReadonlyMap<string, Route>, sample: readonly unknown[]): Way {
  const plain = { routes: routesOf(name, listed) };
  if (sample.some((record) => cellOf(record, plain) !== undefined)) return plain;
  const throughLists = Array.from(name.matchAll(/\./g), ({ index }) => ({
    routes: routesOf(name.slice(0, index), listed),
    itemRoutes: routesOfKeys(keysOfPath(name.slice(index))),
  }));
  const hasItems = (cell: unknown): boolean => Array.isArray(cell) && cell.some((item) => item !== null);
  return throughLists.find((way) => sample.some((record) => hasItems(cellOf(record, way)))) ?? plain;
}
