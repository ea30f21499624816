"""Writes the example files beside this script: python examples/generate.py (needs scikit-learn)."""

import csv
from pathlib import Path

import numpy as np
from sklearn.datasets import load_breast_cancer, load_digits
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import PredefinedSplit, StratifiedKFold, cross_val_predict
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

FOLDS = StratifiedKFold(5, shuffle=True, random_state=0)


def write(name, **columns):
    with open(Path(__file__).with_name(name), "w", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(columns)
        writer.writerows(zip(*columns.values()))


def decimals(probabilities):
    return [f"{probability:.4f}" for probability in probabilities]


def digits():
    pixels, truth = load_digits(return_X_y=True)
    write("digits.csv", truth=truth, predicted=cross_val_predict(GaussianNB(), pixels, truth, cv=FOLDS))


def tumours():
    data = load_breast_cancer(as_frame=True)
    malignant = 1 - data.target  # scikit-learn codes benign as 1
    # Three of the thirty measurements leave enough mistakes for the threshold to matter.
    features = data.data[["mean radius", "mean texture", "mean smoothness"]]
    model = make_pipeline(StandardScaler(), LogisticRegression())
    scores = cross_val_predict(model, features, malignant, cv=FOLDS, method="predict_proba")[:, 1]
    write("tumours.csv", truth=malignant, score=decimals(scores))


def fraud(rows=5000):
    """Half the rows train the two models and half are written. Only the new model sees the third signal."""
    random = np.random.default_rng(0)
    region = random.choice(["east", "north", "south", "west"], 2 * rows, p=[0.2, 0.35, 0.3, 0.15])
    truth = (random.random(2 * rows) < 0.03).astype(int)
    strength = np.where(region == "west", 0.55, 1)
    signals = random.normal(size=(2 * rows, 3)) + np.outer(truth * strength, [1.7, 1.2, 1.5])

    def scores(features):
        model = LogisticRegression().fit(features[:rows], truth[:rows])
        return decimals(model.predict_proba(features[rows:])[:, 1])

    write("fraud.csv", truth=truth[rows:], old=scores(signals[:, :2]), new=scores(signals), region=region[rows:])


def visits(patients=600):
    """Three models, cross-validated by patient. Each sees a patient through a bias of its own, so it errs alike on all their visits."""
    random = np.random.default_rng(1)
    patient = np.repeat(np.arange(patients), random.integers(5, 16, patients))
    truth = (random.random(patients) < 0.25).astype(int)[patient]
    fold = random.permutation(patients)[patient] % 5 + 1
    common = random.normal(size=patients)

    def scores(strength):
        bias = 0.7 * common + 0.5 * random.normal(size=patients)
        signal = (strength * truth + bias[patient] + 0.5 * random.normal(size=len(patient)))[:, None]
        folds = PredefinedSplit(fold)
        return decimals(cross_val_predict(LogisticRegression(), signal, truth, cv=folds, method="predict_proba")[:, 1])

    write("visits.csv", patient_id=patient + 1, fold=fold, site=random.choice(["clinic", "hospital"], patients)[patient],
          truth=truth, linear=scores(1.5), forest=scores(1.6), boosted=scores(2.3))


digits()
tumours()
fraud()
visits()
