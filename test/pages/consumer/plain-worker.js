import * as files from './node_modules/acierto/dist/files.js';
import * as acierto from './node_modules/acierto/dist/index.js';
import * as plot from './node_modules/acierto/dist/plot.js';
import { use } from './use.js';

use(acierto, files, plot).then((result) => postMessage(result));
