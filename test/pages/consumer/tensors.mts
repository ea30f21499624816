import { Tensor as TransformersTensor } from '@huggingface/transformers';
import { argmax, evaluate } from 'acierto';
import { Tensor as OnnxTensor } from 'onnxruntime-common';

const logits = Float32Array.of(2, 0, 0, 0, 2, 0, 0, 2, 1, 0, 0, 2);
const labels = BigInt64Array.of(0n, 1n, 2n, 2n);
const halves = Uint16Array.from(logits, (logit) => [0, 0x3c00, 0x4000][logit]);
const outputs: Record<string, OnnxTensor> = { logits: new OnnxTensor('float32', logits, [4, 3]) };
const truth = new TransformersTensor('int64', labels, [4]);
const scores = new TransformersTensor('float32', logits, [4, 3]);

const reports = [
  evaluate({ truth: new OnnxTensor('int64', labels, [4]), scores: outputs.logits }, { logits: true }),
  evaluate({ truth: labels, scores: new OnnxTensor('float16', halves, [4, 3]) }, { logits: true }),
  evaluate({ truth, scores }, { logits: true }),
  evaluate({ truth: truth.view(2, 2), scores: scores.view(2, 2, 3) }, { logits: true, elementwise: true }),
  evaluate({ truth, predicted: argmax(scores) }),
];
console.log(JSON.stringify(reports.map(({ metrics }): number => metrics.accuracy)));
