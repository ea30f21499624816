import { alignsLeft, type Block, type TableBlock } from '../../render/blocks.js';
import { type Attributes, type Child, element, type Markup } from '../markup.js';

/** A cell of more letters than this wraps. */
const LONG_CELL = 40;
/** A4 holds this many columns, and this many digits with the gaps between columns, at the usual size. */
const PAPER = { columns: 10, digits: 85 };

function isWide(block: TableBlock): boolean {
  const digitsIn = (column: number): number =>
    alignsLeft(block, column) ? 0 : block.rows.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0);
  const digits = block.header.reduce((sum, _, column) => sum + digitsIn(column) + 2, 0);
  return block.header.length > PAPER.columns || digits > PAPER.digits;
}

function table(block: TableBlock, name: string | undefined, rowData: readonly Attributes[]): Markup {
  const cell = (content: string | undefined, column: number, scope?: 'row' | 'col'): Markup => {
    const kinds = [alignsLeft(block, column) && 'words', (content ?? '').length > LONG_CELL && 'long'];
    return element(scope ? 'th' : 'td', { scope, class: kinds.filter(Boolean).join(' ') || undefined }, content);
  };
  const head = block.header.map((content, column) => cell(content, column, 'col'));
  const rows = block.rows.map((row, index) =>
    element(
      'tr',
      rowData[index] ?? {},
      block.header.map((_, column) => cell(row[column], column, column === 0 ? 'row' : undefined)),
    ),
  );
  const parts = [element('thead', {}, element('tr', {}, head)), element('tbody', {}, rows)];
  // A wide table scrolls by itself, and the keyboard can reach it to do so.
  return element(
    'div',
    { class: 'scroll', tabindex: 0, role: 'group', 'aria-label': name },
    element('table', { class: isWide(block) && 'wide' }, parts),
  );
}

export const list = (items: readonly Child[]): Markup =>
  element(
    'ul',
    {},
    items.map((item) => element('li', {}, item)),
  );

export const card = (kind: string, ...parts: Child[]): Markup =>
  element('section', { class: `card ${kind}`.trim() }, parts);

/** Each heading opens a card. `rowData` goes on the rows of the first table, by which a page tells what was clicked. */
export function cards(blocks: readonly Block[], kind = '', rowData: readonly Attributes[] = []): Markup[] {
  const sections: { name?: string; parts: Markup[] }[] = [];
  const firstTable = blocks.find((block) => block.kind === 'table');
  for (const block of blocks) {
    if (block.kind === 'heading' || sections.length === 0) sections.push({ parts: [] });
    const section = sections[sections.length - 1];
    if (block.kind === 'heading') {
      section.name = block.text;
      section.parts.push(element('h2', {}, block.text));
    } else if (block.kind === 'table')
      section.parts.push(table(block, section.name, block === firstTable ? rowData : []));
    else section.parts.push(block.kind === 'paragraph' ? element('p', {}, block.text) : list(block.items));
  }
  return sections.map(({ parts }) => card(kind, parts));
}
