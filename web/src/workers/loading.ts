// From a source and the visitor's choices to columns.

import {
  accuracy,
  type ColumnInput,
  type Columns,
  confusionMatrix,
  type Label,
  type ModelColumns,
  type Options,
} from 'acierto';
import { inspectFile, type LoadedFile } from 'acierto/files';
import { isBare, isComplete, lookLikeParts, suggestFiles } from '../pairing.js';
import { askFor } from '../problem.js';
import {
  type Choices,
  type Files,
  type Loaded,
  type OnProgress,
  type Outline,
  type ReadingChoices,
  ROLES,
  type Roles,
  type Source,
} from '../types.js';
import { valueAt } from './columns.js';

import { areClassScores, modelsIn } from './models.js';
import { entriesOf, fileNamed, fileReader, type Reader, sampleReader, workers } from './readers.js';

const SAMPLE_COLUMNS = ['fraud', 'score', 'old_score', 'channel', 'amount'];
const SAMPLE_ROLES: Roles = { truth: ['fraud'], scores: ['score'], by: ['channel'] };
const MOST_OTHERS = 50;
const MOST_CLASSES = 1000;

export interface Read extends Loaded {
  shared: Omit<Columns, keyof ModelColumns>;
  /** In the order of `models`. */
  outputs: ModelColumns[];
  options: Options;
  /** Reads the columns that play no role. */
  readOthers(): Promise<Record<string, ColumnInput>>;
}

function split(choices: Choices): { roles: Roles; reading: ReadingChoices; options: Options } {
  const {
    truth,
    predicted,
    scores,
    confidence,
    weights,
    clusters,
    folds,
    by,
    severalScores: _scores,
    severalFiles: _files,
    ...rest
  } = choices;
  const {
    encoding,
    sheet,
    separator,
    quote,
    listSeparator,
    header,
    skipBadRows,
    similarLabels,
    id,
    byOrder,
    ...options
  } = rest;
  const roles = Object.entries({ truth, predicted, scores, confidence, weights, clusters, folds, by });
  return {
    roles: Object.fromEntries(roles.filter(([, names]) => names)),
    reading: {
      encoding,
      sheet,
      separator,
      quote,
      listSeparator,
      header,
      skipBadRows,
      similarLabels,
      byOrder,
      id: id?.length ? id : undefined,
    },
    options,
  };
}

export async function inspect(source: Source, choices: Choices): Promise<Outline> {
  if (!('files' in source)) return { columns: SAMPLE_COLUMNS, files: [], isSeparate: false };
  const { severalFiles = lookLikeParts(source) ? 'parts' : 'separate' } = choices;
  const isSeparate = source.files.length > 1 && severalFiles === 'separate';
  const options = { ...split(choices).reading, id: undefined, workers };
  // Why a file cannot be opened is told when it is loaded.
  const files = await Promise.all(
    source.files.slice(0, isSeparate ? undefined : 1).map((file) => inspectFile(file, options).catch(() => undefined)),
  );
  const namesIn = ({ name }: File, at: number): string[] => [
    name,
    ...(isBare(files[at]) ? [] : (files[at]?.columns ?? []).map((column) => `${name}:${column}`)),
  ];
  return { columns: isSeparate ? source.files.flatMap(namesIn) : (files[0]?.columns ?? []), files, isSeparate };
}

/** The true classes, where each row has one. */
function classesOf(
  { columns: { truth }, labels, names, ignore }: LoadedFile,
  { multilabel, labelLists }: Options,
): readonly Label[] {
  if (labels || multilabel || labelLists || typeof valueAt(truth, 0) === 'object') return labels ?? [];
  return confusionMatrix(truth, truth, { missing: 'skip', names, ignore }).labels;
}

/** Files that each bring their own truth must agree on it. */
async function checkTruths(read: Reader, { files }: Files, outline: Outline, { truth = [] }: Roles): Promise<void> {
  for (const [at, { name }] of files.entries()) {
    if (!isComplete(outline.files[at]) || truth[0].startsWith(name)) continue;
    const { columns } = await read({ truth, predicted: [`${name}:${outline.files[at]?.roles.truth}`] }, []);
    if (accuracy(columns.truth, columns.predicted ?? [], { missing: 'skip' }) < 1)
      throw askFor(
        `${name} and ${truth[0]} differ in their truth, so they are not two models on the same rows in the same order.`,
        'id',
        'severalFiles',
      );
  }
}

