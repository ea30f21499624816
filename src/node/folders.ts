// Which files a folder stands for.

import { type BigIntStats, existsSync, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve, sep } from 'node:path';
import { unescape as unescapePercents } from 'node:querystring';
import { printable, show, showList } from '../errors/show.js';
import { damaged, fileError } from '../files/io/source.js';
import type { Partition } from '../files/partitions.js';
import { onPath, STANDARD_INPUT, sizeOf } from './paths.js';

export interface ListedFile {
  path: string;
  partition: Partition;
}

const statsOf = (path: string): BigIntStats => onPath(path, () => statSync(path, { bigint: true }));
const namesIn = (folder: string): string[] => onPath(folder, () => readdirSync(folder));
const isPartition = (name: string): boolean => name.indexOf('=') > 0;

/** The files of one data set, each once, with the values that their partition folders give them. */
export function expandFolders(paths: readonly string[]): ListedFile[] {
  const files = paths.flatMap(filesOf);
  checkDistinct(files);
  // One file that is named alone is read for itself. Any more are meant as a table, or a part of one.
  const meantAsTable =
    paths.length === 1 && files[0] === paths[0] ? [] : paths.filter((path) => path !== STANDARD_INPUT);
  const parents = new Set(meantAsTable.map((path) => dirname(resolve(path))));
  for (const parent of parents) checkEnclosing(parent, meantAsTable);
  const depth = sharedDepth([...parents]);
  return files.map((path) => ({
    path,
    partition:
      parents.size > 0 && path !== STANDARD_INPUT ? partitionOf(resolve(path).split(sep).slice(depth, -1)) : {},
  }));
}

/** Spark marks what is not data with a leading _ or a dot. */
function filesOf(path: string): string[] {
  if (path === STANDARD_INPUT || !statsOf(path).isDirectory()) return [path];
  checkWhole(path);
  const listed = namesIn(path);
  // In a job that is marked as finished, a part of no bytes is a partition with no rows, and not a failed write.
  const isFinished = listed.includes('_SUCCESS');
  const isData = (name: string): boolean =>
    (isPartition(name) ? name[0] !== '.' : !/^[_.]/.test(name)) && !(isFinished && sizeOf(join(path, name)) === 0);
  const names = savedByHuggingFace(path, listed) ?? listed.filter(isData).sort();
  if (names.length === 0) throw fileError({ name: path }, 'this folder is empty.');
  return names.flatMap((name) => filesOf(join(path, name)));
}

const isIceberg = (folder: string): boolean =>
  statSync(join(folder, 'metadata'), { throwIfNoEntry: false })?.isDirectory() === true &&
  namesIn(join(folder, 'metadata')).some((name) => /\.metadata\.json(\.gz)?$/.test(name));

/** The kind of table whose log, and not its folder, says which files hold its rows; and how to export those. */
function loggedTable(folder: string): [kind: string, command: string] | undefined {
  const has = (name: string): boolean => existsSync(join(folder, name));
  const byDuckDb = (scan: string): string => `duckdb -c "COPY (FROM ${scan}('TABLE')) TO 'rows.parquet'"`;
  if (has('_delta_log')) return ['a Delta table', byDuckDb('delta_scan')];
  if (isIceberg(folder)) return ['an Iceberg table', byDuckDb('iceberg_scan')];
  if (has('.hoodie')) return ['a Hudi table', 'spark.read.format("hudi").load(TABLE).write.parquet("rows")'];
  if (has('_spark_metadata')) return ['the output of a Spark stream', 'spark.read.load(TABLE).write.parquet("rows")'];
  return undefined;
}

/** Refuses a folder whose files hold more rows than the data set, or fewer. */
function checkWhole(folder: string): void {
  const [kind, command] = loggedTable(folder) ?? [];
  if (kind)
    throw fileError(
      { name: folder },
      `this is ${kind}, whose files may hold rows that were deleted or never committed.`,
      `Export its current rows and evaluate those, as with: ${command}`,
    );
  if (existsSync(join(folder, '_temporary')))
    throw fileError(
      { name: folder },
      'this folder holds _temporary, so the job that writes it has not finished.',
      'Wait for the job, or run it again.',
    );
}

