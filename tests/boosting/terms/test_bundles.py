import numpy as np
import pytest

from gbviz.boosting.terms.bins import sums_by_bin
from gbviz.boosting.terms.bundles import bundled, hand_on


@pytest.mark.parametrize("seed", range(20))
def test_bundled_sums_are_each_terms_own(seed):
    rng = np.random.default_rng(seed)
    rows, sizes = (
        rng.choice([5, 100, 3000, 40_000]),
        rng.choice([1, 2, 3, 12, 200, 5000], rng.integers(1, 15)),
    )
    codes = [rng.integers(0, rng.integers(1, size + 1), rows).astype(np.uint16) for size in sizes]
    g, bundles = rng.normal(size=(1, rows)), bundled(codes, np.cumsum([0, *sizes]))
    [sums] = sums_by_bin(bundles.codes, bundles.offsets, g)
    hand_on(bundles.links, sums)
    expected = np.concatenate([np.bincount(own, g[0], size) for own, size in zip(codes, sizes, strict=True)])
    np.testing.assert_allclose(sums[: sizes.sum()], expected, atol=1e-9)


def test_ten_yes_or_no_columns_take_two_passes():
    codes = list(np.random.default_rng(0).integers(0, 2, (10, 2000), np.uint16))
    assert len(bundled(codes, np.arange(0, 22, 2)).codes) == 2
