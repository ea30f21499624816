// A file's cells as labels, groups and lists of labels, by the rules of spelling.ts.

import { withDictionary } from '../../dataset/axis.js';
import type { Column, NamedColumn } from '../../dataset/column.js';
import { isNested } from '../../dataset/column.js';
import { F32, typeOf } from '../../engine/arrays.js';
import { selectEngine } from '../../engine/engine.js';
import { isMissing, keyOf, type Label } from '../../label.js';
import type { Options } from '../../options/types.js';
import { ignoredLabels } from '../../options/types.js';
import type { Plan } from '../schema/plan.js';
import { numbersByName } from './class-numbers.js';
import { ListCells, mayBeIndicators } from './list-cells.js';
import { similarLabels } from './similar.js';
import { foldLabel, parseLabel, spellsMissing } from './spelling.js';
import { Translation } from './translation.js';

const spelt = (label: Label): Label => (typeof label === 'string' ? parseLabel(label) : label);

/** Options name labels as a file spells them. Spellings of one number stay text where `labels` lists several: `250.0`, `250.00`. */
export function respellLabels(options: Options, mergesSimilar: boolean): Options {
  const numbers = numbersByName(options);
  const respell = (label: Label): Label => numbers.get(spelt(label)) ?? spelt(label);
  const times = new Map<unknown, number>();
  for (const key of options.labels?.map(respell).map(keyOf) ?? []) times.set(key, (times.get(key) ?? 0) + 1);
  const listed = (label: Label): Label => {
    const respelt = respell(label);
    return typeof respelt !== 'string' && (times.get(keyOf(respelt)) ?? 0) > 1 ? label : respelt;
  };
  const labels = options.labels?.map(listed);
  // Where spellings merge, every option must use the one that stands for them.
  const standard = (label: Label): Label =>
    (mergesSimilar && times.get(keyOf(respell(label))) === undefined
      ? labels?.find((other) => foldLabel(other) === foldLabel(respell(label)))
      : undefined) ?? listed(label);
  const { positive, averageOver, ignore } = options;
  return {
    ...options,
    ...(labels && { labels }),
    ...(positive !== undefined && { positive: standard(positive) }),
    ...(averageOver && { averageOver: averageOver.map(standard) }),
    ...(ignore !== undefined && { ignore: ignoredLabels(options).map(standard) }),
  };
}

/** Dates and fractions are labels as text. */
function asText(cell: unknown): unknown {
  if (cell instanceof Date)
    return Number.isNaN(cell.getTime()) ? undefined : cell.toISOString().replace('T00:00:00.000Z', '');
  return typeof cell === 'number' && !Number.isInteger(cell) && !Number.isNaN(cell) ? String(cell) : cell;
}

/** Digits are a number, however a format stored them, and only an empty cell is missing. `007` stays text. */
function asId(cell: unknown): unknown {
  if (typeof cell !== 'string') return asText(cell);
  const text = cell.trim();
  return /^(0|-?[1-9]\d{0,14})(\.0+)?$/.test(text) ? Number(text) : text || null;
}

/** The rules of one evaluation. Faults carry their place in the chunk, as the library's do. */
export class CellRules {
  private readonly options: Options;
  /** The labels that the options name. A cell that spells one is that label, whatever else it might be. */
  private readonly named: Set<Label>;
  private readonly spellings: Map<unknown, Label> | undefined;
  private readonly map: Map<unknown, Label>;
  private readonly numbers: Map<Label, number>;
  /** With `abstain` and `labels`: the classes by their folded spellings, and whether another such spelling has been met. */
  private readonly answers: Map<unknown, Label> | undefined;
  private hasNearAnswer = false;
  private readonly labelTranslation = new Translation((cell) => this.label(cell));
  private readonly groupTranslation = new Translation((cell) => this.group(cell));
  private readonly itemTranslation = new Translation((cell) => this.item(cell));
  private readonly idTranslation = new Translation(asId);
  private readonly listCells: ListCells;

  constructor(plan: Plan) {
    this.options = plan.options;
    const { labels = [], averageOver = [], positive } = this.options;
    const named = [
      ...averageOver,
      ...ignoredLabels(this.options),
      ...(positive === undefined ? [] : [positive]),
      ...labels,
    ];
    this.named = new Set(named);
    this.numbers = numbersByName(this.options);
    if (plan.reading.similarLabels === 'merge')
      this.spellings = new Map([...this.numbers.keys(), ...named].map((label) => [keyOf(foldLabel(label)), label]));
    this.map = new Map(Object.entries(plan.reading.map ?? {}).map(([from, to]) => [this.keyInMap(from), to]));
    if (this.options.abstain && labels.length > 0 && !plan.reading.similarLabels)
      this.answers = new Map([...labels, ...this.numbers.keys()].map((label) => [keyOf(foldLabel(label)), label]));
    this.listCells = new ListCells(
      plan,
      (cell) => this.label(cell),
      (text) => this.named.has(text),
    );
  }

