import { useEffect, useRef, useState } from 'preact/hooks';
import { add, cancel, drop, fail, open } from '../actions.js';
import { chosenFiles } from '../dropped.js';
import { save } from '../saving.js';
import { isSettled, type State } from '../state.js';
import type { Files } from '../types.js';
import { ColumnsForm } from './columns-form.js';
import { Message } from './message.js';
import { Race } from './race.js';
import { Results } from './results.js';
import { RowCount } from './widgets.js';

function FileInput({ id, onFiles }: { id: string; onFiles: (files: Files) => void }) {
  return (
    <input
      type="file"
      id={id}
      multiple
      hidden
      ref={(input) => void input?.toggleAttribute('webkitdirectory', id === 'folder')}
      onChange={({ currentTarget: input }) => {
        if (input.files?.length) chosenFiles([...input.files]).then(onFiles, fail);
        input.value = '';
      }}
    />
  );
}

const browse = (id: string) => () => document.getElementById(id)?.click();

function Welcome() {
  const [sampleRows, setSampleRows] = useState(1_000_000);
  const first = useRef<HTMLButtonElement>(null);
  useEffect(() => first.current?.focus({ focusVisible: false } as FocusOptions), []);
  return (
    <section class="card welcome">
      <h2>See where your classifier goes wrong</h2>
      <p>
        Drop files or a folder of predictions anywhere on this page. They are read here, and nothing leaves your
        browser.
      </p>
      <div class="actions">
        <button type="button" class="primary" ref={first} onClick={browse('file')}>
          Choose files
        </button>
        <button type="button" onClick={browse('folder')}>
          Choose a folder
        </button>
        <span class="joined">
          <button type="button" id="sample" onClick={() => open({ sampleRows })}>
            Try sample data
          </button>
          <RowCount
            id="sample-rows"
            label="Rows of sample data"
            least={10_000}
            value={sampleRows}
            onChange={setSampleRows}
          />
        </span>
      </div>
      <p class="hint">
        CSV, TSV, JSON Lines, Parquet, Arrow, .npy or .xlsx, with truth and the labels or scores of one model or
        several.
      </p>
    </section>
  );
}

function Progress({ text, share }: NonNullable<State['progress']>) {
  return (
    <section class="card progress">
      <span id="progress-text" role="status">
        {text}
      </span>
      <progress key={share === undefined} aria-labelledby="progress-text" value={share} />
      <button type="button" id="cancel" onClick={cancel}>
        Cancel
      </button>
    </section>
  );
}

export function App(state: State) {
  const { source, problem, progress, data, isDragging } = state;
  return (
    <main class={isDragging ? 'page stack dragging' : 'page stack'}>
      <header class="bar">
        <h1>
          <img src={new URL('../../icon.svg', import.meta.url).href} alt="" width="24" height="24" /> acierto{' '}
          <span>explorer</span>
        </h1>
        {source && (
          <div class="actions">
            <button type="button" onClick={() => open()}>
              New data
            </button>
            {'files' in source && (
              <button type="button" onClick={browse('added')}>
                Add files
              </button>
            )}
            {(['json', 'html'] as const).map((format) => (
              <button type="button" key={format} disabled={!!problem} onClick={() => save(format).catch(fail)}>
                Export {format.toUpperCase()}
              </button>
            ))}
          </div>
        )}
        <FileInput id="file" onFiles={drop} />
        <FileInput id="folder" onFiles={open} />
        <FileInput id="added" onFiles={add} />
      </header>
      {problem && <Message problem={problem} />}
      {source ? <ColumnsForm {...state} source={source} /> : <Welcome />}
      {source && !problem && !isSettled(state) && <Progress {...(progress ?? { text: 'Counting' })} />}
      {source && data && <Results {...state} source={source} data={data} />}
      <Race />
    </main>
  );
}
