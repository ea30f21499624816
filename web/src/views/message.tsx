// Errors and notes, each with buttons for the controls that it names.

import { type Note, type OptionMention, spoken } from 'acierto';
import { useEffect, useRef } from 'preact/hooks';
import { choose } from '../actions.js';
import { type Control, controlOf, holdsColumns } from '../controls.js';
import { type Problem, voice, wordsFor } from '../problem.js';
import { state, update } from '../state.js';

/** Sets the control if the way says to what, and otherwise goes to it. */
function follow({ option, value }: OptionMention): void {
  const control = controlOf(option) as Control;
  update({ panel: control.panel ?? state.panel });
  const field = document.querySelector<HTMLElement>(`#columns [name="${option}"], #${option} > summary`);
  field?.focus();
  if (value !== undefined) choose({ [option]: holdsColumns(control) ? [value] : value });
  else if (control.kind === 'flag') choose({ [option]: true });
  else if (control.kind === 'columns') field?.parentElement?.toggleAttribute('open', true);
}

export function Message({ problem }: { problem: Problem }) {
  const card = useRef<HTMLDivElement>(null);
  useEffect(() => void card.current?.scrollIntoView({ block: 'nearest' }), [problem.text]);
  return (
    <div class="card message" ref={card}>
      <p role="alert">{problem.text}</p>
      {problem.ways.length > 0 && (
        <div class="actions">
          {problem.ways.map((way) => (
            <button type="button" key={wordsFor(way)} onClick={() => follow(way)}>
              {wordsFor(way)}
              {way.value === undefined && controlOf(way.option)?.kind !== 'flag' && '…'}
            </button>
          ))}
        </div>
      )}
    </div>
  );
}

export function Notes({ notes }: { notes: Note[] }) {
  if (notes.length === 0) return null;
  return (
    <section class="card notes lagging" id="notes">
      <h2>Notes</h2>
      <ul>
        {notes.map(({ message, wording = message }) => (
          <li key={message}>{spoken(wording, voice)}</li>
        ))}
      </ul>
    </section>
  );
}
