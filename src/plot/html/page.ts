// One file that holds its own style, and loads and runs nothing.

import type { Block } from '../../render/blocks.js';
import { type Child, element, render } from '../markup.js';
import { cards } from './blocks.js';
import { htmlStyle } from './style.js';

export interface PageHeader {
  title: string;
  /** A line under the title, such as the file and the columns used. */
  subtitle?: string;
}

/** The policy makes the browser hold the page to loading and running nothing. */
const HEAD = `<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>body { margin: 0; } @page { margin: 14mm; }${htmlStyle}</style>`;

/** `lead` goes in the header, under the subtitle. */
export function page({ title, subtitle }: PageHeader, parts: Child, lead?: Child): string {
  const main = element(
    'main',
    { class: 'page stack' },
    element('header', {}, element('h1', {}, title), subtitle && element('p', { class: 'headline' }, subtitle), lead),
    parts,
    element('footer', {}, 'Made with acierto.'),
  );
  return `<!doctype html>
<html lang="en" class="acierto">
<head>
${HEAD}
${render(element('title', {}, title))}
</head>
<body>${render(main)}</body>
</html>
`;
}

/** Any blocks, such as wrong rows or slices, as a page. */
export const htmlPage = (blocks: readonly Block[], header: PageHeader): string => page(header, cards(blocks));
