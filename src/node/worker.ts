// A worker thread of the pool.

import { type MessagePort, workerData } from 'node:worker_threads';
import { filesTask } from '../files/driver/piece-reader.js';
import { serve } from '../parallel/serve.js';
import { pathInput } from './paths.js';

const port: MessagePort = workerData;
const tasks = { files: filesTask(pathInput) };

port.on(
  'message',
  serve(tasks, (reply, transfer) => port.postMessage(reply, transfer)),
);
