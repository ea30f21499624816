import { serveFiles } from 'acierto/files';

serveFiles();
