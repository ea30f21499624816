import { printable } from '../errors/show.js';
import { alignsLeft, type Block, type TableBlock } from './blocks.js';

const INDENT = '  ';
const LINE = 100;
const LONGEST_NAME = 40;

/** Terminal cells: none for a combining mark, and two for East Asian scripts and emoji. */
function widthOf(text: string): number {
  if (/^[ -~]*$/.test(text)) return text.length;
  const wide =
    text.match(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{Emoji_Presentation}\u30fc\uff01-\uff60]/gu)
      ?.length ?? 0;
  return [...text.replace(/[\p{Mn}\p{Cf}]/gu, '')].length + wide;
}

/** Long names often differ only at one end, so both ends stay. */
function shortened(text: string): string {
  const characters = [...text];
  return characters.length <= LONGEST_NAME
    ? text
    : `${characters.slice(0, LONGEST_NAME - 16).join('')}…${characters.slice(-15).join('')}`;
}

function tableLines(table: TableBlock): string[] {
  const rows = [table.header, ...table.rows].map((row) => row.map((cell) => shortened(printable(cell))));
  const widths = table.header.map((_, column) => Math.max(...rows.map((row) => widthOf(row[column] ?? ''))));
  return rows.map((row) => {
    const cells = row.map((cell, column) => {
      const padding = ' '.repeat(widths[column] - widthOf(cell));
      return alignsLeft(table, column) ? cell + padding : padding + cell;
    });
    return (INDENT + cells.join('  ')).trimEnd();
  });
}

function wrapped(text: string, first: string): string[] {
  const lines = [first];
  for (const [index, word] of printable(text).split(' ').entries()) {
    if (index === 0) lines[0] += word;
    else if (lines[lines.length - 1].length + 1 + word.length > LINE) lines.push(' '.repeat(first.length) + word);
    else lines[lines.length - 1] += ` ${word}`;
  }
  return lines;
}

/** For a terminal. Control characters are printed escaped. */
export function toText(blocks: readonly Block[]): string {
  const lines = blocks.flatMap((block, index) => {
    if (block.kind === 'table') return tableLines(block);
    if (block.kind === 'list') return block.items.flatMap((item) => wrapped(item, `${INDENT}- `));
    const previous = blocks[index - 1]?.kind;
    const gap = previous && (block.kind === 'heading' || previous === 'table' || previous === 'list') ? [''] : [];
    return [...gap, ...wrapped(block.text, '')];
  });
  return `${lines.join('\n')}\n`;
}
