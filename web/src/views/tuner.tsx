// A threshold for each model, beta and the two costs.

import { listMetrics, type MetricName } from 'acierto';
import type { JSX } from 'preact';
import { ask, tune } from '../actions.js';
import { pricesOf, reportOf, thresholdOf, USUAL_COSTS } from '../question.js';
import type { Prepared, Question, Result } from '../types.js';
import { Menu, useBox } from './widgets.js';

type BoxProps = { value?: number; onValue: (value: number | undefined) => void } & Pick<
  JSX.IntrinsicElements['input'],
  'id' | 'step' | 'min' | 'placeholder' | 'aria-label'
>;

function NumberBox({ value, onValue, ...attributes }: BoxProps) {
  return (
    <input
      type="number"
      step="any"
      {...attributes}
      {...useBox(Number.isFinite(value) ? String(value) : '')}
      onInput={({ currentTarget: box }) => onValue(box.value === '' ? undefined : box.valueAsNumber)}
    />
  );
}

interface TunerProps {
  question: Question;
  prepared: Prepared;
  result?: Result;
}

function Slider({ model, question, prepared, result }: TunerProps & { model: string }) {
  const isCompared = prepared.models.length > 1;
  const scale = prepared.scales[model];
  const wanted = thresholdOf(question, prepared, model);
  const value =
    typeof wanted === 'number' ? wanted : result && (reportOf(result, model).threshold as number | undefined);
  const set = (threshold: number | undefined): void => {
    if (threshold === undefined) return;
    tune(isCompared ? { thresholds: { ...question.thresholds, [model]: threshold } } : { threshold });
  };
  const of = isCompared ? ` of ${model}` : '';
  const id = isCompared ? `slider-${prepared.models.findIndex(({ name }) => name === model)}` : 'slider';
  return (
    <div class="field slider">
      <label for={id}>Threshold{of}</label>
      <div>
        <input
          type="range"
          id={id}
          {...scale}
          value={Math.min(value ?? scale.min, scale.max)}
          onInput={(event) => set(event.currentTarget.valueAsNumber)}
        />
        <NumberBox
          aria-label={`Exact threshold${of}`}
          step={scale.step}
          placeholder={value === Infinity ? '∞' : 'None'}
          value={value}
          onValue={set}
        />
      </div>
    </div>
  );
}

export function Tuner(props: TunerProps) {
  const { question, prepared, result } = props;
  const [tuned, isCompared] = [Object.keys(prepared.scales), prepared.models.length > 1];
  if (!prepared.isBinary && !isCompared) return null;
  const { beta = 1, costs } = pricesOf(question, prepared);
  const tested = new Set(result && 'models' in result ? result.differences.map(({ metric }) => metric) : []);
  const deciding = listMetrics().filter(
    ({ name }) =>
      tested.has(name) ||
      name === question.metric ||
      (prepared.isBinary && ['precision', 'recall', 'cost'].includes(name)),
  );
  const seek = (goal: 'fBeta' | 'cost', words: string) => (
    <button
      type="button"
      aria-pressed={question.threshold === goal}
      onClick={() => ask({ threshold: goal, thresholds: undefined })}
    >
      {words}
    </button>
  );
  return (
    <section class={isCompared ? 'card tuner compared' : 'card tuner'} id="tuner" aria-label="Decisions">
      {tuned.map((model) => (
        <Slider key={model} model={model} {...props} />
      ))}
      <div class="prices">
        {isCompared && (
          <Menu<MetricName | undefined>
            label="Decide by"
            value={question.metric}
            items={[[undefined, 'Automatic'], ...deciding.map(({ name }) => [name, name] as const)]}
            onChange={(metric) => ask({ metric })}
          />
        )}
        {prepared.isBinary &&
          (
            [
              ['beta', 'Beta', beta, 1],
              ['fp', 'Cost of FP', costs?.fp, USUAL_COSTS.fp],
              ['fn', 'Cost of FN', costs?.fn, USUAL_COSTS.fn],
            ] as const
          ).map(([name, label, value, usual]) => (
            <div class="field price" key={name}>
              <label for={name}>{label}</label>
              <NumberBox
                id={name}
                min={0}
                placeholder={String(usual)}
                value={value}
                onValue={(next) => tune({ [name]: next })}
              />
            </div>
          ))}
        {tuned.length > 0 && (
          <div class="actions">
            {seek('fBeta', `Best F${beta}`)}
            {seek('cost', 'Lowest cost')}
          </div>
        )}
      </div>
    </section>
  );
}
