import { startSpareFor } from '../node/spare-worker.js';

const words = process.argv.slice(2);
startSpareFor(words);
import('./run.js').then(({ main }) => main(words));
