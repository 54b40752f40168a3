import numpy as np
import pytest

from crisiswire_engine.ordering import firsts, grouped, highest_first


@pytest.mark.parametrize("size", [0, 1, 2, 255, 256, 5000])
def test_the_quick_orders_are_those_of_a_stable_sort(size):
    random = np.random.default_rng(size)
    scores = random.choice(np.append(random.exponential(size=size // 3) ** 5, 0), size).astype(np.float32)
    hashes = random.choice(random.integers(-(2**63), 2**63, size // 3 + 1), size)
    assert highest_first(scores).tolist() == np.argsort(-scores, kind="stable").tolist()
    assert grouped(hashes).tolist() == np.argsort(hashes, kind="stable").tolist()
    assert firsts(hashes).tolist() == np.unique(hashes, return_index=True)[1].tolist()
