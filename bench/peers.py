"""Times the Python peers on rows that measure.ts wrote, and prints JSON: python peers.py JOB FOLDER ROWS.

A library is called as a user would call it. "By hand" is what an expert would write in NumPy or Numba:
told the number of classes, and validating nothing. Each job returns scikit-learn's answer and its peers.
"""

import json
import sys
import time
from pathlib import Path

import duckdb
import numba
import numpy as np
import polars as pl
import sklearn.metrics as sk

TYPES = {"Uint8Array": "u1", "Int32Array": "i4", "BigInt64Array": "i8", "Float32Array": "f4", "Float64Array": "f8"}


def median_ms(run):
    """One run where it takes over a second; otherwise the median of several after a warm-up."""

    def once():
        start = time.perf_counter()
        run()
        return (time.perf_counter() - start) * 1e3

    first = once()
    return first if first > 1000 else float(np.median([once() for _ in range(15 if first < 50 else 3)]))


def warmed(kernel, *args):
    kernel(*args)
    return lambda: kernel(*args)


@numba.njit
def count_binary(truth, predicted):
    actual = flagged = both = np.uint32(0)
    for i in range(truth.size):
        actual = np.uint32(actual + truth[i])
        flagged = np.uint32(flagged + predicted[i])
        both = np.uint32(both + (truth[i] & predicted[i]))
    return actual, flagged, both


@numba.njit
def count_cells(truth, predicted, classes):
    cells = np.zeros(classes * classes, np.uint32)
    for i in range(truth.size):
        cells[np.uint64(truth[i]) * np.uint64(classes) + np.uint64(predicted[i])] += 1
    return cells


@numba.njit
def weigh_cells(truth, predicted, weights, classes):
    cells = np.zeros(classes * classes)
    for i in range(truth.size):
        cells[np.uint64(truth[i]) * np.uint64(classes) + np.uint64(predicted[i])] += weights[i]
    return cells


@numba.njit
def split_by_class(truth, scores):
    positives, negatives = np.empty_like(scores), np.empty_like(scores)
    p = n = np.uint64(0)
    for i in range(truth.size):
        positives[p] = negatives[n] = scores[i]
        p += np.uint64(truth[i])
        n += np.uint64(1 - truth[i])
    return positives[:p], negatives[:n]


@numba.njit
def merge_auc(positives, negatives):
    below = through = wins = 0
    for score in positives:
        while below < negatives.size and negatives[below] < score:
            below += 1
        through = max(through, below)
        while through < negatives.size and negatives[through] == score:
            through += 1
        wins += below + through
    return wins / (2 * positives.size * negatives.size)


def native_auc(truth, scores):
    positives, negatives = split_by_class(truth, scores)
    positives.sort()
    negatives.sort()
    return merge_auc(positives, negatives)


def labels(truth, model):
    classes = int(max(truth.max(), model.max())) + 1
    frame = pl.DataFrame({"t": truth, "p": model})
    duckdb.register("rows", frame.to_arrow())
    by_hand = warmed(count_binary, truth, model) if classes == 2 else warmed(count_cells, truth, model, classes)
    return sk.f1_score(truth, model, average="macro"), {
        "scikit-learn": lambda: sk.confusion_matrix(truth, model),
        "Polars": lambda: frame.group_by("t", "p").len(),
        "DuckDB": lambda: duckdb.sql("select t, p, count(*) from rows group by all").fetchnumpy(),
        "Numba, by hand": by_hand,
    }


def weighted(truth, model, weights):
    frame = pl.DataFrame({"t": truth, "p": model, "w": weights})
    return sk.f1_score(truth, model, average="macro", sample_weight=weights), {
        "scikit-learn": lambda: sk.confusion_matrix(truth, model, sample_weight=weights),
        "Polars": lambda: frame.group_by("t", "p").agg(pl.col("w").sum()),
        "Numba, by hand": warmed(weigh_cells, truth, model, weights, int(max(truth.max(), model.max())) + 1),
    }


def grouped(truth, model, groups):
    frame = pl.DataFrame({"t": truth, "p": model, "g": groups})
    duckdb.register("rows", frame.to_arrow())
    return sk.f1_score(truth[groups == 0], model[groups == 0], average="macro"), {
        "Polars": lambda: frame.group_by("g", "t", "p").len(),
        "DuckDB": lambda: duckdb.sql("select g, t, p, count(*) from rows group by all").fetchnumpy(),
    }


def auc(truth, model):
    frame = pl.DataFrame({"t": truth, "s": model})
    return sk.roc_auc_score(truth, model), {
        "scikit-learn": lambda: sk.roc_auc_score(truth, model),
        "Polars": lambda: frame.select((pl.col("s").rank() * pl.col("t")).sum()),
        "NumPy and Numba, by hand": warmed(native_auc, truth, model),
    }


def log_loss(truth, model):
    return sk.log_loss(truth, model.astype(np.float64)), {
        "scikit-learn": lambda: sk.log_loss(truth, model),
        "NumPy, by hand": lambda: np.log(np.where(truth, model, 1 - model)).mean(dtype=np.float64),
    }


def score_report(truth, model):
    def report():
        sk.classification_report(truth, (model >= 0.5).astype(np.uint8))
        for metric in (sk.roc_auc_score, sk.average_precision_score, sk.log_loss, sk.brier_score_loss):
            metric(truth, model)

    return sk.average_precision_score(truth, model), {"scikit-learn": report}


def top_one(truth, model):
    return sk.accuracy_score(truth, model.argmax(1)), {"NumPy, by hand": lambda: np.count_nonzero(model.argmax(1) == truth)}


def multilabel(truth, model):
    return sk.f1_score(truth, model, average="macro"), {
        "scikit-learn": lambda: sk.multilabel_confusion_matrix(truth, model),
        "NumPy, by hand": lambda: [ones.sum(0, dtype=np.uint32) for ones in (truth, model, truth & model)],
    }


def load(path, rows):
    values = np.fromfile(path, TYPES[path.suffix[1:]])
    return values if values.size == rows else values.reshape(rows, -1)


JOBS = {job.__name__: job for job in (labels, weighted, grouped, auc, log_loss, score_report, top_one, multilabel)}

if __name__ == "__main__":
    job, folder, rows = sys.argv[1:]
    answer, peers = JOBS[job](**{path.stem: load(path, int(rows)) for path in Path(folder).iterdir()})
    print(json.dumps({"answer": float(answer), "times": {name: median_ms(run) for name, run in peers.items()}}))
