// The form that says which column plays which role, and how the source is read.

import type { Label } from 'acierto';
import { useEffect, useRef } from 'preact/hooks';
import { choose } from '../actions.js';
import { type Control, type ControlName, controls } from '../controls.js';
import { nameOf } from '../saving.js';
import { type State, update } from '../state.js';
import type { Role, Source } from '../types.js';
import { Markup, Menu, sectionOf, useBox } from './widgets.js';

const PANELS = { options: 'More options', reading: 'Reading' } as const;

interface FieldProps {
  name: ControlName;
  control: Control;
  state: State;
}

/** Shows the columns that were read, or until then those that were chosen. */
function Picker({ name, control, state: { choices, loaded, outline, data } }: FieldProps) {
  const picker = useRef<HTMLDetailsElement>(null);
  useEffect(() => {
    const leave = ({ target }: Event): void => {
      if (!picker.current?.contains(target as Node)) picker.current?.removeAttribute('open');
    };
    for (const type of ['pointerdown', 'focusin']) document.addEventListener(type, leave);
    return () => {
      for (const type of ['pointerdown', 'focusin']) document.removeEventListener(type, leave);
    };
  }, []);
  const found = (loaded ?? data?.prepared)?.roles ?? {};
  const ticked = loaded?.roles[name as Role] ?? choices[name as Role] ?? found[name as Role] ?? [];
  const columns =
    name === 'id' ? [...new Set(outline?.files.flatMap((file) => file?.columns ?? []))] : (outline?.columns ?? []);
  const toggle = (column: string): void => {
    const isSole = name === 'truth' && !choices.multilabel;
    const next = columns.filter((other) =>
      other === column ? !ticked.includes(other) : !isSole && ticked.includes(other),
    );
    // Predicted labels that were found by their name stay when scores are added.
    const kept = name === 'scores' && { predicted: choices.predicted ?? found.predicted };
    choose({ ...kept, [name]: next });
    if (isSole) close();
  };
  const close = (): void => {
    picker.current?.removeAttribute('open');
    picker.current?.querySelector('summary')?.focus();
  };
  return (
    <div class="field">
      <span id={`${name}-label`}>{control.label}</span>
      <details class="picker" id={name} ref={picker} onKeyDown={({ key }) => key === 'Escape' && close()}>
        <summary aria-describedby={`${name}-label`}>
          {ticked.join(', ') || (name === 'truth' ? 'Automatic' : 'None')}
        </summary>
        <fieldset aria-labelledby={`${name}-label`}>
          {columns.map((column) => (
            <label key={column}>
              <input type="checkbox" checked={ticked.includes(column)} onChange={() => toggle(column)} />
              {column}
            </label>
          ))}
        </fieldset>
      </details>
    </div>
  );
}

function parse(text: string, { kind }: Control): unknown {
  if (text === '') return undefined;
  if (kind !== 'labels') return kind === 'number' ? Number(text) : text;
  const labels = text.split(',').map((label) => label.trim());
  return labels.map((label) => (/^(0|-?[1-9]\d*)$/.test(label) ? Number(label) : label));
}

function TextField({ name, control, state }: FieldProps) {
  return (
    <label class="field">
      {control.label}
      <input
        {...useBox([state.choices[name] ?? []].flat().join(', '))}
        name={name}
        placeholder={control.placeholder}
        autocomplete="off"
        inputMode={control.kind === 'number' ? 'decimal' : undefined}
        onChange={(event) => choose({ [name]: parse(event.currentTarget.value.trim(), control) })}
      />
    </label>
  );
}

function Field(props: FieldProps) {
  const { name, control, state } = props;
  const { label, kind, values = [] } = control;
  const value = state.choices[name];
  const set = (next: unknown): void => choose({ [name]: next });
  const menu = (none: string, items: (readonly [unknown, string])[], chosen: unknown = value, onChange = set) => (
    <Menu label={label} name={name} value={chosen} items={[[undefined, none], ...items]} onChange={onChange} />
  );
  const named = (items: readonly Label[] = []) => items.map((item) => [item, String(item)] as const);
  switch (kind) {
    case 'columns':
      return <Picker {...props} />;
    case 'column':
      return menu('None', [...named(state.outline?.columns), ...values], (value as string[])?.[0], (column) =>
        set(column && [column]),
      );
    case 'class': {
      const { result } = state.answer ?? {};
      const { positive } = (result && 'models' in result ? Object.values(result.models)[0] : result) ?? {};
      const isAssumed = positive !== undefined && value === undefined;
      return menu(isAssumed ? `${positive} (assumed)` : 'None', named((state.loaded ?? state.data?.prepared)?.classes));
    }
    case 'menu':
      return menu('Automatic', values);
    case 'flag':
      return (
        <label>
          <input
            type="checkbox"
            name={name}
            checked={!!value}
            onChange={() => set(value ? undefined : (values[0]?.[0] ?? true))}
          />
          {label}
        </label>
      );
    default:
      return <TextField {...props} />;
  }
}

export function ColumnsForm(state: State & { source: Source }) {
  const { source, answer, loaded, panel } = state;
  const title = useRef<HTMLHeadingElement>(null);
  useEffect(() => title.current?.focus({ preventScroll: true }), [source]);
  const fields = (place: Control['panel'], areFlags = false) =>
    controls
      .filter(([, control]) => control.panel === place && (control.kind === 'flag') === areFlags)
      .map(([name, control]) => <Field key={name} name={name} control={control} state={state} />);
  return (
    <section class="card" id="columns" aria-labelledby="source-name">
      <div class="source">
        <h2 id="source-name" tabIndex={-1} ref={title}>
          {nameOf(source)}
        </h2>
        {answer && <Markup id="headline" markup={sectionOf(answer.result, 'headline')} />}
      </div>
      <div class="fields">{fields(undefined)}</div>
      <div class="more">
        {Object.entries(PANELS).map(([name, words]) => (
          <button
            type="button"
            key={name}
            aria-expanded={panel === name}
            onClick={() => update({ panel: panel === name ? undefined : (name as Control['panel']) })}
          >
            {words}
          </button>
        ))}
        <span class="hint" id="remarks">
          {loaded?.remarks.join(' ')}
        </span>
      </div>
      {panel && <div class="fields">{fields(panel)}</div>}
      {panel && <div class="checks">{fields(panel, true)}</div>}
    </section>
  );
}