  labels(column: Column): Column {
    return isNested(column) ? column : this.translate(this.respellable(column), this.labelTranslation);
  }

  /** A column of numbers that stand for `classes`. Any other number stays as it is. */
  renumbered(column: NamedColumn, classes: readonly unknown[]): NamedColumn {
    const coded = this.coded(column);
    return { ...coded, dictionary: coded.dictionary?.map((cell) => classes[keyOf(cell) as number] ?? cell) };
  }

  /** Refuses an answer that would count as none only for its letter case or a period. */
  checkAnswers(predicted: Column): void {
    if (!this.hasNearAnswer) return;
    const { dictionary = [] } = withDictionary(selectEngine(this.options.engine), predicted);
    for (const label of dictionary) {
      const meant = this.answerNear(label);
      if (meant !== undefined) throw similarLabels(meant, label as Label, 'labels');
    }
  }

  groups(column: Column): Column {
    return this.translate(column, this.groupTranslation);
  }

  /** There may be as many ids as rows, so numbers are left as they are. */
  ids(column: Column): Column {
    return column.dictionary ? this.translate(column, this.idTranslation) : column;
  }

  /** Rows of several labels, held as lists or written in one cell. */
  lists(given: NamedColumn): Column {
    if (!isNested(given)) return this.listCells.read(this.coded(given));
    const column = mayBeIndicators(this.options) ? given : this.respellable(given);
    return column.dictionary ? this.translate(column, this.itemTranslation) : column;
  }

  /** Numbers need a dictionary only if some are to be spelt otherwise. */
  private respellable<T extends Column>(column: T): T {
    const { spans, names } = this.options;
    return (spans && names) || [...this.map.keys()].some((key) => typeof key !== 'string')
      ? this.coded(column)
      : column;
  }

  private keyInMap(cell: unknown): unknown {
    const label = typeof cell === 'string' ? parseLabel(cell) : cell;
    return keyOf(this.spellings && typeof label === 'string' ? foldLabel(label) : label);
  }

  private answerNear(label: unknown): Label | undefined {
    return typeof label === 'string' && !this.named.has(label) ? this.answers?.get(keyOf(foldLabel(label))) : undefined;
  }

  private coded<T extends Column>(column: T): T {
    return column.dictionary ? column : withDictionary(selectEngine(this.options.engine), column);
  }

  private translate(column: Column, translation: Translation<unknown>): Column {
    // Whole numbers are their own labels. Floats may be fractions, which in a file are text.
    if (!column.dictionary && typeOf(column.values) < F32) return column;
    const coded = this.coded(column);
    return { ...coded, dictionary: translation.of(coded.dictionary ?? []) };
  }

  /** Undefined for a missing value. */
  private label(cell: unknown): unknown {
    const value = asText(cell);
    const label = this.spell((this.map.size > 0 ? this.map.get(this.keyInMap(value)) : undefined) ?? value);
    const { spans, names } = this.options;
    // Merging lowers a tag's prefix with the rest.
    if (spans && this.spellings && typeof label === 'string')
      return label.replace(/^./, (first) => first.toUpperCase());
    if (spans) return names?.[keyOf(label) as number] ?? label;
    const numbered = this.numbers.get(label as Label) ?? label;
    this.hasNearAnswer ||= this.answerNear(numbered) !== undefined;
    return numbered;
  }

  /** Merged spellings take the one that the options use, or else lower case. */
  private spell(value: unknown): unknown {
    if (typeof value !== 'string') return isMissing(value) ? undefined : value;
    if (this.named.has(value.trim())) return value.trim();
    const label = parseLabel(value);
    if (typeof label === 'string' && spellsMissing(label) && !this.numbers.has(label)) return undefined;
    return this.spellings ? (this.spellings.get(keyOf(foldLabel(label))) ?? foldLabel(label)) : label;
  }

  /** An item of a typed list. Without `labelLists` numbers would pass for indicators, so text that spells one stays text. */
  private item(cell: unknown): unknown {
    if (typeof cell !== 'string')
      return mayBeIndicators(this.options) || keyOf(cell) === undefined ? cell : this.label(cell);
    return mayBeIndicators(this.options) ? this.label(cell)?.toString() : this.label(cell);
  }

  /** As a label, but only an empty cell is missing. */
  private group(cell: unknown): unknown {
    const value = asText(cell);
    if (typeof value !== 'string') return value;
    if (value.trim() === '') return null;
    return this.spellings ? foldLabel(parseLabel(value)) : parseLabel(value);
  }
}
