import * as acierto from 'acierto';
import * as files from 'acierto/files';
import * as plot from 'acierto/plot';
import { use } from './use.js';

use(acierto, files, plot).then((result) => postMessage(result));
