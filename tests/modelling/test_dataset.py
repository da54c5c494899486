import numpy as np
import pytest

from gbviz.modelling.dataset import split_rows

Y = np.random.default_rng(0).lognormal(size=200)


@pytest.mark.parametrize("share", [0, 0.001, 0.1, 0.2, 0.33, 0.9])
def test_held_out_numbers_mirror_the_whole_target(share):
    for y in (Y, Y.round()):
        held = split_rows(y, share, last=False, seed=1)
        assert held.sum() == round(share * len(y))
        for cut in np.unique(y):
            assert abs(held[y <= cut].sum() - share * (y <= cut).sum()) <= 1


def test_every_row_is_held_out_equally_often():
    shares = np.mean([split_rows(Y, 0.2, last=False, seed=seed) for seed in range(1000)], axis=0)
    np.testing.assert_allclose(shares, 0.2, atol=0.06)


def test_units_and_the_spelling_of_two_classes_do_not_move_the_split():
    for first, second in ((Y, 1000 * Y - 7), (np.sign(Y - 2), 1.0 * (Y < 2))):
        np.testing.assert_array_equal(split_rows(first, 0.2, False, 0), split_rows(second, 0.2, False, 0))
