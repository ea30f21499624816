// The saved form of a tally. docs/scale.md describes the format.
//
//   "acierto\0" | version (u32) | header length (u32) | header (JSON) | arrays, each padded to 8 bytes | CRC-32 (u32)

import crc32 from 'crc-32';
import { keyOf } from '../columns/label.js';
import { checkOptions, ignoredLabels, isMultilabel, isRecord, type Options } from '../columns/options.js';
import { ARRAY_TYPES, isNumericArray, type NumericArray, typeOf } from '../engine/arrays.js';
import { AciertoError, printable } from '../errors.js';
import { isState } from './state-checks.js';
import type { TallyState } from './tally.js';

const MAGIC = 'acierto\0';
const VERSION = 1;
const PREAMBLE = 16;

export interface Saved {
  options: Options;
  state: TallyState;
}

/** A copy that the caller cannot change afterwards. */
export function fixOptions({ engine, ...options }: Options): Options {
  return {
    ...(Object.values(options).some((value) => typeof value === 'object') ? structuredClone(options) : options),
    engine,
  };
}

const sortedEntries = (record: object): [string, unknown][] =>
  Object.entries(record).sort(([a], [b]) => (a < b ? -1 : 1));

/** Each option that bears on the result, in one spelling and with its default filled in. */
function meanings(options: Options): Record<string, string> {
  const { engine: _engine, intervals: _intervals, average: _average, ...given } = options;
  const spelt = {
    ...given,
    labels: options.labels?.map(keyOf),
    positive: keyOf(options.positive),
    averageOver: options.averageOver?.map(keyOf).sort(),
    ignore: options.ignore === undefined ? undefined : ignoredLabels(options).map(keyOf).sort(),
    multilabel: isMultilabel(options),
    missing: options.missing ?? 'error',
    zeroDivision: options.zeroDivision ?? 0,
    bins: options.bins ?? 10,
  };
  const spell = (_: string, value: unknown): unknown =>
    isRecord(value)
      ? Object.fromEntries(sortedEntries(value))
      : typeof value === 'bigint' || (typeof value === 'number' && !Number.isFinite(value))
        ? String(value)
        : value;
  return Object.fromEntries(
    Object.entries(spelt).flatMap(([name, value]) =>
      value === undefined || value === false ? [] : [[name, JSON.stringify(value, spell)]],
    ),
  );
}

export function checkSameOptions(ours: Options, theirs: Options): void {
  const [a, b] = [meanings(ours), meanings(theirs)];
  const name = [...Object.keys(a), ...Object.keys(b)].find((name) => a[name] !== b[name]);
  if (name === undefined) return;
  const [left, right] = [a[name], b[name]].map((value) => printable(value?.slice(0, 80) ?? 'not set'));
  throw new AciertoError(
    'incompatible',
    `These were made with different options: \`${name}\` is ${left} in one and ${right} in the other. Evaluate both with the same options.`,
  );
}

const padded = (length: number): number => Math.ceil(length / 8) * 8;

/** In the header, what JSON lacks is tagged: { $number }, { $bigint }, and { $array: [type, length] } for the next array. */
export function encodeState({ engine: _engine, ...options }: Options, state: TallyState): Uint8Array {
  const arrays: NumericArray[] = [];
  const header = JSON.stringify(
    { options, state },
    function tag(this: Record<string, unknown>, key: string, value: unknown): unknown {
      const own = this[key]; // before any toJSON, which a Node Buffer has
      if (isNumericArray(own)) return arrays.push(own) && { $array: [ARRAY_TYPES[typeOf(own)].name, own.length] };
      if (typeof value === 'bigint') return { $bigint: String(value) };
      return typeof value === 'number' && !Number.isFinite(value) ? { $number: String(value) } : value;
    },
  );
  const sections = [
    new TextEncoder().encode(header),
    ...arrays.map((array) => new Uint8Array(array.buffer, array.byteOffset, array.byteLength)),
  ];
  const bytes = new Uint8Array(sections.reduce((length, section) => length + padded(section.length), PREAMBLE) + 4);
  const view = new DataView(bytes.buffer);
  new TextEncoder().encodeInto(MAGIC, bytes);
  view.setUint32(8, VERSION, true);
  view.setUint32(12, sections[0].length, true);
  let at = PREAMBLE;
  for (const section of sections) {
    bytes.set(section, at);
    at += padded(section.length);
  }
  view.setInt32(at, crc32.buf(bytes.subarray(0, at)), true);
  return bytes;
}

const invalid = (message: string): AciertoError => new AciertoError('invalid-state', message);
const damaged = (): AciertoError =>
  invalid('This state is damaged or cut short. Copy it again, or evaluate its rows again.');

export function decodeState(input: Uint8Array): Saved {
  if (!ArrayBuffer.isView(input)) throw invalid('deserialize takes the Uint8Array that serialize returned.');
  const bytes = new Uint8Array(input.buffer, input.byteOffset, input.byteLength);
  if (new TextDecoder().decode(bytes.subarray(0, 8)) !== MAGIC)
    throw invalid('This is not a saved state: one is written by `saveState` or by serialize().');
  if (bytes.length < PREAMBLE + 4) throw damaged();
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const version = view.getUint32(8, true);
  if (version > VERSION)
    throw invalid(
      `This state has format version ${version}, and this release reads up to ${VERSION}. Upgrade acierto to open it.`,
    );
  const end = bytes.length - 4;
  if (view.getInt32(end, true) !== crc32.buf(bytes.subarray(0, end))) throw damaged();

  const headerEnd = PREAMBLE + view.getUint32(12, true);
  let at = padded(headerEnd);
  const nextArray = ([name, length]: [string, number]): NumericArray => {
    const Type = ARRAY_TYPES.find((type) => type.name === name);
    const start = at;
    at += padded(length * (Type?.BYTES_PER_ELEMENT ?? Number.NaN));
    if (!Type || !(at <= end)) throw damaged();
    return new Type(bytes.slice(start, start + length * Type.BYTES_PER_ELEMENT).buffer);
  };
  const untag = (_: string, value: unknown): unknown => {
    if (!isRecord(value)) return value;
    if ('$array' in value) return nextArray(value.$array as [string, number]);
    return '$bigint' in value ? BigInt(value.$bigint as string) : '$number' in value ? Number(value.$number) : value;
  };
  try {
    const saved: Saved = JSON.parse(new TextDecoder().decode(bytes.subarray(PREAMBLE, headerEnd)), untag);
    if (at === end && isState(saved.state, checkOptions(saved.options))) return saved;
  } catch {
    // Whatever is wrong with it, the way out is the same.
  }
  throw damaged();
}
