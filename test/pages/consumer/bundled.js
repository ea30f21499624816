import * as acierto from 'acierto';
import * as files from 'acierto/files';
import * as plot from 'acierto/plot';
import { show, use, useWorkers } from './use.js';

if (location.search === '?pool') {
  useWorkers(files, () => new Worker(new URL('./bundled-reader.js', import.meta.url), { type: 'module' })).then(show);
} else {
  const worker = new Worker(new URL('./bundled-worker.js', import.meta.url), { type: 'module' });
  worker.onmessage = async ({ data }) => show({ page: await use(acierto, files, plot), worker: data });
}
