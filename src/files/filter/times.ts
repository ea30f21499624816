// ISO 8601 times, read from bytes: a file has millions of them, and Date.parse takes local time where no offset is given.

export const DAY = 86_400_000;

const [SPACE, QUOTE, PLUS, COMMA, DASH, POINT, SLASH, ZERO, COLON] = Array.from(' "+,-./0:', (mark) =>
  mark.charCodeAt(0),
);
const [T, U, C, Z] = Array.from('TUCZ', (letter) => letter.charCodeAt(0));
const UPPER_CASE = ~32;
const DAYS_BEFORE_MONTH = [0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365];

/** Far below 0 unless both bytes are digits, so that it spoils any sum it is in. */
function twoDigits(bytes: Uint8Array, at: number): number {
  const [tens, ones] = [bytes[at] - ZERO, bytes[at + 1] - ZERO];
  return tens >>> 0 < 10 && ones >>> 0 < 10 ? 10 * tens + ones : -100_000;
}

const leapYearsBefore = (year: number): number =>
  ((year + 3) >> 2) - (((year + 99) / 100) | 0) + (((year + 399) / 400) | 0);

/** Days since 1970, or NaN if the calendar has no such day. */
function dayNumber(year: number, month: number, day: number): number {
  if (year < 0 || month < 1 || month > 12 || day < 1) return Number.NaN;
  const leap = +(year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0));
  const before = DAYS_BEFORE_MONTH[month - 1] + (month > 2 ? leap : 0);
  if (before + day > DAYS_BEFORE_MONTH[month] + (month > 1 ? leap : 0)) return Number.NaN;
  return 365 * (year - 1970) + leapYearsBefore(year) - leapYearsBefore(1970) + before + day - 1;
}

/** Minutes ahead of UTC, from nothing, Z, UTC, +02, +0200 or +02:00. */
function offsetIn(bytes: Uint8Array, start: number, end: number): number {
  const at = start < end && bytes[start] === SPACE ? start + 1 : start;
  const length = end - at;
  if (length === 0 || (length === 1 && (bytes[at] & UPPER_CASE) === Z)) return 0;
  if (length === 3 && bytes[at] === U && bytes[at + 1] === T && bytes[at + 2] === C) return 0;
  const hasMinutes = length === 5 || (length === 6 && bytes[at + 3] === COLON);
  if ((bytes[at] !== PLUS && bytes[at] !== DASH) || !(hasMinutes || length === 3)) return Number.NaN;
  const [hours, minutes] = [twoDigits(bytes, at + 1), hasMinutes ? twoDigits(bytes, end - 2) : 0];
  if (hours >>> 0 > 23 || minutes >>> 0 > 59) return Number.NaN;
  return (bytes[at] === DASH ? -1 : 1) * (60 * hours + minutes);
}

/** Milliseconds since midnight in UTC, from HH:MM, any seconds and any offset. */
function clockIn(bytes: Uint8Array, start: number, end: number): number {
  const [hours, minutes] = [twoDigits(bytes, start), twoDigits(bytes, start + 3)];
  if (end - start < 5 || bytes[start + 2] !== COLON || hours >>> 0 > 23 || minutes >>> 0 > 59) return Number.NaN;
  let at = start + 5;
  let milliseconds = 0;
  if (at + 3 <= end && bytes[at] === COLON) {
    const seconds = twoDigits(bytes, at + 1);
    if (seconds >>> 0 > 60) return Number.NaN;
    // A leap second stays in its day.
    milliseconds = 1000 * Math.min(59, seconds);
    at += 3;
    if (at < end && (bytes[at] === POINT || bytes[at] === COMMA)) {
      // Digits past microseconds could round 23:59:59.999999999 into the next day.
      let microseconds = 0;
      for (let unit = 100_000; ++at < end && (bytes[at] - ZERO) >>> 0 < 10; unit = (unit / 10) | 0)
        microseconds += unit * (bytes[at] - ZERO);
      milliseconds += microseconds / 1000;
    }
  }
  return 60_000 * (60 * hours + minutes - offsetIn(bytes, at, end)) + milliseconds;
}

/** Milliseconds since 1970, or NaN. A time with no offset is in UTC. Quotes and white space may surround it. */
export function timeInBytes(bytes: Uint8Array, from: number, to: number): number {
  let start = from;
  let end = to;
  while (start < end && (bytes[start] <= SPACE || bytes[start] === QUOTE)) start++;
  while (start < end && (bytes[end - 1] <= SPACE || bytes[end - 1] === QUOTE)) end--;
  const length = end - start;
  const mark = bytes[start + 4];
  if (length === 7 ? mark !== DASH : length < 10 || (mark !== DASH && mark !== SLASH) || bytes[start + 7] !== mark)
    return Number.NaN;
  const year = 100 * twoDigits(bytes, start) + twoDigits(bytes, start + 2);
  const midnight = DAY * dayNumber(year, twoDigits(bytes, start + 5), length === 7 ? 1 : twoDigits(bytes, start + 8));
  if (length <= 10) return midnight;
  const between = bytes[start + 10];
  return between === SPACE || (between & UPPER_CASE) === T ? midnight + clockIn(bytes, start + 11, end) : Number.NaN;
}

const encoder = /* @__PURE__ */ new TextEncoder();
const scratch = /* @__PURE__ */ new Uint8Array(64);

export function parseTime(text: string): number {
  const { read, written } = encoder.encodeInto(text, scratch);
  return read < text.length ? Number.NaN : timeInBytes(scratch, 0, written);
}

export type Period = 'day' | 'week' | 'month';

/** `2026-12-01` for a day, and for a week its Monday; `2026-12` for a month. Day 0 was a Thursday. */
export function periodName(period: Period, day: number): string {
  const first = period === 'week' ? day - ((((day + 3) % 7) + 7) % 7) : day;
  const [date] = new Date(first * DAY).toISOString().split('T');
  return period === 'month' ? date.slice(0, -3) : date;
}
