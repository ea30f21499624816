// A result laid out for reading, apart from any medium. Text, Markdown and HTML each render these blocks, and each
// escapes for itself: the strings here are plain text and may hold users' labels.

export interface TableBlock {
  kind: 'table';
  /** The first column names the rows. */
  header: string[];
  rows: string[][];
  /** Columns of words, which align left like the first. The others hold numbers. */
  textColumns?: number[];
}

export type Block =
  | { kind: 'heading'; text: string }
  | { kind: 'paragraph'; text: string }
  | { kind: 'list'; items: string[] }
  | TableBlock;

export const heading = (text: string): Block => ({ kind: 'heading', text });
export const paragraph = (text: string): Block => ({ kind: 'paragraph', text });

export const alignsLeft = ({ textColumns }: TableBlock, column: number): boolean =>
  column === 0 || !!textColumns?.includes(column);
