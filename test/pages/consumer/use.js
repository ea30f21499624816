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