/** A table may be reached from inside: by its files, a partition, or Iceberg's `data`. */
function checkEnclosing(parent: string, paths: readonly string[]): void {
  const isInside = (path: string): boolean => isPartition(basename(path)) || basename(path) === 'data';
  if (paths.length === 1 && !isInside(resolve(paths[0]))) return;
  for (let folder = parent; ; folder = dirname(folder)) {
    checkWhole(folder);
    if (!isInside(folder)) return;
  }
}

/** The data files of a folder that `save_to_disk` wrote. It also holds JSON about them, and perhaps caches. */
function savedByHuggingFace(folder: string, listed: readonly string[]): string[] | undefined {
  const listIn = (name: string, pick: (saved: Record<string, never[]>) => string[]): string[] => {
    const path = join(folder, name);
    const text = onPath(path, () => readFileSync(path, 'utf8'));
    try {
      return pick(JSON.parse(text));
    } catch (cause) {
      throw damaged({ name: path }, 'JSON', cause);
    }
  };
  if (listed.includes('state.json') && listed.includes('dataset_info.json'))
    return listIn('state.json', (saved) => saved._data_files.map(({ filename }) => String(filename)));
  if (!listed.includes('dataset_dict.json')) return undefined;
  const splits = listIn('dataset_dict.json', (saved) => saved.splits.map(String));
  if (splits.length <= 1) return splits;
  throw fileError(
    { name: folder },
    `this data set has the splits ${showList(splits)}.`,
    `Name the folder of one, such as ${printable(join(folder, splits[splits.length - 1]))}.`,
  );
}

/** How many leading folders all of some absolute paths share. */
function sharedDepth(paths: readonly string[]): number {
  const [first = [], ...others] = paths.map((path) => path.split(sep));
  const differing = first.findIndex((name, depth) => others.some((other) => other[depth] !== name));
  return differing < 0 ? first.length : differing;
}

/** Hive writes `name=value`, with percent escapes, and a word of its own for a missing value. */
function partitionOf(folders: readonly string[]): Partition {
  return Object.fromEntries(
    folders.filter(isPartition).map((folder) => {
      const at = folder.indexOf('=');
      const [name, value] = [folder.slice(0, at), folder.slice(at + 1)].map((text) => unescapePercents(text));
      return [name, value === '__HIVE_DEFAULT_PARTITION__' ? null : value];
    }),
  );
}

/** The same for every path and link to one file. Some file systems do not number their files. */
function identityOf(path: string): string {
  if (path === STANDARD_INPUT) return path;
  const { dev, ino } = statsOf(path);
  return ino ? `${dev}:${ino}` : realpathSync(path);
}

/** Refuses what would count rows twice: one file by any two paths, or a file beside its gzipped copy. */
export function checkDistinct(paths: readonly string[]): void {
  if (paths.length < 2) return;
  const pathOf = new Map<string, string>();
  const twice = (path: string, reason: string): Error =>
    fileError(
      { name: path === STANDARD_INPUT ? 'standard input' : path },
      `${reason}, so its rows would count twice.`,
      'Give only one.',
    );
  for (const path of paths) {
    const identity = identityOf(path);
    const other = pathOf.get(identity);
    if (other !== undefined)
      throw twice(path, other === path ? 'this is given more than once' : `this is the same file as ${show(other)}`);
    pathOf.set(identity, path);
  }
  for (const path of paths) {
    const plain = path.replace(/\.gz$/i, '');
    if (plain !== path && existsSync(plain) && pathOf.has(identityOf(plain)))
      throw twice(path, `this is given beside ${show(basename(plain))}`);
  }
}
