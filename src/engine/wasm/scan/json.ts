// Drives assembly/scan/json.ts, in a scanner's memory.

import { AciertoError } from '../../../errors/error.js';
import { Layout } from '../memory/heap.js';
import { JSON_BYTES, MAX_WINDOW, type Scanner } from './scanner.js';

/** One scan lists no more rows than this, nor more than their cells have room for. */
const MAX_ROWS = 2 ** 15;
const CELL_ROOM = 2 ** 22;
const CELL_BYTES = 8;
const EDGE_BYTES = 16;
/** These match assembly/scan/json-paths.ts and json.ts. */
const STEP_ROOM = 2 ** 18;
const STACK_ROOM = 2 ** 24;

/** As many axes as NumPy 1 allows. */
export const MAX_ITEM_AXES = 32;
/** The validity of a row whose items lack the shape asked for. It matches assembly/scan/json-cells.ts. */
export const MISSHAPEN = 2;

/** The keys that lead from a record to a value. One that spells an index leads into a list too. */
export type Route = readonly string[];

export const indexOfKey = (key: string): number => (/^(0|[1-9]\d{0,8})$/.test(key) ? Number(key) : -1);

interface PathNode {
  children: Map<string, PathNode>;
  /** The offset of its cell in a row. */
  cell: number;
}

const newNode = (): PathNode => ({ children: new Map(), cell: 0 });

function nodeAt(root: PathNode, route: Route): PathNode {
  return route.reduce((node, key) => {
    if (!node.children.has(key)) node.children.set(key, newNode());
    return node.children.get(key) as PathNode;
  }, root);
}

const sizeOf = ({ children }: PathNode): number => [...children.values()].reduce((sum, node) => sum + sizeOf(node), 1);

function layOut(start: number, nodeCount: number, keyBytes: number) {
  const layout = new Layout(start);
  // A node has up to two edges, and the table stays half empty.
  const edgeBytes = EDGE_BYTES * 2 ** Math.ceil(Math.log2(4 * nodeCount));
  const regions = {
    nodes: layout.take(CELL_BYTES * (nodeCount + 1)),
    metLists: layout.take(nodeCount + 1),
    keys: layout.take(keyBytes),
    edges: layout.take(edgeBytes),
    steps: layout.take(STEP_ROOM),
    rowLines: layout.take(4 * MAX_ROWS),
    badRows: layout.take(4 * MAX_ROWS),
    offsets: layout.take(4 * (MAX_ROWS + 1)),
    validity: layout.take(MAX_ROWS),
    itemShape: layout.take(4 * MAX_ITEM_AXES),
    cells: layout.take(CELL_ROOM + CELL_BYTES),
    stack: layout.take(STACK_ROOM),
    spareKey: layout.take(MAX_WINDOW),
  };
  if (layout.end <= start + JSON_BYTES) return { ...regions, edgeBytes };
  throw new AciertoError('limit-exceeded', 'Too many paths into JSON are named.', 'Write the values as one list.');
}

export interface JsonScan {
  rows: number;
  /** The offset in the text where the scan ended. */
  end: number;
  /** The rows that are not valid JSON, or not objects. Their cells are empty. */
  badRows: number[];
  /** Of JSON Lines: how many were passed, and which each row is, counting from 0, unless all are rows. */
  lines?: number;
  rowLines?: Int32Array;
}

/** The values of one column of a scan. */
export interface JsonCells {
  /** The column, as the scanner's own methods count them. */
  column: number;
  count: number;
  lists?: { offsets: Int32Array; validity?: Uint8Array };
}

export class JsonScanner {
  private readonly at: ReturnType<typeof layOut>;
  private readonly bytes: Uint8Array;
  private readonly nodeCount: number;
  /** For each column, the cell of each of its routes. */
  private readonly cells: number[][];
  private nextKey: number;
  private rows = 0;

