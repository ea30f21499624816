import * as files from './node_modules/acierto/dist/files.js';
import * as acierto from './node_modules/acierto/dist/index.js';
import * as plot from './node_modules/acierto/dist/plot.js';
import { show, use, useWorkers } from './use.js';

if (location.search === '?pool') {
  useWorkers(files, () => new Worker(new URL('./plain-reader.js', import.meta.url), { type: 'module' })).then(show);
} else {
  const worker = new Worker(new URL('./plain-worker.js', import.meta.url), { type: 'module' });
  worker.onmessage = async ({ data }) => show({ page: await use(acierto, files, plot), worker: data });
}
