import { show } from '../errors/show.js';

/** The way out of an unknown name: the known one with the most letter pairs in common, or else all of them. */
export function suggestion(name: string, known: readonly string[]): string {
  const pairs = (text: string): string[] =>
    Array.from(` ${text}`, (_, at) => ` ${text} `.toLowerCase().slice(at, at + 2));
  const given = pairs(name);
  const likeness = known.map(
    (other) => (2 * pairs(other).filter((pair) => given.includes(pair)).length) / (given.length + other.length + 1),
  );
  const best = Math.max(...likeness);
  return best >= 0.5 ? `Did you mean ${show(known[likeness.indexOf(best)])}?` : `The choices are ${known.join(', ')}.`;
}