  /** A column's value is that of the first of its routes that a record has. */
  constructor(
    private readonly scanner: Scanner,
    columns: readonly (readonly Route[])[],
  ) {
    const root = newNode();
    const leaves = columns.map((routes) => routes.map((route) => nodeAt(root, route)));
    this.nodeCount = sizeOf(root);
    this.at = layOut(scanner.at.json, this.nodeCount, 3 * columns.flat(2).join('').length);
    this.bytes = new Uint8Array(scanner.buffer);
    const [{ kernels }, { at, nodeCount }] = [scanner, this];
    const mostRows = Math.min(MAX_ROWS, Math.floor(CELL_ROOM / (CELL_BYTES * nodeCount)));
    kernels.prepareJsonPaths(at.nodes, nodeCount, at.edges, at.edgeBytes, at.steps, at.spareKey);
    kernels.prepareJsonRows(at.cells, mostRows, at.stack, at.metLists, at.rowLines, at.badRows);
    this.nextKey = at.keys;
    this.addNode(root);
    this.cells = leaves.map((nodes) => nodes.map(({ cell }) => cell));
  }

  scanLines(from: number, to: number): JsonScan {
    const { kernels, at } = this.scanner;
    const scan = this.scan(() => kernels.scanJsonLines(at.text + from, at.text + to));
    const lines = kernels.jsonLineCount.value;
    return { ...scan, lines, rowLines: lines > scan.rows ? this.wordsAt(this.at.rowLines, scan.rows) : undefined };
  }

  scanArray(from: number, to: number, needsObjects: boolean): JsonScan {
    const { kernels, at } = this.scanner;
    return this.scan(() => kernels.scanJsonArray(at.text + from, at.text + to, needsObjects));
  }

  bytesOfRow(row: number): Uint8Array {
    return this.scanner.bytesOf(this.columnAt(this.at.cells) + 2 * this.nodeCount * row);
  }

  /** Has the scanner's methods read a column, until the next call. With `splitsLists`, its lists give their items' values. */
  select(index: number, splitsLists: boolean, itemShape?: readonly number[]): JsonCells {
    const { scanner, at, rows } = this;
    const stride = CELL_BYTES * this.nodeCount;
    const [cells, ...others] = this.cells[index].map((cell) => at.cells + cell);
    for (const other of others) scanner.kernels.fillAbsentCells(cells, other, stride, rows);
    const mayHaveLists = splitsLists && this.cells[index].some((cell) => this.bytes[at.metLists + cell / CELL_BYTES]);
    const places = [cells, stride, rows, scanner.at.ends, at.offsets, at.validity] as const;
    scanner.words.set(itemShape ?? [], at.itemShape / 4);
    const items = itemShape
      ? scanner.kernels.listJsonTensors(...places, at.itemShape, itemShape.length)
      : mayHaveLists
        ? scanner.kernels.listJsonItems(...places)
        : -1;
    scanner.width = (items < 0 ? stride : CELL_BYTES) / 4;
    if (items < 0) return { column: this.columnAt(cells), count: rows };
    const validity = this.bytes.slice(at.validity, at.validity + rows);
    const lists = {
      offsets: this.wordsAt(at.offsets, rows + 1),
      validity: validity.includes(0) || validity.includes(MISSHAPEN) ? validity : undefined,
    };
    return { column: 0, count: items, lists };
  }

  private scan(run: () => number): JsonScan {
    const { kernels, at } = this.scanner;
    this.bytes.fill(0, this.at.metLists, this.at.metLists + this.nodeCount);
    this.rows = run();
    const badRows = Array.from(this.wordsAt(this.at.badRows, kernels.jsonBadCount.value));
    return { rows: this.rows, end: kernels.jsonEnd.value - at.text, badRows };
  }

  /** Gives its descendants their cells, and returns the first cell after them. */
  private addNode({ cell, children }: PathNode): number {
    const { kernels, words } = this.scanner;
    const encoder = new TextEncoder();
    let [next, items] = [cell + CELL_BYTES, 0];
    for (const [key, child] of children) {
      const [bytes, index] = [encoder.encode(key), indexOfKey(key)];
      this.bytes.set(bytes, this.nextKey);
      kernels.addJsonEdge(cell, this.nextKey, bytes.length, next);
      if (index >= 0) kernels.addJsonEdge(cell, 0, ~index, next);
      this.nextKey += bytes.length;
      items = Math.max(items, index + 1);
      child.cell = next;
      next = this.addNode(child);
    }
    words.set([next - cell - CELL_BYTES, items], (this.at.nodes + cell) / 4);
    return next;
  }

  private columnAt(address: number): number {
    return (address - this.scanner.at.ends) / 4;
  }

  private wordsAt(address: number, count: number): Int32Array {
    return this.scanner.words.slice(address / 4, address / 4 + count);
  }
}
