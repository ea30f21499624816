// What an application does with the package. Each way of embedding runs this, and must get the same answers.

export async function use({ defaultEngine, evaluate, f1, rocAuc }, { evaluateFile }, { rocChart }) {
  const [truth, scores] = [Uint8Array.of(1, 0, 1, 0), Float32Array.of(0.9, 0.6, 0.4, 0.1)];
  const read = (name, text) =>
    evaluateFile(new File([text], name)).then(
      (report) => report.metrics.accuracy,
      (error) => error.message,
    );
  return {
    engine: defaultEngine(),
    f1: f1(truth, [1, 1, 1, 0]),
    rocAuc: rocAuc(truth, scores),
    chart: rocChart(evaluate({ truth, scores })).includes('AUC 0.7500'),
    csv: await read('run.csv', 'truth,predicted\na,a\na,b\nb,b\nb,b\n'),
    jsonl: await read('run.jsonl', '{"truth":1,"predicted":1}\n{"truth":0,"predicted":1}\n'),
  };
}

export function show(result) {
  document.body.append(Object.assign(document.createElement('output'), { textContent: JSON.stringify(result) }));
}

/** Reads a large file with a pool of workers that `start` makes, and says whether that differs from reading it alone. */
export async function useWorkers({ evaluateFile, loadFile, WorkerPool }, start) {
  const line = (row) => `${'x'.repeat(990)},${row % 2},${(row % 97) / 97}\n`;
  const block = new Blob(Array.from({ length: 1000 }, (_, row) => line(row)));
  const parts = ['text,truth,score\n', ...Array(70).fill(block)];
  const file = new File(parts, 'run.csv');
  let pieces = 0;
  const workers = new WorkerPool(() => {
    const worker = start();
    worker.addEventListener('message', ({ data }) => (pieces += data.outcome ? 1 : 0));
    return worker;
  }, 2);
  const alone = JSON.stringify(await evaluateFile(file));
  let isSame = true;
  // The worker may still be starting when the first call ends.
  for (let attempt = 0; attempt < 50 && pieces === 0; attempt++)
    isSame &&= JSON.stringify(await evaluateFile(file, { workers })) === alone;
  const loaded = (await loadFile(file, { workers })).columns.scores.length;
  const faulty = new File([...parts, 'x,1,\n'], 'run.csv');
  const faultLine = await loadFile(faulty, { workers }).catch(({ location }) => location.line);
  workers.close();
  return { isSame, didWork: pieces > 0, loaded, faultLine, crossOriginIsolated };
}