function remarksOn({ guesses, badRows }: LoadedFile): string[] {
  const remarks = guesses.length > 0 ? [`Read with: ${guesses.join('; ')}.`] : [];
  if (!badRows?.count) return remarks;
  const places = badRows.locations.map(({ line, row, record }) => (line ? `line ${line}` : `row ${row ?? record}`));
  const rows = `${badRows.count.toLocaleString('en')} ${badRows.count === 1 ? 'row' : 'rows'}`;
  return [
    ...remarks,
    `Skipped ${rows} that could not be read: ${places.join(', ')}${badRows.count > places.length ? ' and more' : ''}.`,
  ];
}

const isOutput = (role: string): boolean => role === 'predicted' || role === 'scores';

/** What no control has set is suggested, where the library cannot find it. */
function rolesFor(source: Source, { files, isSeparate }: Outline, chosen: Roles): Roles {
  if (!('files' in source)) return { ...SAMPLE_ROLES, ...(chosen.predicted?.length && { scores: [] }), ...chosen };
  const names = source.files.map(({ name }) => name);
  if (names.length === 1 && isBare(files[0]))
    throw askFor(
      `${names[0]} can play only one role. Drop the file that goes with it, so that there is truth and a model's output.`,
    );
  if (!isSeparate) return chosen;
  const { truth, ...outputs } = suggestFiles(names, files);
  const roles = { truth, ...(!entriesOf(chosen).some(([role]) => isOutput(role)) && outputs), ...chosen };
  if (!roles.truth?.length) throw askFor('Which file holds the truth?', 'truth');
  if (!entriesOf(roles).some(([role]) => isOutput(role)))
    throw askFor("Which files hold the models' labels or scores?", 'predicted', 'scores');
  return roles;
}

export async function load(source: Source, outline: Outline, choices: Choices, onProgress: OnProgress): Promise<Read> {
  const { roles: chosen, reading, options } = split(choices);
  const wanted = rolesFor(source, outline, chosen);
  const separate = 'files' in source && outline.isSeparate ? source : undefined;
  const read =
    'files' in source
      ? fileReader(source, outline.isSeparate, {
          ...reading,
          ...options,
          workers,
          onProgress: ({ bytes, totalBytes = 1, rows }) =>
            onProgress(`Reading: ${rows.toLocaleString('en')} rows`, bytes / totalBytes),
        })
      : sampleReader(source.sampleRows, onProgress);
  const fileOf = (name: string): unknown => separate && fileNamed(separate, name);
  const areWhole = separate && outline.files.every(isComplete);
  const compared = modelsIn(wanted, areWhole ? { severalScores: 'models', ...choices } : choices, fileOf);
  const asked = compared.length > 0 ? { ...wanted, predicted: [], scores: [] } : wanted;
  const loaded = await read(asked, compared);
  const classes = classesOf(loaded, options);

  const scores = wanted.scores ?? [];
  const mayBeClasses =
    !choices.severalScores && scores.length > 1 && scores.every((name) => fileOf(name) === fileOf(scores[0]));
  if (mayBeClasses && scores.every((name) => loaded.models[name]) && areClassScores(scores, loaded, classes))
    return load(source, outline, { ...choices, severalScores: 'classes' }, onProgress);
  if (separate) await checkTruths(read, separate, outline, wanted);

  const roles: Roles = compared.length > 0 ? { ...loaded.roles, predicted: wanted.predicted, scores } : loaded.roles;
  const { predicted, scores: scored, confidence, ranked, scoreLabels, ...shared } = loaded.columns;
  const used = ROLES.flatMap((role) => roles[role] ?? []);
  const truthFile = separate && outline.files[separate.files.indexOf(fileOf(wanted.truth?.[0] ?? '') as File)];
  const columns = separate ? (isBare(truthFile) ? [] : (truthFile?.columns ?? [])) : outline.columns;
  const isRole = (name: string): boolean =>
    used.includes(name) || (!!truthFile && Object.values(truthFile.roles).flat().includes(name));
  const others = columns.filter((name) => !isRole(name)).slice(0, MOST_OTHERS);
  return {
    roles,
    models: compared.length > 0 ? compared : [{ name: 'model', roles }],
    classes: classes.slice(0, MOST_CLASSES),
    remarks: remarksOn(loaded),
    shared,
    outputs:
      compared.length > 0
        ? compared.map(({ name }) => loaded.models[name])
        : [{ predicted, scores: scored, confidence, ranked, scoreLabels } as ModelColumns],
    options: { ...options, labels: loaded.labels ?? options.labels, names: loaded.names, ignore: loaded.ignore },
    async readOthers() {
      if (others.length === 0) return {};
      const { kept, badRows } = await read(asked, compared, others);
      if (badRows?.count === loaded.badRows?.count) return kept;
      throw new Error('More rows are bad in the other columns, which therefore cannot be matched to the rows.');
    },
  };
}
