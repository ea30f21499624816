// The scanner of CSV and JSON Lines. It is embedded apart from the other kernels, so that only code that reads files carries it.

export { parseDecimals } from './decimals';
export * from './json';
export { indexLines, linesBefore, numberLines } from './lines';
export { hasEscapedQuote } from './quotes';
export { findRows, narrowCodes, passedCount, raggedCount, wipePassed } from './rows';
export { endsInQuotes, findCells, hasOddQuotes, hasQuotedBreaks, rowCount, strayQuote, unindexed } from './structure';
export { codeTexts, prepareTexts, textCount } from './texts';

// Exported only so that they are not inlined: as functions of their own, their loops keep everything in registers.
export { parseLong, parseShort } from './decimals';
export { findAnyCells, findPlainCells } from './structure';
export { codeKnown, codeSingles } from './texts';
export { ACIERTO } from '../constants';
