// Lists of labels that are written in one cell each.

import type { Column, NamedColumn } from '../../dataset/column.js';
import { ValueDictionary } from '../../dataset/encode-values.js';
import { AciertoError } from '../../errors/error.js';
import { show } from '../../errors/show.js';
import { option, say } from '../../errors/wording.js';
import { isMissing } from '../../label.js';
import type { Options } from '../../options/types.js';
import { narrowSeparators } from '../schema/findings.js';
import type { Plan } from '../schema/plan.js';
import { marksIn, openList, separatorsFitting, splitList } from './list-spelling.js';
import { spellsMissing } from './spelling.js';

/** Whether a list of numbers would be taken for 0/1 indicators. */
export const mayBeIndicators = ({ multilabel, labelLists, labels }: Options): boolean =>
  !!multilabel && !labelLists && !labels;

const UNREAD = -2;
const NO_LIST = -1;

/** The lists that one dictionary's entries spell. Only entries that rows use are read: other columns may share it. */
class ReadCells {
  /** By code: how many items, or UNREAD or NO_LIST; and where they start in `items`. */
  sizes = new Int32Array(0);
  starts = new Int32Array(0);
  readonly items: number[] = [];

  reserve(entries: number): void {
    if (entries <= this.sizes.length) return;
    const { sizes, starts } = this;
    this.sizes = new Int32Array(2 * entries).fill(UNREAD);
    this.starts = new Int32Array(2 * entries);
    this.sizes.set(sizes);
    this.starts.set(starts);
  }
}

/** Reads each distinct cell once, and holds them all to one separator. */
export class ListCells {
  private readonly ofDictionary = new WeakMap<readonly unknown[], ReadCells>();
  private readonly labels = new ValueDictionary();
  /** The same labels as text. Among text a number must be text too, or its row would pass for indicators. */
  private readonly texts: unknown[] = [];
  private hasText = false;

  constructor(
    private readonly plan: Plan,
    private readonly labelOf: (cell: unknown) => unknown,
    private readonly isNamed: (text: string) => boolean,
  ) {}

  /** `column` has a dictionary. */
  read({ rows, values: codes, validity: present, dictionary = [], argument }: NamedColumn): Column {
    const cells = this.ofDictionary.get(dictionary) ?? new ReadCells();
    this.ofDictionary.set(dictionary, cells);
    cells.reserve(dictionary.length);
    const { sizes, starts, items } = cells;
    const offsets = new Int32Array(rows + 1);
    let validity: Uint8Array | undefined;
    for (let row = 0; row < rows; row++) {
      const code = Number(codes[row]);
      const isThere = code >= 0 && code < dictionary.length && present?.[row] !== 0;
      if (isThere && sizes[code] === UNREAD) {
        const list = this.itemsIn(dictionary[code], argument, row);
        starts[code] = items.length;
        sizes[code] = list?.length ?? NO_LIST;
        for (const item of list ?? []) items.push(this.codeOf(item));
      }
      const size = isThere ? sizes[code] : NO_LIST;
      offsets[row + 1] = offsets[row] + Math.max(size, 0);
      if (size !== NO_LIST) continue;
      validity ??= new Uint8Array(rows).fill(1);
      validity[row] = 0;
    }
    const values = new Int32Array(offsets[rows]);
    for (let row = 0, at = 0; row < rows; row++)
      for (let from = starts[Number(codes[row])]; at < offsets[row + 1]; at++) values[at] = items[from++];
    const spelt = this.hasText && mayBeIndicators(this.plan.options) ? this.texts : this.labels.values;
    return { rows, values, dictionary: spelt, lists: { offsets, validity } };
  }

  private codeOf(item: unknown): number {
    const label = this.labelOf(item);
    const code = this.labels.codeOf(label);
    this.texts[code] = label?.toString();
    this.hasText ||= typeof label === 'string';
    return code;
  }

  private itemsIn(cell: unknown, argument: string, row: number): unknown[] | undefined {
    if (typeof cell !== 'string') return isMissing(cell) ? undefined : [cell];
    const text = cell.trim();
    if (text === '') return [];
    if (this.isNamed(text)) return [text];
    if (spellsMissing(text)) return undefined;
    const { elementwise, spans } = this.plan.options;
    // The rows of a mask run on, one after another.
    const list = openList(elementwise && /^\[\s*\[/.test(text) ? `[${text.replace(/[[\]]/g, ' ')}]` : text);
    if (typeof list !== 'string') return list;
    const { findings, reading } = this.plan;
    const given = reading.listSeparator;
    if (given !== undefined) return splitList(list, given === 'none' ? undefined : given === 'space' ? ' ' : given);
    // Tags and tokens are mostly written with spaces between them.
    const isSpaced = (elementwise || spans) && /\s/.test(list) && marksIn(list).every((mark) => mark === ' ');
    if (narrowSeparators(findings, isSpaced ? [' '] : separatorsFitting(list)))
      return isSpaced ? list.split(/\s+/) : splitList(list, marksIn(list)[0]);
    const marks = marksIn(list);
    const others =
      findings.listSeparators.length === 1
        ? `are split at ${show(findings.listSeparators[0])}`
        : 'have spaces inside labels';
    throw new AciertoError(
      'ambiguous-file',
      marks.length > 1
        ? `in which ${show(marks[0])} or ${show(marks[1])} may separate the labels.`
        : `but other lists ${others}.`,
      say`A file has one separator between labels: name it with ${option('listSeparator')}.`,
      { place: { argument, row }, value: cell },
    );
  }
}
