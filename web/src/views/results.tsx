import type { Comparison, Report } from 'acierto';
import { type ComparisonSectionName, chartsFor, confusionChart, htmlSection, type SectionName } from 'acierto/plot';
import { useMemo } from 'preact/hooks';
import { filterBy } from '../actions.js';
import { type Data, isSettled, type State } from '../state.js';
import type { Source } from '../types.js';
import { Notes } from './message.js';
import { showRows } from './rows.js';
import { Tools } from './tools.js';
import { Tuner } from './tuner.js';
import { Markup, sectionOf } from './widgets.js';

/** A cell of a matrix shows its rows, and a group becomes a filter. */
function pressesOn(report: Report, model?: string) {
  return {
    buttons: '[data-predicted], [data-group]',
    onPress({ truth, predicted, group }: DOMStringMap): void {
      if (group === undefined)
        showRows({ model, truth: report.labels[Number(truth)], predicted: report.labels[Number(predicted)] });
      else
        filterBy(
          Object.entries(report.groups?.[Number(group)].group ?? {}).map(([feature, value]) => ({ feature, value })),
        );
    },
  };
}

function Chart({ name, svg, report, model }: { name: string; svg: string; report?: Report; model?: string }) {
  return (
    <figure class="card" data-chart={name}>
      <Markup markup={svg} {...(report && pressesOn(report, model))} />
    </figure>
  );
}

function Section({ of, name }: { of: Report | Comparison; name: SectionName | ComparisonSectionName }) {
  const markup = useMemo(() => sectionOf(of, name), [of, name]);
  const presses = name === 'groups' && !('models' in of) && pressesOn(of);
  return <Markup id={`${name}-section`} class="stack lagging" markup={markup} {...presses} />;
}

/** The tiles and charts follow `live`, and the tables wait for the whole report. */
function ReportView({ report, live }: { report: Report; live: Report }) {
  const charts = useMemo(() => Object.entries(chartsFor(live)), [live]);
  if (report.samples === 0) return <p class="card">No row meets all the filters.</p>;
  return (
    <>
      <Markup id="summary" markup={htmlSection(live, 'summary')} />
      <div class="charts">
        {charts.map(([name, svg]) => (
          <Chart key={name} name={name} svg={svg} report={live} />
        ))}
      </div>
      <Notes notes={report.notes} />
      {(['folds', 'classes', 'groups', 'metrics'] as const).map((name) => (
        <Section key={name} of={report} name={name} />
      ))}
    </>
  );
}

function ComparisonView({ comparison }: { comparison: Comparison }) {
  const charts = useMemo(
    () => [
      ...Object.entries(chartsFor(comparison)).map(([name, svg]) => <Chart key={name} name={name} svg={svg} />),
      ...Object.entries(comparison.models)
        .filter(([, report]) => report.confusions)
        .map(([model, report]) => (
          <Chart
            key={`of ${model}`}
            name="confusion"
            svg={confusionChart(report, { title: model })}
            report={report}
            model={model}
          />
        )),
    ],
    [comparison],
  );
  return (
    <>
      <Section of={comparison} name="verdict" />
      <Section of={comparison} name="models" />
      <div class="charts lagging">{charts}</div>
      <Notes notes={comparison.notes} />
      <Section of={comparison} name="changes" />
      <div class="actions">
        {comparison.changes.flatMap(({ a, b }) => [
          <button type="button" key={`${b} fixes ${a}`} onClick={() => showRows({ model: a, rightIn: b })}>
            Rows that {b} fixes in {a}
          </button>,
          <button type="button" key={`${b} breaks ${a}`} onClick={() => showRows({ model: b, rightIn: a })}>
            Rows that {b} breaks in {a}
          </button>,
        ])}
      </div>
      {(['differences', 'thresholds', 'folds', 'groups'] as const).map((name) => (
        <Section key={name} of={comparison} name={name} />
      ))}
    </>
  );
}

export function Results(state: State & { source: Source; data: Data }) {
  const { data, answer, preview, question, progress, problem } = state;
  const result = answer?.result;
  const live = result && !('models' in result) ? (preview ?? result) : undefined;
  const isOutdated = !!problem || answer?.question.filters !== question.filters;
  return (
    <div
      class={isOutdated ? 'stack outdated' : 'stack'}
      id="results"
      inert={!!progress}
      aria-busy={!isSettled(state)}
      data-threshold={live?.threshold}
    >
      <Tuner question={question} prepared={data.prepared} result={result} />
      <Tools {...state} />
      {result &&
        ('models' in result ? (
          <ComparisonView comparison={result} />
        ) : (
          <ReportView report={result} live={preview ?? result} />
        ))}
    </div>
  );
}
