import { option, say } from '../../errors/wording.js';

const strict = new TextDecoder('utf-8', { fatal: true });
const lenient = new TextDecoder();

export const lenientText = (bytes: Uint8Array): string => lenient.decode(bytes);

/** Undefined if the bytes are not UTF-8. */
export function strictText(bytes: Uint8Array): string | undefined {
  try {
    return strict.decode(bytes);
  } catch {
    return undefined;
  }
}

export const NOT_UTF8 = 'is not UTF-8 text.';
export const NAME_THE_ENCODING = say`Name the encoding with ${option('encoding')}, such as windows-1252.`;
