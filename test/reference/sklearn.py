"""Freezes scikit-learn's answers on seeded rows: python test/reference/sklearn.py.

The rows stay clear of the differences in docs/conventions.md, which have tests of their own.
"""

import json
import sys
from pathlib import Path

sys.path.remove(str(Path(__file__).resolve().parent))  # or this file would be imported as sklearn

import numpy as np
import sklearn
import sklearn.metrics as sk
from scipy.special import softmax
from sklearn.calibration import calibration_curve

ROWS = 60
BETA = 2
TOP_K = 2
MAX_FPR = 0.3
random = np.random.default_rng(7)

RATES = {
    "Precision": sk.precision_score,
    "Recall": sk.recall_score,
    "F1": sk.f1_score,
    "FBeta": lambda *columns, **options: sk.fbeta_score(*columns, beta=BETA, **options),
    "Jaccard": sk.jaccard_score,
}


def averaged(truth, predicted, weights, averages=("macro", "micro", "weighted")):
    return {
        average + name: rate(truth, predicted, average=average, sample_weight=weights, zero_division=0)
        for average in averages
        for name, rate in RATES.items()
    }


def by_class(truth, predicted, weights):
    columns = sk.precision_recall_fscore_support(truth, predicted, sample_weight=weights, zero_division=0)
    return dict(zip(["precision", "recall", "f1", "support"], columns))


def of_labels(truth, predicted, weights):
    def of(metric, **options):
        return metric(truth, predicted, sample_weight=weights, **options)

    metrics = averaged(truth, predicted, weights) | {
        "accuracy": of(sk.accuracy_score),
        "balancedAccuracy": of(sk.balanced_accuracy_score),
        "majorityAccuracy": max(sk.accuracy_score(truth, np.full(ROWS, label), sample_weight=weights) for label in truth),
        "mcc": of(sk.matthews_corrcoef),
        "kappa": of(sk.cohen_kappa_score),
        "linearKappa": of(sk.cohen_kappa_score, weights="linear"),
        "quadraticKappa": of(sk.cohen_kappa_score, weights="quadratic"),
    }
    matrix = of(sk.confusion_matrix)
    if len(matrix) == 2:
        metrics |= {name[0].lower() + name[1:]: of(rate) for name, rate in RATES.items()}
        metrics |= dict(zip(["positiveLikelihoodRatio", "negativeLikelihoodRatio"], of(sk.class_likelihood_ratios)))
        metrics |= {
            "specificity": of(sk.recall_score, pos_label=0),
            "npv": of(sk.precision_score, pos_label=0),
            "fpr": of(sk.confusion_matrix, normalize="true")[0, 1],
            "fnr": of(sk.confusion_matrix, normalize="true")[1, 0],
            "youden": of(sk.balanced_accuracy_score, adjusted=True),
            "markedness": of(sk.precision_score) + of(sk.precision_score, pos_label=0) - 1,
            "prevalence": np.average(truth, weights=weights),
            "selectionRate": np.average(predicted, weights=weights),
        }
    return {"metrics": metrics, "matrix": matrix, "classes": by_class(truth, predicted, weights)}


def of_probabilities(truth, scores, weights):
    losses = {"logLoss": sk.log_loss, "brierScore": sk.brier_score_loss, "d2LogLoss": sk.d2_log_loss_score, "d2Brier": sk.d2_brier_score}
    metrics = {name: loss(truth, scores, sample_weight=weights) for name, loss in losses.items()}
    if weights is None:  # calibration_curve takes none
        came_true, confidence = (truth, scores) if scores.ndim == 1 else (scores.argmax(1) == truth, scores.max(1))
        gaps = np.abs(np.subtract(*calibration_curve(came_true, confidence, n_bins=10)))
        sizes = np.bincount(np.searchsorted(np.linspace(0, 1, 11)[1:-1], confidence))
        metrics |= {"ece": np.average(gaps, weights=sizes[sizes > 0]), "maxCalibrationError": gaps.max()}
    return metrics


def of_binary_scores(truth, scores, weights):
    answers = of_labels(truth, (scores >= 0.5).astype(int), weights)
    fpr, tpr, thresholds = sk.roc_curve(truth, scores, sample_weight=weights, drop_intermediate=False)
    precision, recall, _ = sk.precision_recall_curve(truth, scores, sample_weight=weights)
    tn, fp, fn, tp, _ = sk.confusion_matrix_at_thresholds(truth, scores, sample_weight=weights)
    det_fpr, det_fnr, det_thresholds = sk.det_curve(truth, scores, sample_weight=weights)
    finite = np.isfinite(det_thresholds)
    answers["metrics"] |= of_probabilities(truth, scores, weights) | {
        "rocAuc": sk.roc_auc_score(truth, scores, sample_weight=weights),
        "averagePrecision": sk.average_precision_score(truth, scores, sample_weight=weights),
        "ks": np.abs(tpr - fpr).max(),
        "equalErrorRate": np.interp(1, fpr + tpr, fpr),
    }
    answers["ranking"] = {
        "partialRocAuc": sk.roc_auc_score(truth, scores, sample_weight=weights, max_fpr=MAX_FPR),
        "table": {"threshold": thresholds[1:], "tp": tp, "fp": fp, "fn": fn, "tn": tn},
        "roc": {"fpr": fpr, "tpr": tpr},
        "precisionRecall": {"precision": precision[-2::-1], "recall": recall[-2::-1]},
        "det": {"threshold": det_thresholds[finite], "fpr": det_fpr[finite], "fnr": det_fnr[finite]},
    }
    return answers


