// The form that says which column plays which role.

import type { Label } from 'acierto';
import { byId } from './dom.js';
import type { Layout, Settings } from './settings.js';

export const form = byId<HTMLFormElement>('columns');
const select = (name: string) => form.elements.namedItem(name) as HTMLSelectElement;
const pickers = [byId<HTMLDetailsElement>('scores'), byId<HTMLDetailsElement>('by')];

/** Options hold indexes into these, since a label is not always text and a column's name may be empty. */
let columns: string[] = [];
let classes: readonly Label[] = [];
const MAX_LISTED_CLASSES = 1000;

function fill(name: string, none: string, choices: readonly Label[], chosen?: Label): void {
  const options = choices.map((choice, index) => new Option(String(choice), String(index), false, choice === chosen));
  select(name).replaceChildren(new Option(none, ''), ...options);
}

/** Multilabel truth and predictions may have a column for each label. */
function allowIndicators(): void {
  for (const role of ['truth', 'predicted']) select(role).multiple = new FormData(form).has('multilabel');
}

export function showColumns(layout: Layout): void {
  columns = layout.columns;
  allowIndicators();
  for (const role of ['truth', 'predicted', 'confidence', 'weights'] as const)
    fill(role, role === 'truth' ? 'Choose…' : 'None', columns, [layout.roles[role]].flat()[0]);
  for (const { id } of pickers) {
    const boxes = columns.map((column, index) => {
      const checked = !!layout.roles[id as 'scores' | 'by']?.includes(column);
      const label = document.createElement('label');
      label.append(
        Object.assign(document.createElement('input'), { type: 'checkbox', name: id, value: index, checked }),
        column,
      );
      return label;
    });
    byId(id).children[1].replaceChildren(...boxes);
  }
  showClasses([]);
  summarisePickers();
}

export function showClasses(labels: readonly Label[], positive?: Label): void {
  classes = labels.slice(0, MAX_LISTED_CLASSES);
  fill('positive', positive === undefined ? 'None' : `${positive} (assumed)`, classes);
}

const ticked = (name: string): string[] =>
  new FormData(form)
    .getAll(name)
    .filter(Boolean)
    .map((index) => columns[Number(index)]);

function summarisePickers(): void {
  for (const picker of pickers) picker.children[0].textContent = ticked(picker.id).join(', ') || 'None';
}

export function readSettings(): Settings {
  const data = new FormData(form);
  const text = (name: string): string | undefined => String(data.get(name) ?? '').trim() || undefined;
  const chosen = <T>(name: string, choices: readonly T[]): T | undefined => choices[Number(text(name))];
  const [truth, predicted, scores, by] = ['truth', 'predicted', 'scores', 'by'].map((role) =>
    ticked(role).length > 0 ? ticked(role) : undefined,
  );
  const [confidence, weights] = ['confidence', 'weights'].map((role) => chosen(role, columns));
  const labels = text('labels')
    ?.split(',')
    .map((label) => label.trim());
  return {
    roles: { truth, predicted, scores, confidence, weights, by },
    reading: { encoding: text('encoding'), similarLabels: text('similarLabels') as 'merge' | 'keep' | undefined },
    options: {
      labels: labels?.map((label) => (/^(0|-?[1-9]\d*)$/.test(label) ? Number(label) : label)),
      positive: chosen('positive', classes),
      logits: data.has('logits') || undefined,
      multilabel: data.has('multilabel') || undefined,
      labelLists: data.has('labelLists') || undefined,
      missing: data.has('missing') ? 'skip' : undefined,
      intervals: data.has('intervals') || undefined,
    },
  };
}

export function onColumnsChange(listener: (field: string) => void): void {
  form.addEventListener('submit', (event) => event.preventDefault());
  form.addEventListener('change', ({ target }) => {
    const { name } = target as HTMLInputElement;
    if (name === 'truth') showClasses([]);
    if (name === 'multilabel') allowIndicators();
    summarisePickers();
    listener(name);
  });
  for (const picker of pickers) {
    // A picker closes like a menu: on Escape, or when a click or the focus goes elsewhere.
    for (const type of ['pointerdown', 'focusin'])
      document.addEventListener(type, ({ target }) => {
        if (!picker.contains(target as Node)) picker.open = false;
      });
    picker.addEventListener('keydown', ({ key }) => {
      if (key !== 'Escape') return;
      picker.open = false;
      (picker.children[0] as HTMLElement).focus();
    });
  }
}
