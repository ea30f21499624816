// The schema as structs, lists and maps over leaves, and the way from a column's name to its leaf.

import { type FileMetaData, parquetSchema, type SchemaElement, type SchemaTree } from 'hyparquet';
import { AciertoError } from '../../../errors/error.js';
import { show, showList } from '../../../errors/show.js';

/** A column of the file as it is stored. */
export interface Leaf {
  kind: 'leaf';
  /** Its place among each row group's chunks. */
  index: number;
  element: SchemaElement;
  /** The greatest definition level: that of an entry with a value. */
  definition: number;
  /** The greatest repetition level: the number of lists and maps around it. */
  repetition: number;
}

export interface Struct {
  kind: 'struct';
  fields: [name: string, shape: Shape][];
}

/** With `keys`, a map. */
interface List {
  kind: 'list';
  /** The definition level from which an entry has an item of this list. One less means that the list is empty. */
  definition: number;
  item: Shape;
  keys?: Leaf;
}

type Shape = Leaf | Struct | List | { kind: 'variant' };

/** Levels are held in bytes. */
const MAX_DEPTH = 255;

export function shapeOfFile(footer: FileMetaData): Struct {
  let leaves = 0;

  function shapeOf(node: SchemaTree, definition: number, repetition: number): Shape {
    const { repetition_type } = node.element;
    if (node.path.length > MAX_DEPTH || !repetition_type) throw new Error('its schema is unsound');
    if (repetition_type !== 'REPEATED')
      return contentOf(node, definition + +(repetition_type === 'OPTIONAL'), repetition);
    return { kind: 'list', definition: definition + 1, item: contentOf(node, definition + 1, repetition + 1) };
  }

  function contentOf({ element, children }: SchemaTree, definition: number, repetition: number): Shape {
    if (children.length === 0 && element.type)
      return { kind: 'leaf', index: leaves++, element, definition, repetition };
    const annotation = element.logical_type?.type ?? element.converted_type;
    const fields = children.map((child): [string, Shape] => [
      child.element.name,
      shapeOf(child, definition, repetition),
    ]);
    const only = fields.length === 1 ? fields[0][1] : undefined;
    if (annotation === 'VARIANT') return { kind: 'variant' };
    if (!annotation || only?.kind !== 'list' || children[0].element.repetition_type !== 'REPEATED')
      return { kind: 'struct', fields };
    if (only.item.kind !== 'struct') return only;
    const [first, second] = only.item.fields.map(([, shape]) => shape);
    if (annotation.startsWith('MAP') && second && first.kind === 'leaf') return { ...only, keys: first, item: second };
    return wrapsItem(children[0], element.name) ? { ...only, item: first } : only;
  }

  const { children } = parquetSchema(footer);
  return { kind: 'struct', fields: children.map((child) => [child.element.name, shapeOf(child, 0, 0)]) };
}

/** In the usual three levels, a list's repeated group only wraps the item. In the older two, it is the item. */
const wrapsItem = ({ element, children }: SchemaTree, list: string): boolean =>
  children.length === 1 &&
  children[0].element.repetition_type !== 'REPEATED' &&
  !['array', `${list}_tuple`].includes(element.name);

/** A struct stands for its fields. */
const columnsIn = ({ fields }: Struct, prefix = ''): Struct['fields'] =>
  fields.flatMap(([name, shape]) =>
    shape.kind === 'struct' ? columnsIn(shape, `${prefix}${name}.`) : [[prefix + name, shape]],
  );

export const namesIn = (struct: Struct, prefix = ''): string[] => columnsIn(struct, prefix).map(([name]) => name);

export const compoundsIn = (struct: Struct): string[] =>
  columnsIn(struct).flatMap(([name, shape]) => (shape.kind === 'leaf' && !holdsJson(shape) ? [] : name));

/** What is taken from one list or map on the way to a leaf: an index, a key, or else every item. */
export interface Step {
  definition: number;
  index?: number;
  key?: { text: string; leaf: Leaf };
}

export interface Route {
  leaf: Leaf;
  /** Outermost first. At most one takes every item, unless all do. */
  steps: Step[];
  /** What is left of the path, which leads into a leaf of JSON text. */
  rest: string;
}

export const takesAll = ({ index, key }: Step): boolean => index === undefined && !key;

export const holdsJson = ({ element }: Leaf): boolean =>
  (element.logical_type?.type ?? element.converted_type) === 'JSON';

const INDEX = /^(?:\[(\d+)\]|\.(\d+))(?=$|[.[])/;
const KEY = /^(?:\[(\d+)\]|\.([^.[]+))/;
/** Nothing follows the key of a plain value, so it may hold dots. */
const LAST_KEY = /^(?:\[(\d+)\]|\.(.+))$/s;

/** `column` is a path such as `out[0].label`. Names may themselves hold dots and brackets. */
export function routeTo(root: Struct, column: string, file: string): Route {
  const steps: Step[] = [];
  let [shape, rest]: [Shape, string] = [root, `.${column}`];
  const here = (): string => column.slice(0, Math.max(0, column.length - rest.length));
  const refusal = (reason: string, advice: string): AciertoError =>
    new AciertoError('invalid-column', `column ${show(column)} cannot be read: ${show(here())} ${reason}.`, advice, {
      location: { file },
    });
  while (shape.kind !== 'leaf') {
    if (shape.kind === 'variant') throw refusal('is a variant', 'Write the values that you need as plain columns.');
    if (shape.kind === 'struct') {
      const { fields }: Struct = shape;
      const [found] = fields
        .filter(([name]) => rest.startsWith(`.${name}`) && /^($|[.[])/.test(rest.slice(name.length + 1)))
        .sort(([a], [b]) => b.length - a.length);
      if (!found)
        throw refusal('holds records', `Name one of their fields: ${showList(namesIn(shape, `${here()}.`))}.`);
      [shape, rest] = [found[1], rest.slice(found[0].length + 1)];
      continue;
    }
    const { definition, keys, item }: List = shape;
    const [taken = '', bracketed, dotted] = (keys ? (item.kind === 'leaf' ? LAST_KEY : KEY) : INDEX).exec(rest) ?? [];
    const text = bracketed ?? dotted;
    if (taken) steps.push(keys ? { definition, key: { text, leaf: keys } } : { definition, index: Number(text) });
    else if (keys) throw refusal('holds maps', `Name one of their keys, as in ${show(`${here()}.key`)}.`);
    else steps.push({ definition });
    [shape, rest] = [item, rest.slice(taken.length)];
  }
  if (steps.filter(takesAll).length > 1 && !steps.every(takesAll))
    throw refusal('holds lists within lists', `Name one of them, as in ${show(`${here()}[0]`)}.`);
  if (rest && !holdsJson(shape)) throw refusal('holds plain values', 'Name it alone.');
  return { leaf: shape, steps, rest };
}