def with_areas(answers, indicators, scores, weights):
    for name, area in {"rocAuc": sk.roc_auc_score, "averagePrecision": sk.average_precision_score}.items():
        answers["classes"][name] = area(indicators, scores, sample_weight=weights, average=None)
        answers.setdefault("areas", {})[name] = {
            average: area(indicators, scores, sample_weight=weights, average=average) for average in ("macro", "micro", "weighted")
        }
    answers["metrics"] |= {
        "macroRocAuc": answers["areas"]["rocAuc"]["macro"],
        "weightedRocAuc": answers["areas"]["rocAuc"]["weighted"],
        "macroAveragePrecision": answers["areas"]["averagePrecision"]["macro"],
    }
    return answers


def of_matrix(truth, logits, weights):
    scores = softmax(logits, axis=1)
    answers = with_areas(of_labels(truth, scores.argmax(1), weights), np.eye(scores.shape[1])[truth], scores, weights)
    answers["metrics"] |= of_probabilities(truth, scores, weights)
    answers["metrics"]["topKAccuracy"] = sk.top_k_accuracy_score(truth, scores, k=TOP_K, sample_weight=weights)
    if weights is None:  # one against one takes none
        answers["metrics"]["pairwiseRocAuc"] = sk.roc_auc_score(truth, scores, multi_class="ovo")
    return answers


def of_multilabel(truth, scores, weights):
    predicted = (scores >= 0.5).astype(int)
    metrics = averaged(truth, predicted, weights, ("macro", "micro", "weighted", "samples")) | {
        "accuracy": sk.accuracy_score(truth, predicted, sample_weight=weights),
        "hammingLoss": sk.hamming_loss(truth, predicted, sample_weight=weights),
        "microAveragePrecision": sk.average_precision_score(truth, scores, sample_weight=weights, average="micro"),
        "coverageError": sk.coverage_error(truth, scores, sample_weight=weights),
        "rankingLoss": sk.label_ranking_loss(truth, scores, sample_weight=weights),
        "labelRankingAveragePrecision": sk.label_ranking_average_precision_score(truth, scores, sample_weight=weights),
    }
    return with_areas({"metrics": metrics, "classes": by_class(truth, predicted, weights)}, truth, scores, weights)


def case(name, answer, options, **columns):
    weights = random.uniform(0.1, 3, ROWS).round(2)
    plain, weighted = (answer(*columns.values(), given) for given in (None, weights))
    return {"name": name, "options": options, "columns": columns, "weights": weights, "plain": plain, "weighted": weighted}


def noisy(truth, classes):
    return np.where(random.random(ROWS) < 0.5, truth, random.integers(0, classes, ROWS))


def tied_scores(truth):
    """Odd multiples of 1/32: many ties, and none on the edge of a calibration bin."""
    return (np.clip(np.floor(random.normal(6 + 4 * truth, 4)), 0, 15) * 2 + 1) / 32


binary = (random.random(ROWS) < 0.35).astype(int)
classes = random.choice(5, ROWS, p=[0.35, 0.25, 0.2, 0.1, 0.1])
names = np.array(["ant", "bee", "cat", "dog", "eel"])
indicators = (random.random((ROWS, 4)) < 0.4).astype(int)
logits = (random.normal(size=(ROWS, 5)) + 1.5 * np.eye(5)[classes]).round(3)
cases = [
    case("binary labels", of_labels, {}, truth=binary, predicted=noisy(binary, 2)),
    case("text labels, one never predicted", of_labels, {}, truth=names[classes], predicted=names[noisy(classes, 5) % 4]),
    case("binary scores", of_binary_scores, {}, truth=binary, scores=tied_scores(binary)),
    case("a matrix of logits", of_matrix, {"logits": True, "topK": TOP_K}, truth=classes, scores=logits),
    case("multilabel scores", of_multilabel, {"multilabel": True}, truth=indicators, scores=tied_scores(indicators)),
]
frozen = {"version": sklearn.__version__, "beta": BETA, "maxFpr": MAX_FPR, "cases": cases}
Path(__file__).with_suffix(".json").write_text(json.dumps(frozen, default=lambda value: value.tolist(), allow_nan=False) + "\n")
