// What the text of a JSON value means. Both engines read by these rules.

/** A string, or else a number or one of Python's words for one. An open string runs to the end, so that time stays linear. */
const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"?|NaN|-?Infinity|-?\d[\d.]*(?:[eE][+-]?\d+)?/g;
/** Up to 15 digits, numbers that differ are different doubles. */
export const EXACT_DIGITS = 15;
const WIDE = /[\d.]{16}/;

function digitsOf(number: string): string {
  const digits = number.replace(/e.*|\D/gi, '');
  return digits.slice(digits.search(/[1-9]|$/), [...digits].findLastIndex((digit) => digit !== '0') + 1);
}

/** Whether a number's double could stand for another number too, as that of 2^53 + 1 does. */
function losesDigits(token: string): boolean {
  const value = Number(token);
  if (!WIDE.test(token)) return false;
  return Math.abs(value) > Number.MAX_SAFE_INTEGER || digitsOf(token) !== digitsOf(String(value));
}

const asStandard = (token: string): string =>
  token === 'NaN' ? 'null' : token.endsWith('Infinity') && token[0] !== '"' ? ` ${token.slice(0, -8)}1e999 ` : token;

/** As JSON.parse, with Python's NaN and Infinity. A number that would lose digits stays text, so that it stays distinct. */
export function parseJson(text: string): unknown {
  let [standard, value]: [string, unknown] = [text, undefined];
  try {
    value = JSON.parse(text);
  } catch {
    standard = text.replace(TOKEN, asStandard);
    value = JSON.parse(standard);
  }
  if (!WIDE.test(standard)) return value;
  return JSON.parse(
    standard.replace(TOKEN, (token) => (token[0] !== '"' && losesDigits(token) ? `"${token}"` : token)),
  );
}

/** Stands for a value whose bytes are not UTF-8. */
export const NOT_TEXT = Symbol('not UTF-8');

/** For a value from text that was not all UTF-8: whether the bad bytes lay in it. */
export const isGarbled = (value: unknown): boolean => JSON.stringify(value).includes('\ufffd');
