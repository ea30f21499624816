// A worker thread of the pool.

import { type MessagePort, workerData } from 'node:worker_threads';
import { filesTask } from '../files/driver/piece-reader.js';
import { type CrewInput, crewSession } from '../parallel/crew.js';
import { serve } from '../parallel/serve.js';
import { pathInput } from './paths.js';

const port: MessagePort = workerData;
const tasks = {
  files: filesTask(pathInput),
  engine: async (input: CrewInput) => crewSession((await import('../report/score-jobs.js')).SCORE_JOBS, input),
};

port.on(
  'message',
  serve(tasks, (reply, transfer) => port.postMessage(reply, transfer)),
);
