// Checks a value against what a page of the docs shows for it. Plain JavaScript: it runs beside each example.
import { inspect } from 'node:util';

/** A number may be rounded to three decimals or more, a typed array shown as a list, and an object shown in part. */
function matches(actual, shown) {
  if (Object.is(actual, shown)) return true;
  if (typeof shown === 'number' && typeof actual === 'number') {
    const decimals = Math.max(3, String(shown).split('.')[1]?.length ?? 0);
    return Math.abs(actual - shown) <= 0.500001 * 10 ** -decimals;
  }
  if (typeof shown !== 'object' || !shown || !actual) return false;
  if (Array.isArray(shown) && shown.length !== actual.length) return false;
  return Object.keys(shown).every((key) => matches(actual[key], shown[key]));
}

export function checkShown(actual, shown, place) {
  if (!matches(actual, shown)) throw new Error(`${place} shows ${inspect(shown)}, but gives ${inspect(actual)}`);
  return actual;
}
