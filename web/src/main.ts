// Ties the controls to an analysis: open a source, choose columns, load, tune, export.

import { type Report, toJson } from 'acierto';
import { htmlReport } from 'acierto/plot';
import { Analysis, type View } from './analysis.js';
import { form, onColumnsChange, readSettings, showClasses, showColumns } from './columns-form.js';
import { byId, download } from './dom.js';
import { toggleRace } from './race-panel.js';
import { showResults } from './results.js';
import type { Settings, Source, Tuning } from './settings.js';
import { showError, showProgress, showState } from './status.js';
import { onTune, readPrices, showThreshold, spanScores } from './tuner.js';

let source: Source;
let analysis: Analysis | undefined;
/** The goal whose threshold the controls already show. */
let shownGoal: Tuning['threshold'] | undefined;

const sourceName = (): string =>
  Array.isArray(source) ? source.map(({ name }) => name).join(' and ') : 'Sample: card payments';

function showView({ report, tuning, isSettled }: View): void {
  if (typeof tuning?.threshold === 'object' && tuning.threshold !== shownGoal)
    showThreshold(report.threshold as number);
  shownGoal = tuning?.threshold;
  showResults(report, { beta: tuning?.beta, costs: tuning?.costs }, isSettled);
}

/** Drops whatever was under way, and runs `work` on new workers. */
function restart(work: (started: Analysis) => Promise<void>): void {
  analysis?.close();
  analysis = new Analysis(showView, showError);
  showState('loading');
  showProgress('Opening');
  work(analysis).catch(showError);
}

async function inspect(started: Analysis): Promise<void> {
  const layout = await started.inspect(source, readSettings().reading);
  showColumns(layout);
  if (layout.columns.length === 1)
    throw new Error(`${sourceName()} has one column. Choose the file of truth and the file of predictions together.`);
  await load(started);
}

async function load(started: Analysis): Promise<void> {
  const settings = readSettings();
  const { truth, predicted, scores } = settings.roles;
  if (truth === undefined) return showState('asking', 'Choose the column that holds the truth.');
  if (predicted === undefined && !scores)
    return showState('asking', 'Choose a column of predicted labels, or of scores.');

  const result = await started.load(
    source,
    settings,
    (text, share) => started === analysis && showProgress(text, share),
  );
  if (Array.isArray(result)) {
    showClasses(result);
    return showState('asking', 'Choose the positive class: the one that a high score stands for.');
  }
  if (settings.options.positive === undefined) showClasses(result.labels, result.positive);
  byId('results').classList.toggle('with-intervals', !!result.intervals);
  await present(started, result, settings);
  const hidesSlider = result.task === 'binary' && predicted && scores;
  showState(
    'ready',
    hidesSlider ? 'The counts are of the predicted labels. To try thresholds, set Predicted label to None.' : '',
  );
}

/** A threshold decides the labels only where binary scores are all there is. */
async function present(started: Analysis, report: Report, { roles, options }: Settings): Promise<void> {
  const table = report.task === 'binary' && roles.predicted === undefined ? report.curves?.rankings[0] : undefined;
  byId('tuner').hidden = !table;
  if (!table) return showView({ report, isSettled: true });

  if (options.positive === undefined) showClasses(report.labels, table.label);
  spanScores(table.threshold);
  // Scores that are not probabilities have no natural threshold to start from.
  const threshold = 'logLoss' in report.metrics ? (options.logits ? 0 : 0.5) : { maximize: 'f1' };
  if (typeof threshold === 'number') showThreshold(threshold);
  await started.startTuning(table.label, { threshold, ...(readPrices() ?? { costs: { fp: 1, fn: 1 } }) });
}

function open(opened: Source): void {
  source = opened;
  form.reset();
  form.hidden = false;
  byId<HTMLDetailsElement>('more').open = false;
  byId('source-name').textContent = sourceName();
  showColumns({ columns: [], roles: {} });
  restart(inspect);
  byId('source-name').focus();
}

function startOver(): void {
  analysis?.close();
  form.hidden = true;
  showState('empty');
  byId('choose-file').focus();
}

async function save(format: 'json' | 'html'): Promise<void> {
  const { report, tuning } = await (analysis as Analysis).settled();
  const name = `${Array.isArray(source) ? source[0].name.replace(/\.\w+(\.gz)?$/, '') : 'sample'}-report.${format}`;
  if (format === 'json') download(name, 'application/json', toJson(report));
  else
    download(
      name,
      'text/html',
      htmlReport(report, { subtitle: sourceName(), beta: tuning?.beta, costs: tuning?.costs }),
    );
}

const fileInput = byId<HTMLInputElement>('file');
byId('choose-file').onclick = () => fileInput.click();
fileInput.onchange = () => {
  if (fileInput.files?.length) open([...fileInput.files]);
  fileInput.value = '';
};
document.ondragover = (event) => {
  event.preventDefault();
  document.body.classList.add('dragging');
};
document.ondragleave = () => document.body.classList.remove('dragging');
document.ondrop = (event) => {
  event.preventDefault();
  document.body.classList.remove('dragging');
  if (event.dataTransfer?.files.length) open([...event.dataTransfer.files]);
};
byId('sample').onclick = () => open({ sampleRows: Number(byId<HTMLSelectElement>('sample-rows').value) });
byId('start-over').onclick = startOver;
byId('cancel').onclick = startOver;
byId('export-json').onclick = () => save('json').catch(showError);
byId('export-html').onclick = () => save('html').catch(showError);
byId('race-start').onclick = toggleRace;
onColumnsChange((field) => restart(field === 'encoding' ? inspect : load));
onTune((change) => analysis?.tune(change));
