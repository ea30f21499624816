import { alignsLeft, type Block, type TableBlock } from '../../render/blocks.js';
import { type Child, element, type Markup } from '../markup.js';

function table(block: TableBlock, name: string | undefined): Markup {
  const align = (column: number) => ({ class: alignsLeft(block, column) && 'words' });
  const head = block.header.map((cell, column) => element('th', { scope: 'col', ...align(column) }, cell));
  const rows = block.rows.map((row) =>
    element(
      'tr',
      {},
      block.header.map((_, column) =>
        column === 0 ? element('th', { scope: 'row', ...align(0) }, row[0]) : element('td', align(column), row[column]),
      ),
    ),
  );
  // A wide table scrolls by itself, and the keyboard can reach it to do so.
  return element(
    'div',
    { class: 'scroll', tabindex: 0, role: 'group', 'aria-label': name },
    element('table', {}, element('thead', {}, element('tr', {}, head)), element('tbody', {}, rows)),
  );
}

/** Options that messages put in backticks become code. */
const prose = (sentence: string): Child =>
  sentence.split(/`([\w-]+)`/).map((part, index) => (index % 2 ? element('code', {}, part) : part));

/** Each heading opens a card. */
export function cards(blocks: readonly Block[], kind = ''): Markup[] {
  const sections: { name?: string; parts: Markup[] }[] = [];
  for (const block of blocks) {
    if (block.kind === 'heading' || sections.length === 0) sections.push({ parts: [] });
    const section = sections[sections.length - 1];
    if (block.kind === 'heading') {
      section.name = block.text;
      section.parts.push(element('h2', {}, block.text));
    } else if (block.kind === 'table') section.parts.push(table(block, section.name));
    else if (block.kind === 'paragraph') section.parts.push(element('p', {}, block.text));
    else
      section.parts.push(
        element(
          'ul',
          {},
          block.items.map((item) => element('li', {}, prose(item))),
        ),
      );
  }
  return sections.map(({ parts }) => element('section', { class: `card ${kind}`.trim() }, parts));
}
