"""Times scipy.stats.bootstrap on binary F1: scipy_bootstrap.py TRUTH PREDICTED, each a file of one byte a row.

Prints the milliseconds and the interval as JSON. The statistic is vectorised, which is SciPy's fastest way.
"""

import json
import sys
import time

import numpy as np
from scipy.stats import bootstrap


def f1(truth, predicted, axis):
    both, *each = (np.count_nonzero(flags, axis=axis) for flags in (truth & predicted, truth, predicted))
    return 2 * both / sum(each)


columns = [np.fromfile(path, dtype=np.uint8) for path in sys.argv[1:3]]
start = time.perf_counter()
result = bootstrap(
    columns,
    f1,
    paired=True,
    n_resamples=1000,
    method="percentile",
    batch=max(1, 10**7 // len(columns[0])),
    rng=np.random.default_rng(0),
)
print(json.dumps({"ms": 1000 * (time.perf_counter() - start), "interval": list(result.confidence_interval)}))
