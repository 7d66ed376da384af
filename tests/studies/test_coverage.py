import numpy as np
import pytest
from pacsvm.studies.records import LEAKY, PAPER, Trial, summarise_coverage

from pacsvm.studies.coverage import run_trials
from pacsvm.studies.distributions import distribution


@pytest.mark.parametrize("name", ["random-labels", "many-features", "noisy-ring"])
def test_certificates_hold_and_the_shortcuts_fail(name):
    results = summarise_coverage(run_trials(name, range(50), [0.05, 0.5], seed=0))
    assert len(results) == 2 * 8
    failed = {result.method for result in results if result.verdict == "fails"}
    assert failed <= {LEAKY, PAPER}
    if name == "noisy-ring":
        assert all(r.median_bound < 0.3 for r in results if r.method in ("mcmc", "holdout"))
    else:
        assert failed == {LEAKY, PAPER}


def test_the_exact_risk_is_the_mean_error_of_samples():
    law, rng = distribution("noisy-plane"), np.random.default_rng(0)
    samples = [law.sample(rng) for _ in range(200)]
    observed = np.mean([np.sign(sample.rows[:, 0]) != sample.signs for sample in samples])
    assert law.risk((law.points[:, 0] > 0).astype(float)) == pytest.approx(observed, abs=0.01)


@pytest.mark.parametrize(("misses", "verdict"), [(0, "holds"), (41, "holds"), (42, "fails")])
def test_the_verdict_is_a_one_sided_binomial_test(misses, verdict):
    trials = [Trial("law", "method", 0.05, 0.4 if n < misses else 0.6, 0.5) for n in range(500)]
    assert summarise_coverage(trials)[0].verdict == verdict
