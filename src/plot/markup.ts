// The only place where strings become SVG or HTML. A plain string is always text; markup is always an element.

export class Markup {
  constructor(readonly source: string) {}
}

export type Child = Markup | string | false | undefined | readonly Child[];
export type Attributes = Record<string, string | number | false | undefined>;

/** XML cannot hold control characters, lone surrogates, U+FFFE or U+FFFF, even as references. */
const UNWRITABLE = /[^\P{Cc}\t\n]|[\p{Cs}\ufffe\uffff]/gu;

const escaped = (text: string): string =>
  text.replace(UNWRITABLE, '\ufffd').replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);

export function render(child: Child): string {
  if (!child) return '';
  if (typeof child === 'string') return escaped(child);
  return child instanceof Markup ? child.source : child.map(render).join('');
}

export function element(name: string, attributes: Attributes, ...children: Child[]): Markup {
  let opening = name;
  for (const [key, value] of Object.entries(attributes)) {
    if (value === undefined || value === false) continue;
    opening += ` ${key}="${typeof value === 'number' ? Math.round(value * 100) / 100 : escaped(value)}"`;
  }
  return new Markup(`<${opening}>${render(children)}</${name}>`);
}
