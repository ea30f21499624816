// Sentences that mention options. The library writes an option as code and the command as a flag, so a mention stays
// data until it is spoken. Text is never searched for options: a label may be spelt like one.

export interface OptionMention {
  option: string;
  /** The value to give it, if the sentence says. */
  value?: string | number | boolean;
}

export type Wording = string | OptionMention | readonly Wording[];

/** How one interface names an option. */
export type Voice = (mention: OptionMention) => string;

export const option = (name: string, value?: OptionMention['value']): OptionMention =>
  value === undefined ? { option: name } : { option: name, value };

/** A template that may hold mentions: say`Set ${option('logits')}.` */
export const say = (texts: TemplateStringsArray, ...parts: (Wording | number)[]): Wording =>
  texts.flatMap((text, at) => {
    const part = parts[at] ?? '';
    return [text, typeof part === 'number' ? String(part) : part];
  });

const asCode: Voice = ({ option, value }) =>
  `\`${option}${value === undefined ? '' : `: ${typeof value === 'string' ? `'${value}'` : value}`}\``;

export function spoken(wording: Wording, voice: Voice = asCode): string {
  if (typeof wording === 'string') return wording;
  return 'option' in wording ? voice(wording) : wording.map((part) => spoken(part, voice)).join('');
}

export function mentionsIn(wording: Wording): OptionMention[] {
  if (typeof wording === 'string') return [];
  return 'option' in wording ? [wording] : wording.flatMap(mentionsIn);
}
