// Small parts that several views use.

import { type ComparisonSectionName, htmlSection, type SectionName } from 'acierto/plot';
import morphdom from 'morphdom';
import type { ComponentChildren } from 'preact';
import { useEffect, useId, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { type Problem, problemOf } from '../problem.js';
import type { Result } from '../types.js';

export const sectionOf = (result: Result, name: SectionName | ComparisonSectionName): string =>
  'models' in result ? htmlSection(result, name as ComparisonSectionName) : htmlSection(result, name as SectionName);

interface MarkupProps {
  /** From acierto/plot, which escapes users' text. */
  markup: string;
  id?: string;
  class?: string;
  /** The parts that act as buttons, and what pressing one does. */
  buttons?: string;
  onPress?: (data: DOMStringMap) => void;
}

/** More buttons than this would be a long way to tab through. The tools reach the same rows and groups. */
const MOST_TAB_STOPS = 25;

/** Only what changed is touched, so the rest is not laid out again and keeps its focus. */
export function Markup({ markup, buttons, onPress, ...attributes }: MarkupProps) {
  const target = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const wanted = Object.assign(document.createElement('div'), { innerHTML: markup });
    const parts = buttons ? wanted.querySelectorAll(buttons) : [];
    for (const part of parts) {
      part.classList.add('pressable');
      if (parts.length > MOST_TAB_STOPS) continue;
      part.setAttribute('tabindex', '0');
      if (part instanceof SVGElement) part.setAttribute('role', 'button');
      part.closest('svg')?.setAttribute('role', 'group');
    }
    const onBeforeElUpdated = (from: Element, to: Element): boolean => !from.isEqualNode(to);
    morphdom(target.current as Element, wanted, { childrenOnly: true, onBeforeElUpdated });
  }, [markup, buttons]);
  const press = (event: MouseEvent | KeyboardEvent): void => {
    const part = (event.target as Element).closest<HTMLElement>('.pressable');
    if (!part || ('key' in event && !['Enter', ' '].includes(event.key))) return;
    event.preventDefault();
    onPress?.(part.dataset);
  };
  return <div {...attributes} ref={target} {...(buttons && { onClick: press, onKeyDown: press })} />;
}

interface MenuProps<T> {
  label: string;
  name?: string;
  value: T;
  items: (readonly [T, string])[];
  onChange: (value: T) => void;
}

/** Its options hold indexes, since a value is not always text. */
export function Menu<T>({ label, name, value, items, onChange }: MenuProps<T>) {
  const id = useId();
  const chosen = Math.max(
    0,
    items.findIndex(([item]) => item === value),
  );
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <select
        id={id}
        name={name}
        value={chosen}
        onChange={(event) => onChange(items[Number(event.currentTarget.value)][0])}
      >
        {items.map(([, words], index) => (
          <option key={index} value={index}>
            {words}
          </option>
        ))}
      </select>
    </div>
  );
}

export function RowCount(props: {
  id: string;
  label: string;
  least: number;
  value: number;
  onChange: (rows: number) => void;
}) {
  return (
    <select
      id={props.id}
      aria-label={props.label}
      value={props.value}
      onChange={(event) => props.onChange(Number(event.currentTarget.value))}
    >
      {[props.least, 1e6, 1e7].map((rows) => (
        <option key={rows} value={rows}>
          {rows < 1e6 ? rows.toLocaleString('en') : `${rows / 1e6} million`} rows
        </option>
      ))}
    </select>
  );
}

/** A box's text is the visitor's while they are in it, and the state's at other times. */
export function useBox(text: string) {
  const ref = useRef<HTMLInputElement>(null);
  const show = (): void => {
    if (ref.current && ref.current !== document.activeElement) ref.current.value = text;
  };
  useLayoutEffect(show);
  return { ref, onBlur: show };
}

export function Table({ label, header, children }: { label: string; header: string[]; children: ComponentChildren }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must reach a table to scroll it.
    <section class="scroll" tabIndex={0} aria-label={label}>
      <table>
        <thead>
          <tr>
            {header.map((name, column) => (
              <th key={column} scope="col">
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>{children}</tbody>
      </table>
    </section>
  );
}

interface ReplyProps<T> {
  /** Called again whenever one of `inputs` changes. */
  request: () => Promise<T>;
  inputs: unknown[];
  children: (value: T) => ComponentChildren;
}

/** A worker's reply. The last one stays, dimmed, until the next has come. */
export function Reply<T>({ request, inputs, children }: ReplyProps<T>) {
  const [reply, setReply] = useState<{ inputs: unknown[]; value?: T; problem?: Problem }>();
  useEffect(() => {
    let isWanted = true;
    request()
      .then(
        (value) => ({ value }),
        (error) => ({ problem: problemOf(error) }),
      )
      .then((ending) => isWanted && setReply({ inputs, ...ending }));
    return () => {
      isWanted = false;
    };
  }, inputs);
  const isBusy = !reply?.inputs.every((input, at) => input === inputs[at]);
  return (
    <div class="reply stack" aria-busy={isBusy}>
      {!reply && (
        <p class="hint" role="status">
          Working…
        </p>
      )}
      {reply && (reply.problem ? <p role="alert">{reply.problem.text}</p> : children(reply.value as T))}
    </div>
  );
}
