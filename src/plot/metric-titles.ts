/** The first few of these that a report has lead the page. */
export const LEADING_METRICS: Record<string, string> = {
  precision: 'Precision',
  recall: 'Recall',
  fBeta: 'F-beta',
  f1: 'F1',
  cost: 'Total cost',
  rocAuc: 'ROC AUC',
  averagePrecision: 'Average precision',
  accuracy: 'Accuracy',
  macroF1: 'Macro F1',
  balancedAccuracy: 'Balanced accuracy',
  mcc: 'MCC',
  macroRocAuc: 'Macro ROC AUC',
  macroAveragePrecision: 'Macro AP',
  microF1: 'Micro F1',
  hammingLoss: 'Hamming loss',
  ece: 'Calibration error',
  kappa: 'Kappa',
  logLoss: 'Log loss',
  brierScore: 'Brier score',
};

export const metricTitle = (name: string): string => LEADING_METRICS[name] ?? name;
