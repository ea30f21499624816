"""Freezes SciPy's and statsmodels' intervals and tests: python test/reference/inference.py.

Neither has DeLong's method, so it is worked out here from its definition, over every pair of rows.
"""

import json
from pathlib import Path

import numpy as np
import scipy
import statsmodels
from scipy import stats
from statsmodels.stats.contingency_tables import mcnemar
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import proportion_confint

rng = np.random.default_rng(5)
Z = stats.norm.ppf(0.975)


def around(centre, error):
    return [centre - Z * error, centre + Z * error]


def paired(difference, error):
    p_value = 2 * stats.norm.sf(abs(difference) / error)
    return {"difference": difference, "interval": around(difference, error), "pValue": p_value}


def delong(truth, first, second):
    """Both AUCs and their covariance matrix."""
    wins = np.array([(1 + np.sign(s[truth == 1, None] - s[None, truth == 0])) / 2 for s in (first, second)])
    covariance = np.cov(wins.mean(axis=2)) / wins.shape[1] + np.cov(wins.mean(axis=1)) / wins.shape[2]
    return wins.mean(axis=(1, 2)), covariance


def f1(truth, predicted, axis=-1):
    return 2 * (truth * predicted).sum(axis) / (truth + predicted).sum(axis)


def scored_rows(rows=300):
    truth = (rng.random(rows) < 0.4).astype(int)
    shared = rng.normal(size=rows)
    # Two decimals, so that there are ties.
    a, b = (
        np.round(stats.norm.cdf((shared + rng.normal(size=rows) + lead * (truth - 0.5)) / 2), 2).clip(0.01, 0.99)
        for lead in (1.8, 1.3)
    )
    aucs, covariance = delong(truth, a, b)
    losses = {
        "logLoss": [-np.log(np.where(truth == 1, s, 1 - s)) for s in (a, b)],
        "brierScore": [(s - truth) ** 2 for s in (a, b)],
    }
    flags = [(s >= 0.5).astype(int) for s in (a, b)]

    def bootstrap(statistic, *columns):
        return stats.bootstrap(columns, statistic, paired=True, n_resamples=50_000, method="percentile", rng=rng)

    return {
        "truth": truth.tolist(),
        "a": a.tolist(),
        "b": b.tolist(),
        "intervals": {
            "rocAuc": around(aucs[0], np.sqrt(covariance[0, 0])),
            **{name: around(x.mean(), stats.sem(x)) for name, (x, _) in losses.items()},
        },
        "differences": {
            "rocAuc": paired(aucs[0] - aucs[1], np.sqrt(np.array([1, -1]) @ covariance @ np.array([1, -1]))),
            **{name: paired((x - y).mean(), stats.sem(x - y)) for name, (x, y) in losses.items()},
        },
        "f1Interval": list(bootstrap(f1, truth, flags[0]).confidence_interval),
        "f1DifferenceError": bootstrap(lambda t, x, y, axis: f1(t, x, axis) - f1(t, y, axis), truth, *flags).standard_error,
    }


P_VALUES = [0.04, 0.001, 0.03, 0.5, 0.03, 0.9]
frozen = {
    "versions": {"scipy": scipy.__version__, "statsmodels": statsmodels.__version__},
    "normalTails": [[z, 2 * stats.norm.sf(z)] for z in (0, 0.1, 1, 1.96, 2.49, 2.5, 4, 10, 30)],
    "normalReach": [[level, stats.norm.ppf((1 + level) / 2)] for level in (0.5, 0.9, 0.95, 0.999)],
    "studentReach": [[df, stats.t.ppf(0.975, df)] for df in (4, 9, 28)],
    "wilson": [
        [hits, rows, level, list(proportion_confint(hits, rows, 1 - level, "wilson"))]
        for hits, rows, level in ((0, 7, 0.95), (7, 7, 0.95), (1, 3, 0.8), (81, 263, 0.95), (999, 1000, 0.99))
    ],
    "mcnemar": [
        [wins, losses, mcnemar([[0, wins], [losses, 0]], exact=True).pvalue]
        for wins, losses in ((1, 0), (6, 0), (3, 3), (5, 15), (40, 22), (100, 700), (500_000, 502_500))
    ],
    "holm": [P_VALUES, multipletests(P_VALUES, method="holm")[1].tolist()],
    "scored": scored_rows(),
}
Path(__file__).with_suffix(".json").write_text(json.dumps(frozen, separators=(",", ":")) + "\n")
