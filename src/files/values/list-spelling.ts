// How a list is spelt in one cell: as a program prints it, or with a separator between its items.

const QUOTED = String.raw`"((?:\\.|[^"\\])*)"|'((?:\\.|[^'\\])*)'`;
const ANY_QUOTED = new RegExp(QUOTED, 'gs');
const NEXT_QUOTED = new RegExp(String.raw`(?:${QUOTED})(?:[\s,;|]+|$)`, 'gys');
const WRAPPED = /^(?:\[([^[\]]*)\]|c?\(([^()]*)\)|\{([^{}]*)\})$/;

const unescaped = (text: string): string =>
  text.replace(/\\u([\da-f]{4})|\\(.)/gi, (_, code: string | undefined, character: string) =>
    code ? String.fromCharCode(Number.parseInt(code, 16)) : character,
  );

/** The items, if the text is nothing but quoted ones. */
function quotedItems(text: string): string[] | undefined {
  const matches = [...text.matchAll(NEXT_QUOTED)];
  const length = matches.reduce((sum, [whole]) => sum + whole.length, 0);
  return length === text.length ? matches.map(([, double, single]) => unescaped(double ?? single)) : undefined;
}

const holdsNumbers = (text: string): boolean =>
  text.split(/[\s,]+/).every((item) => /^([+-]?\d[\d.]*(e[+-]?\d+)?|true|false|)$/i.test(item));

/** NumPy 2 prints each item of a list with its type: `np.str_('a')`. */
export const withoutTypes = (text: string): string => text.replace(/\bnp\.\w+\(('[^']*'|"[^"]*"|[^()]*)\)/g, '$1');

/** The items of a list as Python, NumPy, R or JSON print it; or else the text that a separator has yet to split. */
export function openList(cell: string): string[] | string {
  const text = withoutTypes(cell.trim().replace(/^(set\(\)|(character|integer|numeric)\(0\))$/, ''));
  const isWrapped = /^(c?\(|[[{])/.test(text) && (WRAPPED.test(text) || WRAPPED.test(text.replace(ANY_QUOTED, '')));
  const inner = isWrapped ? text.slice(text[0] === 'c' ? 2 : 1, -1).trim() : text;
  const quoted = quotedItems(inner);
  // Apostrophes may begin one label and end another: `'80s|rockin'`.
  if (quoted && (isWrapped || quoted.length !== 1)) return quoted;
  return isWrapped && holdsNumbers(inner) ? inner.split(/[\s,]+/).filter(Boolean) : inner;
}

/** Only square brackets around several quoted items: `[CLS]` and the interval `[0, 5]` are ordinary labels. */
export function spellsList(label: unknown): boolean {
  const items = typeof label === 'string' && /^\[(np\.str_\()?['"]/.test(label) && openList(label);
  return Array.isArray(items) && items.length > 1;
}

const MARKS = ['|', ';', ','];

/** The marks that stand outside double quotes. Spaces are one only between numbers. */
export function marksIn(text: string): string[] {
  const outside = text.replace(/"[^"]*"/g, '');
  const marks = MARKS.filter((mark) => outside.includes(mark));
  return marks.length === 0 && /\s/.test(text) && holdsNumbers(text) ? [' '] : marks;
}

/** The separators that a file may have, if this is one of its lists. */
export function separatorsFitting(text: string): string[] {
  const marks = marksIn(text);
  if (marks.length > 0) return marks.length === 1 ? marks : [];
  return /\s/.test(text) ? MARKS : [...MARKS, ' '];
}

/** Double quotes keep an item whole. With no separator, the text is one item. */
export function splitList(text: string, separator: string | undefined): string[] {
  const items = [''];
  for (const [piece] of text.matchAll(/"[^"]*"|[^"]+|"/g)) {
    const [first, ...rest] =
      separator === undefined || piece[0] === '"' ? [piece] : piece.split(separator === ' ' ? /\s/ : separator);
    items[items.length - 1] += first;
    for (const item of rest) items.push(item);
  }
  return items.map((item) => item.trim()).flatMap((item) => quotedItems(item) ?? [item]);
}
