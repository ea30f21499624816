import morphdom from 'morphdom';

export const byId = <E extends HTMLElement = HTMLElement>(id: string): E => document.getElementById(id) as E;

const drawn = new WeakMap<Element, string>();

/** `markup` comes from acierto/plot, which escapes users' text. Only what changed is touched, and so laid out again. */
export function draw(target: Element, markup: string): void {
  if (drawn.get(target) === markup) return;
  drawn.set(target, markup);
  const wanted = Object.assign(document.createElement('div'), { innerHTML: markup });
  morphdom(target, wanted, { childrenOnly: true, onBeforeElUpdated: (from, to) => !from.isEqualNode(to) });
}

export function download(name: string, type: string, content: string): void {
  const href = URL.createObjectURL(new Blob([content], { type }));
  Object.assign(document.createElement('a'), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
