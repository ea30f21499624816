// Everything that the visitor can do to the state, and the work that follows from it.

import type { Condition } from 'acierto';
import { proxy } from 'comlink';
import { controls, holdsColumns } from './controls.js';
import { latest } from './latest.js';
import { belongTogether } from './pairing.js';
import { problemOf } from './problem.js';
import { Session } from './session.js';
import { type Data, isSettled, reset, state, update } from './state.js';
import type { Choices, Files, Outline, Question, Source } from './types.js';

/** A whole report reads every row again, so it waits for a slider or a box to rest this long. */
const REST_MS = 250;
/** A threshold belongs to the scores, and to the class that they find. */
const SCORED: (keyof Choices)[] = ['truth', 'predicted', 'scores', 'positive', 'logits', 'severalScores'];

/** The session that is reading, until it takes the place of the state's. */
let reading: Session | undefined;
let resting: ReturnType<typeof setTimeout>;
/** The work of the state's session. */
let jobs: { answer(): Promise<void>; preview(): Promise<void> } | undefined;

export const fail = (error: unknown): void => update({ problem: problemOf(error), progress: undefined });

export function open(source?: Source): void {
  reading?.close();
  state.data?.session.close();
  jobs = undefined;
  reset({ source });
  if (source) read();
}

/** Files that complete those on the page join them. Any others start afresh. */
export function drop(dropped: Files): void {
  const { source, outline, data } = state;
  if (data || !outline || !source || !('files' in source) || dropped.folder) open(dropped);
  else
    startReading()
      .rows.inspect(dropped, {})
      .then((next) => (belongTogether(outline, next) ? add(dropped) : open(dropped)), fail);
}

export function add({ files }: Files): void {
  const { source } = state;
  const earlier = source && 'files' in source ? source.files : [];
  open({ files: [...earlier.filter(({ name }) => !files.some((file) => file.name === name)), ...files] });
}

export function choose(change: Choices): void {
  const { choices, question } = state;
  const isRescored = SCORED.some((name) => name in change);
  update({
    choices: { ...choices, ...('truth' in change && { positive: undefined }), ...change },
    ...(isRescored && {
      question: { ...question, threshold: undefined, thresholds: undefined, metric: undefined },
      cell: {},
    }),
  });
  read();
}

export function ask(change: Partial<Question>, restMs = 0): void {
  update({ question: { ...state.question, ...change }, ...(state.data && { problem: undefined }) });
  jobs?.preview();
  clearTimeout(resting);
  resting = setTimeout(() => jobs?.answer(), restMs);
}

export const tune = (change: Partial<Question>): void => ask(change, REST_MS);

/** A feature has one condition at a time. */
export function filterBy(conditions: Condition[]): void {
  const others = state.question.filters.filter(({ feature }) => !conditions.some((next) => next.feature === feature));
  ask({ filters: [...others, ...conditions] });
}

export const unfilter = (feature: string): void =>
  ask({ filters: state.question.filters.filter((filter) => filter.feature !== feature) });

/** Goes back to the last result, if there is one. */
export function cancel(): void {
  const { data, answer } = state;
  if (!data || !answer) {
    open();
    return;
  }
  reading?.close();
  reading = undefined;
  const { choices, outline, prepared: loaded } = data;
  update({ choices, outline, loaded, question: answer.question, progress: undefined, preview: undefined });
}

function startReading(): Session {
  reading?.close();
  reading = new Session(fail);
  update({ progress: { text: 'Opening' }, problem: undefined });
  return reading;
}

/** A new encoding or header may rename columns. Choices of those that are left stay. */
function fitted(choices: Choices, { columns, files }: Outline): Choices {
  if (columns.length === 0) return choices;
  const known = new Set([...columns, ...files.flatMap((file) => file?.columns ?? []), 'none']);
  const isLost = (names?: string[]): boolean => !!names?.some((name) => !known.has(name));
  const lost = controls.filter(([name, control]) => holdsColumns(control) && isLost(choices[name] as string[]));
  return { ...choices, ...Object.fromEntries(lost.map(([name]) => [name, undefined])) };
}

async function read(): Promise<void> {
  const [session, source] = [startReading(), state.source as Source];
  const onProgress = (text: string, share?: number): void => {
    if (reading === session) update({ progress: { text, share } });
  };
  let data: Data | undefined;
  let ending: Pick<typeof state, 'answer' | 'problem'>;
  try {
    const outline = await session.rows.inspect(source, state.choices);
    const choices = fitted(state.choices, outline);
    update({ outline, choices, loaded: undefined });
    update({ loaded: await session.rows.load(source, outline, choices, proxy(onProgress)) });
    onProgress('Sorting and counting');
    data = { session, choices, outline, prepared: await session.rows.prepare() };
    const { question } = state;
    ending = { answer: { question, result: await session.rows.answer(question) } };
  } catch (error) {
    ending = { answer: undefined, problem: problemOf(error) };
  }
  state.data?.session.close();
  if (!data) session.close();
  reading = undefined;
  jobs = data && jobsOf(data);
  update({ ...ending, data, progress: undefined, preview: undefined });
  if (!data || !state.answer) return;
  jobs?.answer();
  // A failure here, as in a preview, is the whole report's to tell.
  if (canPreview(data)) session.rank(state.question.filters).catch(() => {});
}

/** A prevalence weighs the rows in a way that a ranking of some of them cannot know. */
const canPreview = ({ prepared: { models, scales }, choices }: Data): boolean =>
  models.length === 1 && Object.keys(scales).length === 1 && choices.prevalence === undefined;

function jobsOf(data: Data): typeof jobs {
  const { session, prepared } = data;
  return {
    answer: latest(async () => {
      const { question, progress } = state;
      if (progress || isSettled(state)) return;
      try {
        const result = await session.rows.answer(question);
        if (state.question === question) update({ answer: { question, result }, preview: undefined });
      } catch (error) {
        if (state.question === question) fail(error);
      }
    }),

    preview: latest(async () => {
      const { question, answer } = state;
      if (!canPreview(data) || answer?.question.filters !== question.filters || 'models' in answer.result) return;
      const threshold = question.threshold ?? (prepared.needsThreshold ? undefined : answer.result.threshold);
      if (typeof threshold !== 'number') return;
      const preview = await session.preview(answer.result, threshold, question, prepared).catch(() => undefined);
      if (state.answer === answer && !isSettled(state)) update({ preview });
    }),
  };
}
