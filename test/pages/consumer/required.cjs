const entries = [require('acierto'), require('acierto/files'), require('acierto/plot')];
require('acierto/node');

import('./use.js').then(async ({ use }) => console.log(JSON.stringify(await use(...entries))));
