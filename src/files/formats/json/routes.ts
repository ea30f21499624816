// From the names of columns to the keys that lead to their values.

import { indexOfKey, type Route } from '../../../engine/wasm/scan/json.js';
import { isRecord } from '../../../options/check.js';
import { keysOfPath } from '../../schema/paths.js';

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

/**
 * A key may hold dots, as a flattened record's do, so a name can mean several routes. The name as one key comes first,
 * then nested keys with a flattened rest, and last the way that the listed columns have it.
 */
export function routesOf(name: string, listed: ReadonlyMap<string, Route>): Route[] {
  const keys = keysOfPath(name);
  const routes: Route[] = [[name], ...keys.map((_, at) => [...keys.slice(0, at), keys.slice(at).join('.')])];
  for (const { index } of name.matchAll(/[.[]|$/g)) {
    const start = listed.get(name.slice(0, index));
    if (start) routes.push([...start, ...keysOfPath(name.slice(index))]);
  }
  return [...new Map(routes.map((route) => [JSON.stringify(route), route])).values()];
}

function childOf(value: unknown, key: string): unknown {
  if (Array.isArray(value)) return value[indexOfKey(key)];
  return isRecord(value) && Object.hasOwn(value, key) ? value[key] : undefined;
}

/** By the first route that the record has. */
export function pick(record: unknown, routes: readonly Route[]): unknown {
  for (const route of routes) {
    const value = route.reduce(childOf, record);
    if (value !== undefined) return value;
  }
  return undefined;
}
