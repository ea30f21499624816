// Refusals of JSON. The scanner only finds a fault; JSON.parse is asked what it is.

import { ONE_SHAPE } from '../../../dataset/inputs/inner-lists.js';
import { AciertoError, type FileLocation } from '../../../errors/error.js';
import { printable, show } from '../../../errors/show.js';
import { option, say, type Wording } from '../../../errors/wording.js';
import { isRecord } from '../../../options/check.js';
import { LF, SCAN_WINDOW } from '../../io/scanning.js';
import { readBytes, type Source } from '../../io/source.js';
import { lenientText, NAME_THE_ENCODING, NOT_UTF8 } from '../../io/utf8.js';
import { MAX_LINE } from '../../table.js';
import { NOT_TEXT, parseJson } from './values.js';

const refusal = (reason: Wording, advice: Wording, location: FileLocation, value?: unknown): AciertoError =>
  new AciertoError('invalid-file', reason, advice, { location, ...(value !== undefined && { value }) });

const orSkip = (advice: Wording): Wording => say`${advice} To pass over such rows, set ${option('skipBadRows')}.`;

const notValid = (detail: string): string => `this is not valid JSON (${printable(detail)}).`;
const TOO_DEEP = 'it is nested more than a million deep';

function examine(text: string): { value?: unknown; complaint?: string } {
  try {
    return { value: parseJson(text) };
  } catch (error) {
    return { complaint: (error as Error).message };
  }
}

/** A line that is not valid JSON, or a line or record that is not an object. */
export function recordFault(text: string, location: FileLocation): AciertoError {
  const { value, complaint = isRecord(value) ? TOO_DEEP : undefined } = examine(text.replace(/^[ \t]+/, ''));
  const [reason, advice] = complaint
    ? [
        notValid(complaint),
        'JSON Lines has one whole object on each line. Mend the line, or write the records on single lines or as one array.',
      ]
    : location.record
      ? [`this is ${show(value)}, where the other records are objects.`, 'Remove it.']
      : [`this line holds ${show(value)}.`, 'Each line must be an object, such as {"truth": 1, "predicted": 0}.'];
  // The lines of an indented object are all bad, so there would be no rows left.
  return refusal(reason, text.trim() === '{' ? advice : orSkip(advice), location);
}

export function valueFault(value: unknown, location: FileLocation): AciertoError {
  if (value === NOT_TEXT) return refusal(NOT_UTF8, NAME_THE_ENCODING, location);
  const advice = orSkip('Correct it, or choose another column.');
  return new AciertoError('invalid-score', 'which is not a number.', advice, { location, value });
}

export const shapeFault = (itemShape: readonly number[], location: FileLocation): AciertoError =>
  new AciertoError(
    'invalid-column',
    `has an item that lacks the shape of the first, [${itemShape.join(', ')}].`,
    orSkip(ONE_SHAPE),
    { location },
  );

/** Undefined for a stream, which cannot be read again. */
async function lineAt(source: Source, position: number): Promise<number | undefined> {
  if (source.size === undefined) return undefined;
  let line = 1;
  for (let start = 0; start < position; start += SCAN_WINDOW) {
    const bytes = await readBytes(source, start, Math.min(SCAN_WINDOW, position - start));
    for (let at = bytes.indexOf(LF); at >= 0; at = bytes.indexOf(LF, at + 1)) line++;
  }
  return line;
}

/** A record of an array that cannot be read. Nothing then shows where the next starts, so it cannot be passed over. */
export async function arrayFault(
  source: Source,
  { position, place }: { position: number; place: number },
  bytes: Uint8Array,
  isWhole: boolean,
): Promise<AciertoError> {
  const text = lenientText(bytes);
  const { complaint = isWhole ? TOO_DEEP : 'the array is never closed' } = examine(text);
  const offset = Number(/position (\d+)/.exec(complaint)?.[1] ?? text.search(/\S|$/));
  const line = await lineAt(source, position + new TextEncoder().encode(text.slice(0, offset)).length);
  const reason =
    bytes.length > MAX_LINE
      ? 'this record is never closed, or is longer than the limit of 16 MiB.'
      : notValid(complaint);
  return refusal(reason, 'Mend it, or write it again.', { file: source.name, line, record: place });
}
