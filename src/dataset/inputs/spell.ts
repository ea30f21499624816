// How the values of typed formats read as labels. Distinct values stay distinct, and Parquet and Arrow agree.

import { keyOf, type Label } from '../../label.js';

/** The float64 nearest to unscaled / 10^scale. */
export const decimalValue = (unscaled: bigint | number, scale: number): number => Number(`${unscaled}e${-scale}`);

/** A number if that keeps every digit, and else text with no trailing zeros. */
export function spellDecimal(unscaled: bigint, scale: number): Label {
  const unit = 10n ** BigInt(Math.abs(scale));
  if (scale <= 0) return keyOf(unscaled * unit) as Label;
  if (unscaled % unit === 0n) return keyOf(unscaled / unit) as Label;
  const [sign, size] = unscaled < 0 ? ['-', -unscaled] : ['', unscaled];
  const text = `${sign}${size / unit}.${`${(size % unit) + unit}`.slice(1).replace(/0+$/, '')}`;
  return `${size}`.replace(/0+$/, '').length > 15 ? text : Number(text);
}

/** The nanoseconds in a tick of each unit. */
export const NANOSECONDS = { day: 864e11, second: 1e9, milli: 1e6, micro: 1e3, nano: 1 } as const;

/** ISO 8601 in UTC, with 3, 6 or 9 decimals. A time that no `Date` holds, such as DuckDB's infinity, stays a count of ticks. */
function isoOf(ticks: bigint | number, tick: number): string {
  const nanoseconds = BigInt(ticks) * BigInt(tick);
  const rest = ((nanoseconds % 1000000n) + 1000000n) % 1000000n;
  const iso: string | null = new Date(Number((nanoseconds - rest) / 1000000n)).toJSON();
  return iso?.replace('Z', `${`${rest + 1000000n}`.slice(1).replace(/(000)+$/, '')}Z`) ?? `${ticks}`;
}

/** Ticks of `tick` nanoseconds since 1970. A midnight is a bare date. */
export const spellTime = (ticks: bigint | number, tick: number): string =>
  isoOf(ticks, tick).replace('T00:00:00.000Z', '');

/** Ticks since midnight, as `13:05:00.000`. */
export const spellTimeOfDay = (ticks: bigint | number, tick: number): string =>
  isoOf(ticks, tick).replace(/^1970-01-01T|Z/g, '');

const hexOf = (bytes: Uint8Array): string => Array.from(bytes, (byte) => (256 + byte).toString(16).slice(1)).join('');

export const spellUuid = (bytes: Uint8Array): string =>
  hexOf(bytes).replace(/(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');

const decoder = /* @__PURE__ */ new TextDecoder('utf-8', { ignoreBOM: true });

export const spellText = (bytes: Uint8Array): string => decoder.decode(bytes);

/** As text if it is printable UTF-8, which old writers store as binary. Otherwise in hexadecimal, as `\x00ff`. */
export function spellBinary(bytes: Uint8Array): string {
  const text = spellText(bytes);
  return /^\\x|[\p{Cc}\ufffd]/u.test(text) ? `\\x${hexOf(bytes)}` : text;
}
