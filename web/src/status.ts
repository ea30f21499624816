// What the page is doing, and what went wrong.

import { byId } from './dom.js';

/** `asking` waits for a choice of the visitor's. */
export type State = 'empty' | 'loading' | 'asking' | 'error' | 'ready';

export function showState(state: State, message = ''): void {
  document.body.dataset.state = state;
  byId('welcome').hidden = state !== 'empty';
  byId('actions').hidden = state === 'empty';
  byId('progress').hidden = state !== 'loading';
  byId('results').hidden = byId('headline').hidden = state !== 'ready';
  for (const id of ['export-json', 'export-html']) byId<HTMLButtonElement>(id).disabled = state !== 'ready';
  showMessage(message);
}

/** The library's messages put options in backticks. */
function showMessage(message: string): void {
  const parts = message
    .split(/`([\w-]+)`/)
    .map((part, index) => (index % 2 ? Object.assign(document.createElement('code'), { textContent: part }) : part));
  byId('message').hidden = !message;
  byId('message').replaceChildren(...parts);
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

export function showError(error: unknown): void {
  showState('error', messageOf(error));
  // Most ways out of a refusal are among these options.
  byId<HTMLDetailsElement>('more').open = true;
}

/** Without a share, the bar shows only that work goes on. */
export function showProgress(text: string, share?: number): void {
  byId('progress-text').textContent = text;
  if (share === undefined) byId('progress-bar').removeAttribute('value');
  else byId<HTMLProgressElement>('progress-bar').value = share;
}
