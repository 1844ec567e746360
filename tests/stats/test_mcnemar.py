import numpy as np
import pytest
from scipy.stats import binomtest, multinomial

from benchtrial.stats.on_rows.mcnemar import exact_mcnemar_test, mcnemar


@pytest.mark.parametrize(
    ("won", "lost", "rows"), [(4, 0, 30), (0, 6, 6), (6, 0, 30), (9, 2, 67), (5, 17, 900)]
)
def test_the_exact_p_is_the_sign_tests_and_the_interval_agrees(won, lost, rows):
    found = mcnemar(won, lost, rows, 0.05)
    assert found.test == "mcnemar-exact"
    assert found.p_value == pytest.approx(binomtest(won, won + lost).pvalue)
    assert (found.low > 0 or found.high < 0) == (found.p_value < 0.05)
    assert -1 <= found.low <= found.difference <= found.high <= 1


def test_no_differing_row_bounds_the_difference_as_no_event_bounds_a_rate():
    found, bound = mcnemar(0, 0, 50, 0.05), binomtest(0, 50).proportion_ci().high
    assert found.p_value == 1
    assert (found.low, found.high) == pytest.approx((-bound, bound), abs=5e-4)


def test_many_differing_rows_keep_the_approximation():
    assert mcnemar(15, 10, 200, 0.05).test == "mcnemar"


def test_the_exact_interval_covers_every_difference():
    rows = 10
    counts = np.array(
        [(won, lost, rows - won - lost) for won in range(rows + 1) for lost in range(rows + 1 - won)]
    )
    tests = [exact_mcnemar_test(won, lost, rows, 0.1) for won, lost, _ in counts]
    low, high = np.array([(own.low, own.high) for own in tests]).T
    misses = []
    for chances in np.random.default_rng(0).dirichlet([0.5] * 3, 100):
        weights, truth = multinomial.pmf(counts, rows, chances), chances[0] - chances[1]
        misses += [weights[low > truth].sum(), weights[high < truth].sum()]
    assert 0.025 < max(misses) <= 0.0505


def test_two_networks_that_differ_on_542_images():
    assert mcnemar(279, 263, 10_000, 0.05).p_value == pytest.approx(0.49, abs=0.005)
    assert exact_mcnemar_test(279, 263, 10_000, 0.05).p_value == pytest.approx(0.52, abs=0.005)
