"""What a search and subgroups cost, beside plain predictions. Usage: requirements.py [ROWS]"""

from timing import timed  # isort: skip

import sys
from typing import Any

import numpy as np

from pacsvm import certify_predictions
from pacsvm.core.seeds import stream


def seconds(*arguments: Any, **options: Any) -> float:
    return timed(lambda: certify_predictions(*arguments, random_state=0, **options), repeats=3)[0]


if __name__ == "__main__":
    rows, rng = int(sys.argv[1]) if len(sys.argv) > 1 else 1_000_000, stream(0, "requirements")
    truth, sites = 1 * (rng.random(rows) < 0.2), rng.integers(10, size=rows)
    scores = rng.standard_normal(rows) + 2.5 * truth
    answers = 1 * (scores > 1.8)
    seconds(truth[:100], answers[:100])  # which loads the libraries
    plain = seconds(truth, answers)
    print(f"| {rows:,} rows | Seconds | Ratio |\n|---|---|---|\n| predictions | {plain:.2f} | |")
    for name, limit in {"recall:1": 0.9, "precision:1": 0.8}.items():
        taken = seconds(truth, scores=scores, by=sites, require={name: limit})
        print(f"| a search for {name[:-2]}, in ten subgroups | {taken:.2f} | {taken / plain:.2f} |")
    confidence = np.abs(scores - 1.8)
    taken = seconds(
        truth, answers, scores=confidence, by=sites, abstain="?", require={"error": 0.02}
    )
    print(f"| abstention, in ten subgroups | {taken:.2f} | {taken / plain:.2f} |")
    by = {"site": sites, "sex": rng.integers(2, size=rows)}
    taken = seconds(truth, answers, costs={(1, 0): 10}, by=by)
    print(f"| costs, and two columns of subgroups | {taken:.2f} | {taken / plain:.2f} |")
