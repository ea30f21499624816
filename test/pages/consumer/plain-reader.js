import { serveFiles } from './node_modules/acierto/dist/files.js';

serveFiles();
