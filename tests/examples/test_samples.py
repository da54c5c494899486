import numpy as np

import gbviz
from gbviz.examples.samples import OPENING_SAMPLE, SAMPLES, sample_bytes
from gbviz.modelling.roles import guess_target


def test_knots_and_degree_plainly_change_the_opening_sample():
    table = gbviz.read_table(sample_bytes(OPENING_SAMPLE))

    def curve(**settings):
        effect = gbviz.fit(table, guess_target(table), rounds=100, validation=0, **settings).effect(
            "Age (days)"
        )
        return np.interp(np.arange(1, 365), effect.value, effect.effect)

    usual, stiff, steps = curve(), curve(knots=1), curve(knots=1, degree=0)
    assert min(np.abs(stiff - usual).max(), np.abs(steps - stiff).max()) > 0.08 * np.ptp(usual)


def test_the_largest_samples_replay_is_under_12_mb():
    table = gbviz.read_table(max(map(sample_bytes, SAMPLES), key=len))
    assert len(gbviz.replay(table, guess_target(table)).page) < 12e6
