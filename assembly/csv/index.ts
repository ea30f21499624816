// The CSV scanner. It is embedded apart from the other kernels, so that only code that reads files carries it.

export { parseDecimals } from './decimals';
export { endsInQuotes, findCells, findRows, lineCount, linesBefore, numberLines, raggedCells, raggedStart, strayQuote } from './structure';
export { codeTexts, prepareTexts, textCount } from './texts';
