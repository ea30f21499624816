// Paths into nested values.

import { indexOfKey, type Route } from '../../engine/wasm/scan/json.js';
import { isRecord } from '../../options/check.js';

/** The keys of a path such as `out[0].label`. */
export const keysOfPath = (path: string): string[] => path.split(/\.|\[(\d+)\]/).filter(Boolean);

/** A key may itself hold dots, as a flattened record's do: `a.b.c` is also `a` and then `b.c`. The flattest comes first. */
export const routesOfKeys = (keys: readonly string[]): Route[] =>
  keys.length === 0 ? [[]] : keys.map((_, at) => [...keys.slice(0, at), keys.slice(at).join('.')]);

function childOf(value: unknown, key: string): unknown {
  if (Array.isArray(value)) return value[indexOfKey(key)];
  return isRecord(value) && Object.hasOwn(value, key) ? value[key] : undefined;
}

/** What lies at the end of the first route that a value has. Undefined if it has none. */
export function pick(value: unknown, routes: readonly Route[]): unknown {
  for (const route of routes) {
    const found = route.reduce(childOf, value);
    if (found !== undefined) return found;
  }
  return undefined;
}

export const follow = (value: unknown, keys: readonly string[]): unknown => pick(value, routesOfKeys(keys));
