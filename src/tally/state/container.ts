// The saved form of a tally. docs/scale.md describes the format.
//
//   "acierto\0" | version (u32) | header length (u32) | header (JSON) | arrays, each padded to 8 bytes | CRC-32 (u32)

import crc32 from 'crc-32';
import { ARRAY_TYPES, isNumericArray, type NumericArray, typeOf } from '../../engine/arrays.js';
import { AciertoError } from '../../errors/error.js';
import type { Wording } from '../../errors/wording.js';
import { option, say } from '../../errors/wording.js';
import { checkOptions, isRecord } from '../../options/check.js';
import { OPTION_RULES } from '../../options/rules.js';
import type { Options } from '../../options/types.js';
import type { TallyState } from '../tally.js';
import { isState } from './checks.js';
import { fromVersion1, toVersion1 } from './version-1.js';
import type { Version2 } from './version-2.js';
import { fromVersion2, needsVersion2, toVersion2 } from './version-2.js';

const MAGIC = 'acierto\0';
const NEWEST_VERSION = 2;
const PREAMBLE = 16;

export interface Saved {
  options: Options;
  state: TallyState;
}

const padded = (length: number): number => Math.ceil(length / 8) * 8;

/** In the header, what JSON lacks is tagged: { $number }, { $bigint }, and { $array: [type, length] } for the next array. */
export function encodeState({ engine: _engine, ...options }: Options, state: TallyState): Uint8Array {
  const version = needsVersion2(state, options) ? 2 : 1;
  const arrays: NumericArray[] = [];
  const header = JSON.stringify(
    { options, state: version === 1 ? toVersion1(state) : toVersion2(state) },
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
  view.setUint32(8, version, true);
  view.setUint32(12, sections[0].length, true);
  let at = PREAMBLE;
  for (const section of sections) {
    bytes.set(section, at);
    at += padded(section.length);
  }
  view.setInt32(at, crc32.buf(bytes.subarray(0, at)), true);
  return bytes;
}

const invalid = (reason: Wording, advice?: Wording): AciertoError => new AciertoError('invalid-state', reason, advice);
const damaged = (): AciertoError =>
  invalid('This state is damaged or cut short.', 'Copy it again, or evaluate its rows again.');

export function decodeState(input: Uint8Array): Saved {
  if (!ArrayBuffer.isView(input)) throw invalid('deserialize takes the Uint8Array that serialize returned.');
  const bytes = new Uint8Array(input.buffer, input.byteOffset, input.byteLength);
  if (new TextDecoder().decode(bytes.subarray(0, 8)) !== MAGIC)
    throw invalid(say`This is not a saved state: one is written by ${option('saveState')} or by serialize().`);
  if (bytes.length < PREAMBLE + 4) throw damaged();
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const version = view.getUint32(8, true);
  if (version > NEWEST_VERSION)
    throw invalid(
      `This state has format version ${version}, and this release reads up to ${NEWEST_VERSION}.`,
      'Upgrade acierto to open it.',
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
    const header: { options: Options; state: Version2 } = JSON.parse(
      new TextDecoder().decode(bytes.subarray(PREAMBLE, headerEnd)),
      untag,
    );
    const options = checkOptions(header.options, OPTION_RULES);
    const state = version === 1 ? fromVersion1(header.state) : fromVersion2(header.state);
    if (at === end && version > 0 && isState(state, options)) return { options, state };
  } catch {
    // Whatever is wrong with it, the way out is the same.
  }
  throw damaged();
}
