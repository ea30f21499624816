// How labels, numbers and missing values are spelt in files. Every format goes through these rules.

import { NANOSECONDS, spellTime } from '../../dataset/inputs/spell.js';
import { keyOf, type Label } from '../../label.js';

/** A database's `\N` and a spreadsheet's error values are missing too: as labels they would be phantom classes. */
const MISSING = /^(|NA|NaN|nan|null|NULL|N\/A|n\/a|<NA>|\\N|#N\/A|#VALUE!|#DIV\/0!|#REF!|#NAME\?|#NUM!|#NULL!)$/;

export const spellsMissing = (text: string): boolean => MISSING.test(text);

const WHOLE = /^([+-]?(?:0|[1-9]\d*))(?:\.0*|,00?)?$/;
/** `1e3` may be a code, so an exponent counts only with a decimal mark or a sign, as programs write it. */
const SCIENTIFIC = /^[+-]?\d(?:[.,]\d+e[+-]?|e[+-])\d+$/i;

export const spellsFraction = (label: unknown): boolean =>
  typeof label === 'string' && /^[+-]?(\d*[.,]\d+(e[+-]?\d+)?|\de-\d+)$/i.test(label);

/** `1`, `1.0` and `1.0e+00` are the number 1, and `TRUE` is true. `007` and `1.10` stay text. */
export function parseLabel(cell: string): Label {
  // Fixed-width exports pad with NULs.
  const text = cell
    .replace(/(?<!\0)\0+$/, '')
    .trim()
    .normalize('NFC');
  const whole = WHOLE.exec(text.replace('\u2212', '-'));
  if (whole) return keyOf(BigInt(whole[1])) as Label;
  const scientific = SCIENTIFIC.test(text) ? Number(text.replace(',', '.')) : Number.NaN;
  if (Number.isSafeInteger(scientific)) return scientific + 0;
  return /^(true|false)$/i.test(text) ? text.length === 4 : text;
}

/** What a label has in common with those that differ only by letter case, width or a final period. */
export function foldLabel(label: Label): Label {
  return typeof label === 'string'
    ? parseLabel(
        label
          .normalize('NFKC')
          .toLowerCase()
          .replace(/(?<=.)[.。]$/, ''),
      )
    : label;
}

const DECIMAL = /^([+-]?(?:\d+(?:\.\d*)?|\.\d+))(?:e([+-]?\d+))?\s*(%?)$/i;

/** Thousands that cannot be taken for decimals: `1,200.5`, `1.200,5`, `1,200,000`, `1 200`. */
const GROUPED = /^([+-]?[1-9]\d{0,2}([,.' ])\d{3}(?:\2\d{3})*)(?:(?!\2)[.,](\d+))?$/;

/** NaN for a missing value, and undefined for what is no number. `mark` is the decimal mark. */
export function parseNumber(cell: string, mark = '.'): number | undefined {
  const text = cell.trim().normalize('NFKC').replace('\u2212', '-');
  const [, whole, group, fraction] = GROUPED.exec(text) ?? [];
  if (whole && (fraction || !'.,'.includes(group) || whole.split(group).length > 2))
    return Number(`${whole.replaceAll(group, '')}.${fraction ?? 0}`);
  const decimal = mark === '.' || !text.includes('.') ? DECIMAL.exec(text.replace(mark, '.')) : null;
  if (decimal) return decimal[3] ? Number(`${decimal[1]}e${Number(decimal[2] ?? 0) - 2}`) : Number(decimal[0]);
  if (spellsMissing(text) || text === 'None') return Number.NaN;
  if (/^[+-]?inf(inity)?$/i.test(text)) return text[0] === '-' ? -Infinity : Infinity;
  return /^(true|false)$/i.test(text) ? +(text.length === 4) : undefined;
}

const TIMESTAMP = /^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d:\d\d)(?:\.(\d{1,9}))?(?:Z|([+-]\d\d):?(\d\d)?)?$/;

/** As Parquet's and Arrow's timestamps are spelt, if the text is one. With no zone it is in UTC, as theirs are. */
function respellTime(text: string): string {
  const [, date, time, fraction = '', hours = '+00', minutes = '00'] = TIMESTAMP.exec(text) ?? [];
  const milliseconds = date ? Date.parse(`${date}T${time}${hours}:${minutes}`) : Number.NaN;
  if (Number.isNaN(milliseconds)) return text;
  return spellTime(
    BigInt(milliseconds) * BigInt(NANOSECONDS.milli) + BigInt(fraction.padEnd(9, '0')),
    NANOSECONDS.nano,
  );
}

/** Rows are matched by this. Digits compare as a number and timestamps as an instant, however a format stored them. */
export function idOf(cell: unknown): unknown {
  if (typeof cell !== 'string')
    return cell instanceof Date ? spellTime(+cell, NANOSECONDS.milli) : (keyOf(cell) ?? cell);
  const text = cell.trim().normalize('NFC');
  const digits = /^(-?\d+)(\.0*)?$/.exec(text);
  if (digits) return keyOf(BigInt(digits[1]));
  return text[13] === ':' ? respellTime(text) : text;
}

/** Header names match in any case and with any punctuation: `Y True` is `y_true`. */
export const foldName = (name: string): string =>
  name
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\s_.-]/g, '');
