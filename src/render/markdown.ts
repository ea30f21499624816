import { printable } from '../errors/show.js';
import { alignsLeft, type Block } from './blocks.js';

/** Keeps text as text: no markup, HTML, entity, mention, maths or bare link. */
const escaped = (text: string): string =>
  printable(text)
    .replace(/[\\`*_[\]<>|~&#$@]|:(?=\/\/)|(?<=www)\./gi, '\\$&')
    .replace(/^[-+](?= )|(?<=^\d+)[.)](?= )/, '\\$&');

const tableRow = (cells: readonly string[]): string => `| ${cells.join(' | ')} |`;

function render(block: Block): string {
  switch (block.kind) {
    case 'heading':
      return `### ${escaped(block.text)}`;
    case 'paragraph':
      return escaped(block.text);
    case 'list':
      return block.items.map((item) => `- ${escaped(item)}`).join('\n');
    case 'table': {
      const rule = block.header.map((_, column) => (alignsLeft(block, column) ? ':--' : '--:'));
      const rows = block.rows.map((row) => block.header.map((_, column) => escaped(row[column] ?? '')));
      return [block.header.map(escaped), rule, ...rows].map(tableRow).join('\n');
    }
  }
}

/** GitHub's dialect, for a pull request or a CI summary. */
export const toMarkdown = (blocks: readonly Block[]): string => `${blocks.map(render).join('\n\n')}\n`;
