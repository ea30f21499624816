// From the names of columns to the keys that lead to their values.

import type { Route } from '../../../engine/wasm/scan/json.js';
import { isRecord } from '../../../options/check.js';
import { keysOfPath, routesOfKeys } from '../../schema/paths.js';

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
export function routesOf(name: string, listed: ReadonlyMap<string, Route>): Route[] {
  const routes: Route[] = [[name], ...routesOfKeys(keysOfPath(name)).filter((route) => route.length > 0)];
  for (const { index } of name.matchAll(/[.[]|$/g)) {
    const start = listed.get(name.slice(0, index));
    if (start) routes.push([...start, ...keysOfPath(name.slice(index))]);
  }
  return [...new Map(routes.map((route) => [JSON.stringify(route), route])).values()];
}
