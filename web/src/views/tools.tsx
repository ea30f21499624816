// The filters in force, and the tools that open one at a time beneath them.

import type { SliceMetric } from 'acierto';
import { useState } from 'preact/hooks';
import { filterBy, unfilter } from '../actions.js';
import { commandFor } from '../command.js';
import { describeCondition, describeValues } from '../question.js';
import { type Answer, type Data, type State, type Tool, update } from '../state.js';
import type { Source } from '../types.js';
import { ModelMenu, Rows } from './rows.js';
import { Menu, Reply, Table } from './widgets.js';

export type ToolProps = State & { source: Source; data: Data; answer: Answer };

const NO_FEATURES = 'The data has no other column with numbers, or with few enough values, to divide the rows by.';
/** A feature with more values gets a menu. */
const MOST_BUTTONS = 12;

function Filters({ data: { session }, question }: ToolProps) {
  const active = question.filters.map(describeCondition);
  return (
    <Reply request={() => session.rows.conditions()} inputs={[session]}>
      {(features) => [
        features.length === 0 && <p key="none">{NO_FEATURES}</p>,
        ...features.map((conditions) => {
          const [{ feature }] = conditions;
          const chosen = conditions.find((condition) => active.includes(describeCondition(condition)));
          const set = (condition: typeof chosen): void => (condition ? filterBy([condition]) : unfilter(feature));
          const items = conditions.map((condition) => [condition, describeValues(condition)] as const);
          return items.length > MOST_BUTTONS ? (
            <div class="fields" key={feature}>
              <Menu label={feature} value={chosen} items={[[undefined, 'Any'], ...items]} onChange={set} />
            </div>
          ) : (
            <fieldset class="actions" key={feature}>
              <legend>{feature}</legend>
              {items.map(([condition, words]) => (
                <button
                  type="button"
                  class="chip"
                  key={words}
                  aria-pressed={condition === chosen}
                  onClick={() => set(condition === chosen ? undefined : condition)}
                >
                  {words}
                </button>
              ))}
            </fieldset>
          );
        }),
      ]}
    </Reply>
  );
}

function Slices(props: ToolProps) {
  const { data, answer, cell } = props;
  const [metric, setMetric] = useState<SliceMetric>('accuracy');
  const metrics: SliceMetric[] = data.prepared.isBinary
    ? ['accuracy', 'recall', 'precision', 'fpr', 'logLoss']
    : ['accuracy', 'logLoss'];
  return (
    <>
      <div class="fields">
        <ModelMenu {...props} />
        <Menu label="Weak in" value={metric} items={metrics.map((name) => [name, name])} onChange={setMetric} />
      </div>
      <Reply
        request={() => data.session.rows.slices(answer.question, cell.model, metric)}
        inputs={[answer, cell.model, metric]}
      >
        {(slices) => {
          if (!slices?.length)
            return <p>{slices ? 'No slice is worse than the rest by more than chance.' : NO_FEATURES}</p>;
          return (
            <Table label="Weak slices" header={['slice', 'rows', metric, 'on the rest', 'adjusted p']}>
              {slices.map(({ conditions, samples, value, rest, adjustedPValue }) => {
                const name = conditions.map(describeCondition).join(' and ');
                return (
                  <tr key={name}>
                    <th scope="row">
                      <button type="button" class="chip" onClick={() => filterBy(conditions)}>
                        {name}
                      </button>
                    </th>
                    <td>{samples.toLocaleString('en')}</td>
                    <td>{value.toFixed(4)}</td>
                    <td>{rest.toFixed(4)}</td>
                    <td>{adjustedPValue < 1e-4 ? '< 0.0001' : adjustedPValue.toFixed(4)}</td>
                  </tr>
                );
              })}
            </Table>
          );
        }}
      </Reply>
    </>
  );
}

function Command({ source, data, answer }: ToolProps) {
  const command = commandFor(source, data, answer);
  const [copied, setCopied] = useState<string>();
  const copy = async (): Promise<void> => {
    // The selection serves where a page may not write to the clipboard.
    getSelection()?.selectAllChildren(document.getElementById('command') as Element);
    await navigator.clipboard?.writeText(command).then(
      () => setCopied(command),
      () => {},
    );
  };
  return (
    <>
      <code id="command" class="lagging">
        {command}
      </code>
      <div class="actions">
        <button type="button" onClick={copy}>
          {copied === command ? 'Copied' : 'Copy'}
        </button>
        <span class="hint">It gives this result, and exits with 1 when the gate fails. Edit the gate to suit.</span>
      </div>
    </>
  );
}

const TOOLS = {
  filters: ['Filter', Filters],
  slices: ['Weak slices', Slices],
  rows: ['Rows', Rows],
  command: ['Command', Command],
} as const;

export function Tools(props: Omit<ToolProps, 'answer'> & Pick<State, 'answer'>) {
  const { tool, question, answer } = props;
  const [title, View] = tool ? TOOLS[tool] : [];
  const remove = (feature: string): void => {
    document.getElementById('filters-button')?.focus();
    unfilter(feature);
  };
  return (
    <>
      <div class="actions tools">
        {Object.entries(TOOLS).map(([name, [words]]) => (
          <button
            type="button"
            key={name}
            id={`${name}-button`}
            aria-expanded={tool === name}
            onClick={() => update({ tool: tool === name ? undefined : (name as Tool) })}
          >
            {words}
          </button>
        ))}
        {question.filters.map((filter) => (
          <button
            type="button"
            class="chip active"
            key={filter.feature}
            aria-label={`Remove the filter ${describeCondition(filter)}`}
            onClick={() => remove(filter.feature)}
          >
            {describeCondition(filter)} ×
          </button>
        ))}
      </div>
      {View && answer && (
        <section class="card stack" id="tool" tabIndex={-1} aria-label={title}>
          <View {...props} answer={answer} />
        </section>
      )}
    </>
  );
}
