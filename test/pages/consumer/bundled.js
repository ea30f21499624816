import * as acierto from 'acierto';
import * as files from 'acierto/files';
import * as plot from 'acierto/plot';
import { show, use } from './use.js';

const worker = new Worker(new URL('./bundled-worker.js', import.meta.url), { type: 'module' });
worker.onmessage = async ({ data }) => show({ page: await use(acierto, files, plot), worker: data });
