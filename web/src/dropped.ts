// The files of a drop or of a chosen folder.

import type { Files } from './types.js';

type Found = [path: string, file: File];

/** Marks of a table whose log says which files count, and of a job that has not finished. */
const UNSETTLED = /\/(_delta_log|\.hoodie|_spark_metadata|_temporary)\/|\.metadata\.json(\.gz)?$/;
/** Spark marks what is not data with a leading _ or a dot. */
const HIDDEN = /\/(\.|_[^/=]*(\/|$))/;

async function filesIn(entry: FileSystemEntry): Promise<Found[]> {
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
    return [[entry.fullPath.slice(1), file]];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const found: Found[][] = [];
  // Each call gives some more of the entries.
  for (;;) {
    const entries = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (entries.length === 0) return found.flat();
    found.push(...(await Promise.all(entries.map(filesIn))));
  }
}

function folderOf(folder: string, found: Found[]): Files {
  if (found.some(([path]) => UNSETTLED.test(path)))
    throw new Error(
      `${folder} is an unfinished job, or a table whose files may hold deleted rows. Export its current rows, and open those.`,
    );
  const files = found
    .filter(([path, { size }]) => !HIDDEN.test(path) && size > 0)
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([path, file]) => new File([file], path));
  if (files.length === 0) throw new Error(`${folder} holds no data files.`);
  return { files, folder };
}

export async function chosenFiles(files: File[]): Promise<Files> {
  const [folder] = files[0].webkitRelativePath.split('/');
  return folder
    ? folderOf(
        folder,
        files.map((file) => [file.webkitRelativePath, file]),
      )
    : { files };
}

export async function droppedFiles({ items, files }: DataTransfer): Promise<Files> {
  const entries = Array.from(items, (item) => item.webkitGetAsEntry()).filter((entry) => entry !== null);
  if (!entries.some(({ isDirectory }) => isDirectory)) return { files: [...files] };
  return folderOf(entries.map(({ name }) => name).join(', '), (await Promise.all(entries.map(filesIn))).flat());
}
